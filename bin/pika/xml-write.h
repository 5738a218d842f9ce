/* Writing elements as ElementTree does: one with no content is <a />. */
#ifndef PIKA_XML_WRITE_H
#define PIKA_XML_WRITE_H

#include "bin/pika/xml.h"
#include "common/output.h"

/* An element whose start tag is written, but for its end. */
struct element {
    struct buffer *to; /* NULL is standard output */
    bool has_content;
};

static inline void element_put(const struct element *element, struct slice text)
{
    if (element->to)
        buffer_add(element->to, text);
    else
        output_text(text);
}

static inline struct element element_open(struct buffer *to, struct slice tag)
{
    const struct element element = {to, false};
    element_put(&element, tag);
    return element;
}

/* Call this before a child is written. */
static inline void element_enter(struct element *element)
{
    if (!element->has_content)
        element_put(element, SLICE(">"));
    element->has_content = true;
}

void element_add(struct element *element, struct slice content);
void element_close(const struct element *element, struct slice name);
/* Copies the element whose start tag was just read. */
void element_copy(struct xml *xml, struct buffer *to);

#endif
