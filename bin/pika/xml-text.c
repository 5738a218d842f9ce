/* The characters of XML. */
#include "bin/pika/markup.h"
#include "common/number.h"

enum { REPLACEMENT = 0xfffd, LAST_CHARACTER = 0x10ffff };

static bool is_allowed(uint32_t code)
{
    if (code < ' ')
        return code == '\t' || code == '\n' || code == '\r';
    return code < 0xd800 || (code >= 0xe000 && code <= REPLACEMENT) ||
           (code >= 0x10000 && code <= LAST_CHARACTER);
}

/* Moves past one character. If it is not UTF-8 or not allowed, past one byte, and gives 0. */
static uint32_t take_character(const char **at, const char *end)
{
    static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t first = (uint8_t) * (*at)++;
    if (first < 0x80)
        return is_allowed(first) ? first : 0;
    const int more = first >= 0xf0 ? 3 : first >= 0xe0 ? 2 : 1;
    uint32_t code = first & (0x3fU >> more);
    if (first < 0xc0 || first >= 0xf8 || end - *at < more)
        return 0;
    for (int i = 0; i < more; i++) {
        if (((*at)[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | ((*at)[i] & 0x3f);
    }
    if (code < least[more] || !is_allowed(code))
        return 0;
    *at += more;
    return code;
}

/* Moves past the reference at *at. It ends within the text, since no delimiter is part of one. */
static bool take_reference(const char **at, uint32_t *code)
{
    static const struct {
        const char *name;
        char byte;
    } entities[] = {
        {"&lt;", '<'}, {"&gt;", '>'}, {"&amp;", '&'}, {"&quot;", '"'}, {"&apos;", '\''}};
    for (size_t i = 0; i < COUNT(entities); i++) {
        *code = (uint32_t)entities[i].byte;
        if (take_literal(at, entities[i].name))
            return true;
    }
    const char *digits = *at;
    const bool is_hex = take_literal(&digits, "&#x");
    if (!is_hex && !take_literal(&digits, "&#"))
        return false;
    uint64_t value = 0;
    const char *first = digits;
    /* A number too long to read is no character either. */
    bool fits = is_hex || take_number(&digits, &value);
    for (uint64_t more = 0; is_hex && take_hex(&digits, 1, &more) > 0; value = value << 4 | more)
        fits &= value <= LAST_CHARACTER;
    if (digits == first || *digits != ';')
        return false;
    *code = fits && value <= LAST_CHARACTER && is_allowed((uint32_t)value) ? (uint32_t)value : 0;
    *at = digits + 1;
    return true;
}

static void add_character(uint32_t code, enum xml_context context, struct buffer *normal)
{
    if (code == '&' || code == '<' || code == '>') {
        buffer_add(normal, code == '&'   ? SLICE("&amp;")
                           : code == '<' ? SLICE("&lt;")
                                         : SLICE("&gt;"));
    } else if (context == XML_VALUE && code == '"') {
        buffer_add(normal, SLICE("&quot;"));
    } else if (code >= 0x80 || (context == XML_VALUE && code < ' ')) {
        char *to = RESERVE(*normal, normal->len + SLACK + NUMBER_ROOM) + normal->len;
        to = put_unsigned(put_bytes(to, "&#0", code < 10 ? 3 : 2), code);
        normal->len = (size_t)(put_bytes(to, ";", 1) - normal->at);
    } else {
        buffer_add_byte(normal, (char)code);
    }
}

const char *xml_normalize(struct slice raw, enum xml_context context, struct buffer *normal,
                          uint64_t *forbidden)
{
    const char *at = raw.at, *end = slice_end(raw);
    for (;;) {
        const char *stop = xml_plain_end(at, end, context == XML_VALUE ? '"' : '<');
        uint32_t code = 0;
        buffer_add(normal, slice_between(at, stop));
        if ((at = stop) == end)
            return NULL;
        if (*at == '&' && context != XML_CDATA) {
            if (!take_reference(&at, &code))
                return at;
        } else {
            at += end - at > 1 && at[0] == '\r' && at[1] == '\n';
            code = take_character(&at, end);
            if (code == '\r' || code == '\n' || code == '\t')
                code = context == XML_VALUE ? ' ' : code == '\t' ? '\t' : '\n';
        }
        *forbidden += code == 0;
        add_character(code != 0 ? code : REPLACEMENT, context, normal);
    }
}

void xml_decode(struct slice normal, struct buffer *plain)
{
    for (const char *at = normal.at, *end = slice_end(normal); at < end;) {
        const char *stop = scan_near(at, end, '&');
        uint32_t code = 0;
        buffer_add(plain, slice_between(at, stop));
        if ((at = stop) == end || !take_reference(&at, &code))
            return;
        const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
        buffer_add_byte(plain, (char)((more > 0 ? 0xff80U >> more : 0) | code >> 6 * more));
        for (int i = more - 1; i >= 0; i--)
            buffer_add_byte(plain, (char)(0x80 | (code >> 6 * i & 0x3f)));
    }
}
