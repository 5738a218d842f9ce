/* Writing a table: the escapes and quotes of text cells. */
#include "common/table-writer.h"

/* Most text has none of the bytes that need care, and is written as it stands. */
static inline bool is_plain(struct slice text)
{
    bool plain = text.len == 0 || *text.at > '@' || is_digit(*text.at);
    for (size_t i = 0; i < text.len; i++) {
        const uint8_t byte = (uint8_t)text.at[i];
        plain &= (byte >= ' ') & (byte != '"') & (byte != ',') & (byte != '\\') & (byte != 0x7f);
    }
    return plain;
}

void table_encode(const struct table_writer *table, struct slice text, struct buffer *cell)
{
    const bool is_csv = table->style == STYLE_CSV;
    const bool quoted =
        is_csv && (memchr(text.at, ',', text.len) || memchr(text.at, '"', text.len));
    char *to = RESERVE(*cell, cell->len + text.len * ESCAPE_ROOM + 3 + SLACK) + cell->len;
    if (quoted)
        *to++ = '"';
    if (is_csv && text.len > 0 && *text.at && strchr(FORMULA_STARTS, *text.at))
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

void table_encode_value(const struct table_writer *table, struct slice text, struct buffer *cell)
{
    struct decimal number;
    if (is_plain(text) || parse_decimal(text, &number))
        buffer_add(cell, text);
    else
        table_encode(table, text, cell);
}

void table_text(const struct table_writer *table, struct slice text)
{
    struct buffer cell = {0};
    if (!is_plain(text))
        table_encode(table, text, &cell);
    table_plain(table, cell.at ? buffer_slice(&cell) : text);
    free(cell.at);
}

void table_header(const struct table_writer *table, const char *names)
{
    if (table->no_header)
        return;
    for (; *names; names++)
        output_byte((char)(*names == ',' ? table_separator(table) : *names));
    output_byte('\n');
}
