/* Parsing one tag, with the text and comments before it, from the bytes at hand. */
#ifndef PIKA_XML_MARKUP_H
#define PIKA_XML_MARKUP_H

#include "bin/pika/xml.h"

enum xml_found {
    FOUND_START,
    FOUND_EMPTY, /* <a/> */
    FOUND_END,
    FOUND_TOO_LITTLE,
    FOUND_FAULT,
};

struct xml_parse {
    const char *at;    /* where to begin; then the tag's end, or the fault's place */
    const char *fault; /* its cause */
    uint64_t forbidden;
    const char *first_forbidden; /* the start of the text that holds it */
};

/* Sets the text, name, tag and attributes. It changes nothing else, so it can be tried again. */
enum xml_found xml_parse(struct xml *xml, struct xml_parse *parse);

#endif
