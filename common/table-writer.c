/* Writing a table: the escapes and quotes of text cells. */
#include "common/table-writer.h"

static bool looks_like_formula(const struct table_writer *table, struct slice text)
{
    return table->style == STYLE_CSV && text.len > 0 && *text.at &&
           strchr(FORMULA_STARTS, *text.at);
}

void table_spell(const struct table_writer *table, struct slice text, struct buffer *cell)
{
    const bool quoted = table->style == STYLE_CSV &&
                        (memchr(text.at, ',', text.len) || memchr(text.at, '"', text.len));
    char *to = RESERVE(*cell, cell->len + (text.len + 1) * ESCAPE_ROOM + SCAN_SLACK) + cell->len;
    if (quoted)
        *to++ = '"';
    if (looks_like_formula(table, text))
        *to++ = '\'';
    for (size_t i = 0; i < text.len; i++) {
        if (text.at[i] == '\\' || (text.at[i] == '"' && quoted))
            *to++ = text.at[i];
        to = put_visible(to, text.at[i]);
    }
    if (quoted)
        *to++ = '"';
    cell->len = (size_t)(to - cell->at);
}

void table_text(const struct table_writer *table, struct slice text)
{
    static struct buffer cell;
    /* Most text has none of these bytes, and is written as it stands. */
    bool plain = text.len == 0 || *text.at > '@' || is_digit(*text.at);
    for (size_t i = 0; i < text.len; i++) {
        const uint8_t byte = (uint8_t)text.at[i];
        plain &= (byte >= ' ') & (byte != '"') & (byte != ',') & (byte != '\\') & (byte != 0x7f);
    }
    if (!plain) {
        cell.len = 0;
        table_spell(table, text, &cell);
        text = buffer_slice(&cell);
    }
    table_plain(table, text);
}

void table_value(const struct table_writer *table, struct slice text)
{
    struct decimal number;
    if (text.len > 0 && (*text.at == '-' || *text.at == '+') && parse_decimal(text, &number))
        table_plain(table, text);
    else
        table_text(table, text);
}

void table_header(const struct table_writer *table, const char *names)
{
    if (table->no_header)
        return;
    for (; *names; names++)
        output_byte((char)(*names == ',' ? table_separator(table) : *names));
    output_byte('\n');
}
