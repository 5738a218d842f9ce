/* XML's markup. What is already in its normal form is not copied. */
#include "bin/pika/markup.h"
#include "common/number.h"

/* A name is ASCII, since the output is, and names cannot hold references. */
static inline bool starts_name(char byte)
{
    return (uint8_t)((byte | 0x20) - 'a') < 26 || byte == '_' || byte == ':';
}

static inline struct slice take_name(const char **at)
{
    /* A 1 for each of - . 0-9 : A-Z _ a-z */
    static const char is_name[256] =
        "\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0\0"
        "\0\0\0\0\0\0\0\0\0\0\0\0\0\1\1\0\1\1\1\1\1\1\1\1\1\1\1\0\0\0\0\0"
        "\0\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\0\0\0\0\1"
        "\0\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\1\0\0\0\0\0";
    const char *name = *at;
    if (starts_name(*name))
        while (is_name[(uint8_t) * ++*at])
            continue;
    return slice_between(name, *at);
}

static const char *over_blanks(const char *at, const char *end)
{
    while (at < end && (*at == ' ' || *at == '\n' || *at == '\t' || *at == '\r'))
        at++;
    return at;
}

/* At the end of the bytes at hand nothing is known to be wrong yet. */
static enum xml_found stop_at(struct xml_parse *parse, const char *at, const char *fault)
{
    parse->at = at;
    parse->fault = fault;
    return at < parse->end ? FOUND_FAULT : FOUND_TOO_LITTLE;
}

static bool normalize(struct xml_parse *parse, struct slice raw, enum xml_context context,
                      struct buffer *normal)
{
    if (parse->forbidden == 0)
        parse->first_forbidden = raw.at;
    const char *undefined = xml_normalize(raw, context, normal, &parse->forbidden);
    if (undefined) {
        parse->at = undefined;
        parse->fault = "an undefined entity; write a plain & as &amp;";
    }
    return !undefined;
}

/* Writes the start tag anew, and points its attributes at the copy. */
static bool normalize_tag(struct xml_tag *tag, struct xml_parse *parse)
{
    struct buffer *copy = &tag->normalized_start;
    size_t starts[XML_ATTRIBUTES];
    buffer_set(copy, SLICE("<"));
    buffer_add(copy, tag->name);
    for (size_t i = 0; i < tag->attribute_count; i++) {
        struct xml_attribute *attribute = &tag->attributes[i];
        buffer_add_byte(copy, ' ');
        buffer_add(copy, attribute->name);
        buffer_add(copy, SLICE("=\""));
        starts[i] = copy->len;
        if (!normalize(parse, attribute->value, XML_VALUE, copy))
            return false;
        attribute->value.len = copy->len - starts[i];
        buffer_add_byte(copy, '"');
    }
    for (size_t i = 0; i < tag->attribute_count; i++)
        tag->attributes[i].value.at = copy->at + starts[i];
    tag->start = buffer_slice(copy);
    return true;
}

/* Reads ="value" in any spelling. Returns its end; or NULL, with *stop at what is wrong. */
static const char *read_any_value(const char **stop, const char *end, struct slice *value)
{
    *stop = over_blanks(*stop, end);
    if (!take_literal(stop, "="))
        return NULL;
    *stop = over_blanks(*stop, end);
    if (**stop != '"' && **stop != '\'')
        return NULL;
    *value = slice_between(*stop + 1, scan_near(*stop + 1, end, **stop));
    *stop = scan_near(value->at, slice_end(*value), '<');
    return *stop < slice_end(*value) || *stop == end ? NULL : *stop + 1;
}

static const char malformed[] = "a tag is malformed";

static inline enum xml_found parse_start_tag(struct xml_tag *tag, struct xml_parse *parse,
                                             const char *open)
{
    const char *at = open + 1, *end = parse->end;
    bool plain = true;
    tag->name = take_name(&at);
    if (tag->name.len == 0)
        return stop_at(parse, at, malformed);
    for (tag->attribute_count = 0;; tag->attribute_count++) {
        tag->start = slice_between(open, at);
        const char *next = *at == ' ' && !is_space(at[1]) ? at + 1 : over_blanks(at, end);
        if (*next == '>' || *next == '/') {
            at = next;
            break;
        }
        plain &= *at == ' ' && next == at + 1;
        const struct slice name = next > at ? take_name(&next) : SLICE("");
        struct slice value;
        if (name.len == 0)
            return stop_at(parse, next, malformed);
        const char *quote =
            next[0] == '=' && next[1] == '"' ? xml_plain_end(next + 2, end, '"') : end;
        if (*quote == '"') {
            value = slice_between(next + 2, quote);
            at = quote + 1;
        } else if ((at = read_any_value(&next, end, &value)) != NULL) {
            plain = false;
        } else {
            return stop_at(parse, next, malformed);
        }
        for (size_t i = 0; i < tag->attribute_count; i++)
            if (slice_equal(tag->attributes[i].name, name))
                return stop_at(parse, name.at, "an attribute is repeated");
        if (tag->attribute_count == XML_ATTRIBUTES)
            return stop_at(parse, name.at, "a tag has more attributes than the limit of 64");
        tag->attributes[tag->attribute_count] = (struct xml_attribute){name, value};
    }
    const bool empty = *at == '/';
    if (at[empty] != '>')
        return stop_at(parse, at + empty, malformed);
    if (!plain && !normalize_tag(tag, parse))
        return FOUND_FAULT;
    parse->at = at + empty + 1;
    return empty ? FOUND_EMPTY : FOUND_START;
}

static inline enum xml_found parse_end_tag(struct xml_tag *tag, struct xml_parse *parse,
                                           const char *open)
{
    const char *at = open + 2;
    tag->name = take_name(&at);
    if (*at != '>' && *(at = over_blanks(at, parse->end)) != '>')
        return stop_at(parse, at, malformed);
    parse->at = at + 1;
    return FOUND_END;
}

static bool declares_other_encoding(struct slice instruction)
{
    const char *at = slice_find(instruction, SLICE("encoding"));
    struct slice name;
    if (!slice_starts(instruction, SLICE("xml ")) || !at || !take_literal(&at, "encoding") ||
        !read_any_value(&at, slice_end(instruction), &name))
        return false;
    return !slice_equal_any_case(name, SLICE("UTF-8")) &&
           !slice_equal_any_case(name, SLICE("UTF8")) &&
           !slice_equal_any_case(name, SLICE("ASCII")) &&
           !slice_equal_any_case(name, SLICE("US-ASCII"));
}

/*
 * Gathers text that needs normalizing or is broken up by comments, instructions and CDATA.
 * Returns the < of the tag that follows; or NULL, with a fault set unless more input may help.
 */
static const char *gather_text(struct xml_tag *tag, struct xml_parse *parse)
{
    const char *at = parse->at, *end = parse->end;
    struct buffer *text = &tag->normalized_text;
    for (text->len = 0;;) {
        const char *open = scan_far(at, end, '<');
        if (open == end || !normalize(parse, slice_between(at, open), XML_TEXT, text))
            return NULL;
        tag->text = buffer_slice(text);
        if (open[1] != '!' && open[1] != '?')
            return open;
        at = open;
        const char *closer = take_literal(&at, "<?")          ? "?>"
                             : take_literal(&at, "<!--")      ? "-->"
                             : take_literal(&at, "<![CDATA[") ? "]]>"
                                                              : NULL;
        if (!closer && (size_t)(end - open) >= strlen("<![CDATA["))
            stop_at(parse, open, "a DOCTYPE or other declaration is not supported; remove it");
        const char *close = closer ? slice_find(slice_between(at, end), slice_of(closer)) : NULL;
        if (!close)
            return NULL;
        if (*closer == ']')
            normalize(parse, slice_between(at, close), XML_CDATA, text);
        if (*closer == '?' && declares_other_encoding(slice_between(at, close))) {
            stop_at(parse, open,
                    "the encoding is not UTF-8; convert it with iconv, and say so here");
            return NULL;
        }
        at = close + strlen(closer);
    }
}

enum xml_found xml_parse(struct xml_tag *tag, struct xml_parse *parse)
{
    const char *at = parse->at;
    /* Most text is one newline. */
    const char *open = at[0] == '\n' && at[1] == '<' && at < parse->end
                           ? at + 1
                           : xml_plain_end(at, parse->end, '<');
    if (open[0] == '<' && open[1] != '!' && open[1] != '?')
        tag->text = slice_between(at, open);
    else if ((open = gather_text(tag, parse)) == NULL)
        return parse->fault ? FOUND_FAULT : FOUND_TOO_LITTLE;
    return open[1] == '/' ? parse_end_tag(tag, parse, open) : parse_start_tag(tag, parse, open);
}
