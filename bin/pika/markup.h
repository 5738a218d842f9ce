/* XML below the level of elements. */
#ifndef PIKA_MARKUP_H
#define PIKA_MARKUP_H

#include "common/memory.h"
#include "common/scan.h"

/* The characters of XML: references, UTF-8, and the one spelling in which they are handed on. */

enum xml_context { XML_TEXT, XML_CDATA, XML_VALUE };

/*
 * Adds `raw` to `spelled` in ASCII, with U+FFFD for each byte that XML forbids, which it counts.
 * Returns NULL, or the & of a reference that is not defined.
 */
const char *xml_normalize(struct slice raw, enum xml_context context, struct buffer *normal,
                          uint64_t *forbidden);
/* Adds the UTF-8 that normalized text stands for. */
void xml_decode(struct slice normal, struct buffer *plain);

/* The first byte that is `stop` or may need normalizing. A newline does only within a value. */
static inline const char *xml_plain_end(const char *at, const char *end, char stop)
{
    return stop == '<' ? scan_special(at, end, "<>&<", '\n') : scan_special(at, end, "<>&\"", ' ');
}

/* Parsing one tag, with the text and comments before it, from the bytes at hand. */

enum { XML_ATTRIBUTES = 64 };

struct xml_attribute {
    struct slice name, value;
};

/* All zeros is a new one. */
struct xml_tag {
    struct slice text; /* before it */
    struct slice name;
    struct slice start; /* of a start tag: from its < to the end of its attributes */
    struct xml_attribute attributes[XML_ATTRIBUTES];
    size_t attribute_count;
    struct buffer normalized_text, normalized_start;
};

enum xml_found {
    FOUND_START,
    FOUND_EMPTY, /* <a/> */
    FOUND_END,
    FOUND_TOO_LITTLE,
    FOUND_FAULT,
};

struct xml_parse {
    const char *at;    /* where to begin; then the tag's end, or where the fault is */
    const char *end;   /* of the bytes at hand */
    const char *fault; /* its cause */
    uint64_t forbidden;
    const char *first_forbidden; /* the start of the text that holds it */
};

/* It can be tried again once more bytes are at hand. */
enum xml_found xml_parse(struct xml_tag *tag, struct xml_parse *parse);

#endif
