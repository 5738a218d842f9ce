/* The XML reader: feeding the parser, the nesting of elements, and the document's two ends. */
#include "bin/pika/xml.h"

#include "common/number.h"
#include "common/sniff.h"

#include <stdarg.h>
#include <stdio.h>

/* Newlines are counted only when a message needs a line, or the buffer is about to move. */
static uint64_t line_at(struct xml *xml, const char *at)
{
    xml->uncounted = scan_towards(xml->uncounted, at, NULL, NULL, &xml->input->line);
    while (xml->uncounted < at)
        xml->input->line += *xml->uncounted++ == '\n';
    return xml->input->line;
}

uint64_t xml_line(struct xml *xml)
{
    return line_at(xml, xml->input->at);
}

void xml_fail(struct xml *xml, const char *format, ...)
{
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    input_fail(xml->input, xml_line(xml), "%s", text);
    xml->broken = true;
}

static bool is_within_limit(struct xml *xml, const char *end)
{
    if (end - xml->input->at > INPUT_LIMIT)
        xml_fail(xml, "a tag and the text before it are longer than the limit of 1 MiB");
    return !xml->broken;
}

static bool read_more(struct xml *xml)
{
    xml_line(xml);
    const bool more = is_within_limit(xml, xml->input->end) && input_more(xml->input);
    xml->uncounted = xml->input->at;
    return more;
}

/* The next tag, or else FOUND_TOO_LITTLE at the input's end, or FOUND_FAULT after an error. */
static inline enum xml_found read_tag(struct xml *xml)
{
    struct input *input = xml->input;
    struct xml_parse parse;
    enum xml_found found;
    do {
        parse = (struct xml_parse){.at = input->at, .end = input->end};
        found = xml_parse(&xml->tag, &parse);
    } while (found == FOUND_TOO_LITTLE && read_more(xml));
    if (found == FOUND_TOO_LITTLE)
        return found;
    if (!is_within_limit(xml, parse.at))
        return FOUND_FAULT;
    if (parse.forbidden > 0) {
        tally_add(&xml->forbidden, line_at(xml, parse.first_forbidden), SLICE(""));
        xml->forbidden.count += parse.forbidden - 1;
    }
    input->at = parse.at;
    if (found == FOUND_FAULT)
        xml_fail(xml, "%s (at \"%.*s\")", parse.fault,
                 SHOWN(slice_between(parse.at, scan_near(parse.at, input->end, '\n'))));
    return found;
}

static inline void push(struct xml *xml)
{
    buffer_add(&xml->names, xml->tag.name);
    xml->name_starts[++xml->depth] = (uint32_t)xml->names.len;
}

static inline struct slice pop(struct xml *xml)
{
    const size_t end = xml->name_starts[xml->depth];
    xml->names.len = xml->name_starts[--xml->depth];
    return (struct slice){xml->names.at + xml->names.len, end - xml->names.len};
}

bool xml_next(struct xml *xml)
{
    if (xml->empty) {
        xml->empty = false;
        xml->tag.text.len = 0;
        return false;
    }
    const enum xml_found found = xml->broken ? FOUND_FAULT : read_tag(xml);
    if (found == FOUND_START || found == FOUND_EMPTY) {
        if (xml->depth < XML_DEPTH) {
            xml->empty = found == FOUND_EMPTY;
            if (!xml->empty)
                push(xml);
            return true;
        }
        xml_fail(xml, "elements are nested deeper than the limit of 256");
    }
    const struct slice open = pop(xml);
    if (found == FOUND_END && slice_equal(xml->tag.name, open))
        return false;
    if (found == FOUND_END)
        xml_fail(xml, "mismatched tags: </%.*s> closes <%.*s>", SHOWN(xml->tag.name), SHOWN(open));
    xml->broken = true;
    xml->tag.text = SLICE("");
    xml->tag.name = open;
    return false;
}

void xml_skip(struct xml *xml)
{
    for (size_t depth = 1; depth > 0;)
        depth = xml_next(xml) ? depth + 1 : depth - 1;
}

/* Moves past white space, and tells whether anything follows. */
static bool has_more_than_space(struct xml *xml)
{
    struct input *input = xml->input;
    do
        for (; input->at < input->end; input->at++)
            if (!is_space(*input->at))
                return true;
    while (read_more(xml));
    return false;
}

bool xml_open(struct xml *xml, struct input *input, const char *remedy)
{
    *xml = (struct xml){.input = input};
    if (!sniff_text(input))
        return false;
    input->line = 1;
    xml->uncounted = input->at;
    const enum xml_found found =
        has_more_than_space(xml) && *input->at == '<' ? read_tag(xml) : FOUND_FAULT;
    if (found != FOUND_START && found != FOUND_EMPTY)
        return sniff_refuse(input, xml_line(xml), "no XML element", remedy);
    xml->empty = found == FOUND_EMPTY;
    if (!xml->empty)
        push(xml);
    return true;
}

/* Only comments and instructions may follow the root. More is likely a second document. */
static void read_epilogue(struct xml *xml)
{
    struct input *input = xml->input;
    while (!xml->broken && has_more_than_space(xml)) {
        const char *at = input->at;
        const char *closer = take_literal(&at, "<!--") ? "-->"
                             : take_literal(&at, "<?") ? "?>"
                                                       : NULL;
        const char *close =
            closer ? slice_find(slice_between(at, input->end), slice_of(closer)) : NULL;
        if (close)
            input->at = close + strlen(closer);
        else if ((!closer && input_len(input) >= strlen("<!--")) || !read_more(xml))
            xml_fail(xml, "there is more after the end of the document; give one at a time");
    }
}

void xml_close(struct xml *xml)
{
    struct input *input = xml->input;
    const bool cut = xml->broken && input->state == INPUT_ENDED;
    read_epilogue(xml);
    if (cut)
        report_warning((struct place){input->name, line_at(xml, input->end)},
                       "the file is cut short; all that was complete has been kept");
    report_tally(input->name, &xml->forbidden, "a byte that XML forbids was replaced by U+FFFD");
    free(xml->names.at);
    free(xml->tag.normalized_text.at);
    free(xml->tag.normalized_start.at);
}

/* Writing elements as ElementTree does. */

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
