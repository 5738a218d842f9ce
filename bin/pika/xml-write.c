/* Writing elements as ElementTree does. */
#include "bin/pika/xml-write.h"

void element_add(struct element *element, struct slice content)
{
    if (content.len == 0)
        return;
    element_enter(element);
    element_put(element, content);
}

void element_close(const struct element *element, struct slice name)
{
    if (!element->has_content) {
        element_put(element, SLICE(" />"));
        return;
    }
    element_put(element, SLICE("</"));
    element_put(element, name);
    element_put(element, SLICE(">"));
}

void element_copy(struct xml *xml, struct buffer *to)
{
    struct element element = element_open(to, xml->tag.start);
    for (size_t depth = 1; depth > 0;) {
        const bool starts = xml_next(xml);
        element_add(&element, xml->tag.text);
        if (starts) {
            element_enter(&element);
            element = element_open(to, xml->tag.start);
            depth++;
        } else {
            element_close(&element, xml->tag.name);
            element.has_content = true; /* now its parent */
            depth--;
        }
    }
}
