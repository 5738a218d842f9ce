/* Reading a table: its rows and cells. */
#include "bin/table/reader.h"

#include "common/table-writer.h"

bool table_open(struct table_reader *table, struct input *input, const char *const *columns,
                size_t count)
{
    const struct table_layout layout = header_read(input, columns, count);
    *table =
        (struct table_reader){.input = input,
                              .layout = layout,
                              .cells = {.separator = layout.separator, .quoting = layout.quoting},
                              .unreadable = layout.stray_rows};
    if (layout.width > 0)
        cells_split(&table->cells, layout.first);
    return layout.width > 0;
}

bool table_has_column(struct table_reader *table, const char *column)
{
    size_t index = 0;
    return cells_named(&table->cells, column, &index) > 0;
}

bool table_column(struct table_reader *table, const char *column, size_t *index)
{
    *index = column_number(column) - 1;
    const size_t count = column_number(column) > 0 ? *index < table->layout.width
                                                   : cells_named(&table->cells, column, index);
    if (count != 1)
        return input_fail(table->input, table->input->line, "%s column \"%s\" in \"%.*s\"; %s",
                          count == 0 ? "no" : "more than one", column,
                          (int)(table->cells.row.len < 300 ? table->cells.row.len : 300),
                          table->cells.row.at,
                          count == 0 ? "check its spelling" : "give its number");
    if (*index > table->last_wanted)
        table->last_wanted = *index;
    return true;
}

static bool repeats_header(const struct table_reader *table)
{
    struct slice row = table->cells.row;
    if (slice_starts(row, SLICE(BYTE_ORDER_MARK)))
        row = slice_between(row.at + strlen(BYTE_ORDER_MARK), slice_end(row));
    return slice_equal_any_case(row, buffer_slice(&table->layout.header));
}

/* A task's name can start with #. */
static bool is_comment(const struct table_reader *table, bool whole)
{
    struct decimal value;
    return !whole || table->cells.separator == ' ' ||
           cells_count(&table->cells) < table->layout.width ||
           cells_filled(&table->cells) > table->layout.width ||
           !parse_decimal(table_word(table, table->value_column), &value);
}

static void note_first_cell(struct table_reader *table)
{
    struct decimal value;
    if (*table->cells.row.at == '#') {
        tally_add(&table->hash_rows, table->input->line, table->cells.row);
        return;
    }
    table->rows_seen++;
    table->starts_with_text =
        table->starts_with_text || !parse_decimal(table_word(table, 0), &value);
}

/* Sorts out a row that is not plainly a good one. */
static bool is_usable(struct table_reader *table, bool whole)
{
    const size_t cells = cells_count(&table->cells), filled = cells_filled(&table->cells);
    if ((whole && filled == 0) || repeats_header(table) ||
        (*table->cells.row.at == '#' && is_comment(table, whole)))
        return false;
    if (!whole || cells < table->layout.width || filled > table->layout.width) {
        tally_add(&table->misshapen, table->input->line, table->cells.row);
        return false;
    }
    note_first_cell(table);
    /* Nothing tells a file that was saved this way from one that was cut in its last cell. */
    if (table->input->unterminated && table->last_wanted == cells - 1)
        report_warning(
            (struct place){table->input->name, table->input->line},
            "the last line has no newline; if the file was cut, its last cell, \"%.*s\", "
            "may be too short",
            SHOWN(table_raw_cell(table, cells - 1)));
    return true;
}

bool table_next_any(struct table_reader *table)
{
    enum { CLOSELY_SEEN = 100 }; /* rows; of later ones, the first byte will do */
    for (struct slice row; input_line(table->input, &row);) {
        const bool may_hurry = table->cells.separator != ' ' &&
                               (table->starts_with_text || table->rows_seen >= CLOSELY_SEEN);
        table->ahead =
            may_hurry ? table_marks_at(table, table->input->at) : (struct table_marks){0};
        if (is_usable(table, cells_split(&table->cells, row)))
            return true;
    }
    return false;
}

size_t table_keyword(const struct table_reader *table, size_t column, const struct slice *keywords,
                     size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (slice_equal(table_raw_cell(table, column), keywords[i]))
            return i;
    size_t i = 0;
    while (i < count && !slice_equal_any_case(table_word(table, column), keywords[i]))
        i++;
    return i;
}

/* Spaces belong to the text, unless the header or a number of this row has them too. */
static bool is_padded(const struct table_reader *table, size_t column)
{
    struct decimal value;
    for (size_t i = 0; i < table->layout.width && !table->layout.padded; i++) {
        const struct slice cell = table_raw_cell(table, i);
        if (i != column && slice_trim(cell).len < cell.len &&
            parse_decimal(slice_trim(cell), &value))
            return true;
    }
    return table->layout.padded;
}

/* The byte that the text at *at stands for. A backslash that begins no escape is itself. */
static char take_unescaped(const char **at, const char *end)
{
    const char *text = *at;
    uint64_t byte = 0;
    if (end - text >= 4 && take_literal(at, "\\x") && take_hex(at, 2, &byte) == 2)
        return (char)byte;
    *at = text;
    if (end - text >= 2 && take_literal(at, "\\t"))
        return '\t';
    if (end - text >= 2 && take_literal(at, "\\n"))
        return '\n';
    *at += end - text >= 2 && text[0] == '\\' && text[1] == '\\' ? 2 : 1;
    return *text;
}

struct slice table_read_text(struct table_reader *table, size_t column)
{
    struct slice cell = table_raw_cell(table, column);
    if (cell.len == 0 || ((uint8_t)*cell.at > '\'' && !is_space(cell.at[cell.len - 1]) &&
                          scan_near(cell.at, slice_end(cell), '\\') == slice_end(cell)))
        return cell;
    const struct slice trimmed = slice_trim(cell);
    const bool quoted = cells_in_quotes(&table->cells, trimmed);
    if (quoted)
        cell = (struct slice){trimmed.at + 1, trimmed.len - 2};
    else if (trimmed.len < cell.len && is_padded(table, column))
        cell = trimmed;
    const char *at = cell.at, *end = slice_end(cell);
    if (!is_space(table->cells.separator) && cell.len > 1 && *at == '\'' && at[1] &&
        strchr(FORMULA_STARTS, at[1]))
        at++;
    for (table->text.len = 0; at < end;) {
        at += quoted && end - at >= 2 && at[0] == '"' && at[1] == '"';
        buffer_add_byte(&table->text, take_unescaped(&at, end));
    }
    return buffer_slice(&table->text);
}

/* Where semicolons part the cells, the comma is often the decimal mark, and 12.500 is 12500. */
static bool may_be_thousands(struct slice number)
{
    const char *at = number.at + (*number.at == '-');
    const size_t digits = strspn(at, "0123456789");
    return digits - 1 < 3 && *at != '0' && at + digits + 4 == slice_end(number) &&
           at[digits] == '.' && slice_is_digits((struct slice){at + digits + 1, 3});
}

bool table_decimal(struct table_reader *table, size_t column, struct decimal *value)
{
    const struct slice cell = table_word(table, column);
    if (!parse_decimal(cell, value))
        return false;
    if (table->cells.separator == ';' && may_be_thousands(cell))
        tally_add(&table->thousands, table->input->line, cell);
    return true;
}

bool table_reject(struct table_reader *table, size_t column)
{
    const struct slice cell = table_word(table, column);
    tally_add(&table->unreadable, table->input->line, cell.len > 0 ? cell : table->cells.row);
    return false;
}

void table_close(struct table_reader *table)
{
    const char *name = table->input->name;
    report_tally(name, &table->layout.titles, "a line above the header was passed over");
    report_tally(name, &table->misshapen,
                 "a line that does not have the table's columns was passed over; it may be cut "
                 "short, a message, or hold a decimal comma");
    report_tally(name, &table->unreadable,
                 "a row was passed over, as a number in it cannot be read exactly; write plain "
                 "digits, with a point for decimals");
    if (table->rows_seen > 0 && !table->starts_with_text)
        report_tally(name, &table->hash_rows,
                     "a line that starts with # was read as a row, though it may be a comment; if "
                     "so, remove it");
    report_tally(name, &table->thousands,
                 "a point was read as the decimal mark, though between semicolons it may mark "
                 "thousands; if so, remove it");
    free(table->layout.header.at);
    free(table->cells.starts.at);
    free(table->text.at);
}
