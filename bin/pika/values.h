/* The children of <vars> or <address>. A log names only those that changed, so they are kept. */
#ifndef PIKA_VALUES_H
#define PIKA_VALUES_H

#include "bin/pika/xml.h"
#include "common/map.h"

struct value {
    struct slice name;
    struct buffer element; /* <name>text</name> or <name />, and a newline */
    bool is_defined;       /* the caller's to set, if <var-defs> has it */
    uint64_t update;       /* the last one that named it */
};

/* All zeros is an empty set. */
struct values {
    struct map by_name;
    ARRAY(struct value *) in_order; /* of first appearance */
    uint64_t updates;
};

/*
 * Takes in the children of an element, once xml_next has been called for the first and has given
 * `has_child`. Returns how many values they name.
 */
size_t values_update(struct values *values, struct xml *xml, bool has_child);
/* The normalized text, which is empty if there is no such value. */
struct slice values_text(const struct values *values, struct slice name);
struct slice value_text(const struct value *value);

#endif
