/* The characters of XML: references, UTF-8, and the one spelling in which they are handed on. */
#ifndef PIKA_XML_TEXT_H
#define PIKA_XML_TEXT_H

#include "common/memory.h"
#include "common/scan.h"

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

#endif
