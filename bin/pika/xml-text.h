/* The characters of XML: references, UTF-8, and the one spelling in which they are handed on. */
#ifndef PIKA_XML_TEXT_H
#define PIKA_XML_TEXT_H

#include "common/memory.h"

enum xml_context { XML_TEXT, XML_CDATA, XML_VALUE };

/*
 * Adds `raw` to `spelled` in ASCII, with U+FFFD for each byte that XML forbids, which it counts.
 * Returns NULL, or the & of a reference that is not defined.
 */
const char *xml_respell(struct slice raw, enum xml_context context, struct buffer *spelled,
                        uint64_t *forbidden);
/* Adds the UTF-8 that respelled text stands for. */
void xml_decode(struct slice spelled, struct buffer *plain);

/* The first byte that is `stop` or may need respelling. A newline does only within a value. */
INLINE const char *xml_plain_end(const char *at, const char *end, char stop)
{
    for (; at < end; at += SCAN_WIDTH) {
        uint32_t bits = scan_bits(scan_outside(at, ' ') | scan_equal(at, '<') |
                                  scan_equal(at, '>') | scan_equal(at, '&') | scan_equal(at, stop));
        if (stop == '<')
            bits &= ~scan_bits(scan_equal(at, '\n'));
        if (bits != 0)
            return scan_first(at, end, bits);
    }
    return end;
}

#endif
