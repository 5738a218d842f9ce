/* The parts of a performance log. */
#ifndef PIKA_LOG_H
#define PIKA_LOG_H

#include "bin/pika/xml.h"
#include "common/map.h"
#include "common/sniff.h"

/* What makes an XML document a performance log: its root's name, or else its <samples>. */

#define DOCUMENT_REMEDY "give a log from the Dashboard of PIKA or GIMP"

/* Sets *is_log by the root's name. The caller sets it too, on meeting <samples>. */
static inline bool document_open(struct xml *xml, struct input *input, bool *is_log)
{
    const bool has_root = xml_open(xml, input, DOCUMENT_REMEDY);
    *is_log = has_root && slice_ends(xml->tag.name, SLICE("-performance-log"));
    return has_root;
}

static inline void document_close(struct xml *xml, bool is_log)
{
    if (!is_log)
        sniff_refuse(xml->input, 0, "no <samples>", DOCUMENT_REMEDY);
    xml_close(xml);
}

/* The children of <vars> or <address>. A log names only those that changed, so they are kept. */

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

/* The live threads of a log, each with the stack that its deltas have built. */

/* A thread as it is written out, and where each of its frames starts and the last one ends. */
struct thread_stack {
    struct buffer element;
    ARRAY(size_t) frames;
};

struct thread {
    struct slice id;
    struct thread_stack stack;
    size_t position; /* in threads.live */
};

/* All zeros is an empty set. */
struct threads {
    struct map by_id;
    ARRAY(struct thread *) live; /* in order of first appearance; NULL where one has just ended */
    struct thread_stack spare;
};

/* Takes in the <thread> whose start tag was just read. */
void threads_update(struct threads *threads, struct xml *xml);
void threads_write(struct threads *threads, struct element *backtrace);

#endif
