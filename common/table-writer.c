/* Writing a table: the escapes and quotes of text cells. */
#include "common/table-writer.h"

/* Most text has none of the bytes that need care, and is written as it stands. */
INLINE bool is_plain(struct slice text)
{
    bool plain = text.len == 0 || *text.at > '@' || is_digit(*text.at);
    for (size_t i = 0; i < text.len; i++) {
        const uint8_t byte = (uint8_t)text.at[i];
        plain &= (byte >= ' ') & (byte != '"') & (byte != ',') & (byte != '\\') & (byte != 0x7f);
    }
    return plain;
}

/* The most that a cell of this text takes, with its separator. */
static size_t room_for(struct slice text)
{
    return (text.len + 1) * ESCAPE_ROOM;
}

static char *put_cell(char *to, const struct table_writer *table, struct slice text)
{
    const bool is_csv = table->style == STYLE_CSV;
    const bool quoted =
        is_csv && (memchr(text.at, ',', text.len) || memchr(text.at, '"', text.len));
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
    return to;
}

void table_spell(const struct table_writer *table, struct slice text, struct buffer *cell)
{
    char *to = RESERVE(*cell, cell->len + room_for(text) + SCAN_SLACK) + cell->len;
    cell->len = (size_t)(put_cell(to, table, text) - cell->at);
}

void table_spell_value(const struct table_writer *table, struct slice text, struct buffer *cell)
{
    struct decimal number;
    if (is_plain(text) || parse_decimal(text, &number))
        buffer_add(cell, text);
    else
        table_spell(table, text, cell);
}

void table_text(const struct table_writer *table, struct slice text)
{
    if (is_plain(text)) {
        table_plain(table, text);
    } else if (room_for(text) <= OUTPUT_SIZE) {
        table_end_cell(table, put_cell(output_room(room_for(text)), table, text));
    } else {
        struct buffer cell = {0};
        table_spell(table, text, &cell);
        table_plain(table, buffer_slice(&cell));
        free(cell.at);
    }
}

void table_header(const struct table_writer *table, const char *names)
{
    if (table->no_header)
        return;
    for (; *names; names++)
        output_byte((char)(*names == ',' ? table_separator(table) : *names));
    output_byte('\n');
}
