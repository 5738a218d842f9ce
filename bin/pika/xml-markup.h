/* Parsing one tag, with the text and comments before it, from the bytes at hand. */
#ifndef PIKA_XML_MARKUP_H
#define PIKA_XML_MARKUP_H

#include "common/memory.h"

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
