/* The characters of XML. */
#include "bin/pika/xml-text.h"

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
    const size_t count = strspn(digits, is_hex ? "0123456789abcdefABCDEF" : "0123456789");
    if (count == 0 || digits[count] != ';')
        return false;
    const unsigned long value = strtoul(digits, NULL, is_hex ? 16 : 10);
    *code = value <= LAST_CHARACTER && is_allowed((uint32_t)value) ? (uint32_t)value : 0;
    *at = digits + count + 1;
    return true;
}

static void add_character(uint32_t code, enum xml_context context, struct buffer *spelled)
{
    if (code == '&' || code == '<' || code == '>') {
        buffer_add(spelled, code == '&'   ? SLICE("&amp;")
                            : code == '<' ? SLICE("&lt;")
                                          : SLICE("&gt;"));
    } else if (context == XML_VALUE && code == '"') {
        buffer_add(spelled, SLICE("&quot;"));
    } else if (code >= 0x80 || (context == XML_VALUE && code < ' ')) {
        char *to = RESERVE(*spelled, spelled->len + SCAN_SLACK + NUMBER_ROOM) + spelled->len;
        to = put_unsigned(put_bytes(to, "&#0", code < 10 ? 3 : 2), code);
        spelled->len = (size_t)(put_bytes(to, ";", 1) - spelled->at);
    } else {
        buffer_add_byte(spelled, (char)code);
    }
}

const char *xml_respell(struct slice raw, enum xml_context context, struct buffer *spelled,
                        uint64_t *forbidden)
{
    const char *at = raw.at, *end = slice_end(raw);
    for (;;) {
        const char *stop = xml_plain_end(at, end, context == XML_VALUE ? '"' : '<');
        uint32_t code = 0;
        buffer_add(spelled, slice_between(at, stop));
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
        add_character(code != 0 ? code : REPLACEMENT, context, spelled);
    }
}

void xml_decode(struct slice spelled, struct buffer *plain)
{
    for (const char *at = spelled.at, *end = slice_end(spelled); at < end;) {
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
