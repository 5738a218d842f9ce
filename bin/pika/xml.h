/*
 * A streaming reader of the XML that performance logs use. It hands out one tag at a time with
 * the text before it, both normalized as Python's ElementTree would write them.
 *
 * The document is always closed: once the input is cut or found faulty, `broken` is set and an
 * end tag comes for each element that is open.
 */
#ifndef PIKA_XML_H
#define PIKA_XML_H

#include "bin/pika/markup.h"
#include "common/input.h"
#include "common/output.h"

enum { XML_DEPTH = 256 };

/* The slices are valid until the next call of xml_next. */
struct xml {
    struct input *input;
    struct xml_tag tag;
    bool broken;

    bool empty; /* the start tag was its own end */
    size_t depth;
    uint32_t name_starts[XML_DEPTH + 1];
    struct buffer names;   /* of the open elements */
    const char *uncounted; /* input->line counts the newlines up to here */
    struct tally forbidden;
};

/* Reads up to the root's start tag. False, after an error with the remedy, if there is none. */
bool xml_open(struct xml *xml, struct input *input, const char *remedy);
/* True for a start tag, false for an end tag. So it loops over an element's children. */
bool xml_next(struct xml *xml);
/* Passes over the rest of the element whose start tag or child was just read. */
void xml_skip(struct xml *xml);
/* Reads what follows the root, and gives the warnings. */
void xml_close(struct xml *xml);

uint64_t xml_line(struct xml *xml);
/* Reports an error at the current line, and breaks the document off. */
void xml_fail(struct xml *xml, const char *format, ...) PRINTF_LIKE(2);

static inline bool xml_is(const struct xml *xml, const char *name)
{
    return slice_equal(xml->tag.name, slice_of(name));
}

/* The value is empty, and its `at` NULL, if the start tag has no such attribute. */
static inline struct slice xml_attribute(const struct xml *xml, const char *name)
{
    for (size_t i = 0; i < xml->tag.attribute_count; i++)
        if (slice_equal(xml->tag.attributes[i].name, slice_of(name)))
            return xml->tag.attributes[i].value;
    return (struct slice){NULL, 0};
}

/* Writing elements as ElementTree does: one with no content is <a />. */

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
