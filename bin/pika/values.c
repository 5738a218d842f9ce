/* The values that a log carries forward. */
#include "bin/pika/log.h"

/* `guess` is its likely position, as an expanded log names every value in the same order. */
static struct value *find_value(struct values *values, struct slice name, size_t guess)
{
    if (guess < values->in_order.len && slice_equal(values->in_order.at[guess]->name, name))
        return values->in_order.at[guess];
    struct value *value = map_get_named(&values->by_name, name, sizeof *value);
    if (value->update == 0)
        APPEND(values->in_order) = value;
    return value;
}

static void set_text(struct value *value, struct slice text)
{
    const struct slice name = value->name;
    char *to = RESERVE(value->element, 2 * name.len + text.len + sizeof "<></>\n" + SLACK);
    to = put_bytes(put_bytes(to, "<", 1), name.at, name.len);
    if (text.len > 0) {
        to = put_bytes(put_bytes(to, ">", 1), text.at, text.len);
        to = put_bytes(put_bytes(to, "</", 2), name.at, name.len);
    } else {
        to = put_bytes(to, " /", 2);
    }
    value->element.len = (size_t)(put_bytes(to, ">\n", 2) - value->element.at);
}

size_t values_update(struct values *values, struct xml *xml, bool has_child)
{
    size_t named = 0;
    for (values->updates++; has_child; has_child = xml_next(xml)) {
        struct value *value = find_value(values, xml->tag.name, named);
        named += value->update != values->updates;
        value->update = values->updates;
        /* Only the text before any grandchild counts. */
        bool has_grandchild = xml_next(xml);
        set_text(value, xml->tag.text);
        for (; has_grandchild; has_grandchild = xml_next(xml))
            xml_skip(xml);
    }
    return named;
}

struct slice value_text(const struct value *value)
{
    const size_t start_tag = value->name.len + 2, tags = 2 * start_tag + 2;
    if (value->element.len <= tags)
        return SLICE("");
    return (struct slice){value->element.at + start_tag, value->element.len - tags};
}

struct slice values_text(const struct values *values, struct slice name)
{
    const struct value *value = map_find_named(&values->by_name, name);
    return value ? value_text(value) : SLICE("");
}
