/* Reading a table: its rows and cells. */
#include "bin/table/reader.h"

#include "common/table-writer.h"

#include <ctype.h>

bool table_open(struct table_reader *table, struct input *input, struct wanted wanted)
{
    *table = (struct table_reader){.input = input};
    table->layout = header_read(input, wanted, &table->cells);
    return table->layout.width > 0;
}

bool table_has_column(struct table_reader *table, const char *column)
{
    size_t index = 0;
    return cells_named(&table->cells, slice_of(column), &index) > 0;
}

bool table_column(struct table_reader *table, const char *column, size_t *index)
{
    *index = column_number(column) - 1;
    const size_t count = column_number(column) > 0
                             ? *index < table->layout.width
                             : cells_named(&table->cells, slice_of(column), index);
    if (count == 0)
        return header_lacks(table->input, table->input->line, (struct wanted){&column, 1, NULL},
                            table->cells.row);
    if (count > 1)
        return input_fail(table->input, table->input->line,
                          "more than one column \"%s\" in \"%.*s\"; give its number", column,
                          SHOWN(table->cells.row));
    APPEND(table->indexes) = index;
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

static bool has_width(const struct table_reader *table)
{
    return cells_count(&table->cells) >= table->layout.width &&
           cells_filled(&table->cells) <= table->layout.width;
}

/* xargs may give its last call only one file, and then that table has no column for the file. */
static bool is_header_but_for_file(const struct table_reader *table)
{
    const struct slice row = table->cells.row, header = buffer_slice(&table->layout.header);
    const struct slice longer = row.len > header.len ? row : header,
                       shorter = row.len > header.len ? header : row;
    return shorter.len > 0 && longer.len == shorter.len + strlen(",file") &&
           slice_starts(longer, shorter) && slice_ends(longer, SLICE("file"));
}

/* Of a line that starts with #, as a task's name can. */
static bool is_comment(struct table_reader *table, bool whole)
{
    const struct slice row = table->cells.row;
    if (!whole || !has_width(table) || !cells_is_number(&table->cells, *table->value_column))
        return true;
    if (table->cells.form.separator == ' ' && isalpha((uint8_t)row.at[1]))
        tally_add(&table->hash_comments, table->input->line, row);
    return table->cells.form.separator == ' ';
}

/* After that many rows a cell's first byte will do, as it does in table_next. */
enum { CLOSELY_SEEN = 100 };

static bool starts_with_text(const struct table_reader *table)
{
    const struct slice word = cells_word(&table->cells, 0);
    return table->rows_seen <= CLOSELY_SEEN ? !cells_is_number(&table->cells, 0)
                                            : word.len == 0 || (uint8_t)*word.at > '9';
}

static void note_first_cell(struct table_reader *table)
{
    if (*table->cells.row.at == '#') {
        tally_add(&table->hash_rows, table->input->line, table->cells.row);
        return;
    }
    table->rows_seen++;
    table->starts_with_text = table->starts_with_text || starts_with_text(table);
}

/* Sorts out a row that is not plainly a good one. */
static bool is_usable(struct table_reader *table, bool whole)
{
    const size_t cells = cells_count(&table->cells);
    struct histogram_notes *histogram = &table->layout.histogram;
    if (!is_digit(*table->cells.row.at))
        histogram_notes_read(histogram, table->cells.row, table->input->line, table->rows_seen > 0);
    if (repeats_header(table)) {
        histogram->in_footer = false;
        return false;
    }
    if (histogram->in_footer && table->weight_column)
        histogram_notes_read_maximum(histogram, &table->cells, *table->weight_column);
    if (histogram->in_footer || (whole && cells_filled(&table->cells) == 0) ||
        (*table->cells.row.at == '#' && is_comment(table, whole)))
        return false;
    if (!whole || !has_width(table)) {
        tally_add(&table->misshapen, table->input->line, table->cells.row);
        table->has_other_header |= is_header_but_for_file(table);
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

/*
 * Reads the line again, which left a quote open, and with it those up to the closing quote if that
 * makes a row of the table's width.
 */
static bool take_line_breaks(struct table_reader *table)
{
    struct input *input = table->input;
    if (input->unterminated || *table->cells.row.at == '#')
        return false;
    input->at = table->cells.row.at;
    input->line--;
    struct peeked line = peek_ahead(input, 1);
    peek_next(&line);
    struct peeked row = line;
    const bool whole =
        peek_to_quote(&row) && cells_split(&table->cells, row.text) && has_width(table);
    if (!whole)
        cells_split(&table->cells, (row = line).text);
    for (struct slice text; input->at < row.rest.at && input_line(input, &text);)
        continue;
    return whole;
}

bool table_next_any(struct table_reader *table)
{
    for (struct slice row; input_line(table->input, &row);) {
        const bool whole = cells_split(&table->cells, row) || take_line_breaks(table);
        const bool may_hurry = table->cells.form.separator != ' ' &&
                               !table->cells.form.follows_comma &&
                               !table->layout.histogram.is_histogram &&
                               (table->starts_with_text || table->rows_seen >= CLOSELY_SEEN);
        table->ahead = may_hurry ? table_bits_at(table, table->input->at) : (struct table_bits){0};
        if (is_usable(table, whole))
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
    if (end - text >= 4 && take_literal(at, "\\x") && take_hex(at, 2, &byte) == 2 &&
        (byte < ' ' || byte == 0x7f))
        return (char)byte;
    *at = text;
    if (end - text >= 2 && take_literal(at, "\\t"))
        return '\t';
    if (end - text >= 2 && take_literal(at, "\\n"))
        return '\n';
    *at += end - text >= 2 && text[0] == '\\' && text[1] == '\\' ? 2 : 1;
    return *text;
}

struct slice table_read_text_any(struct table_reader *table, size_t column)
{
    struct slice cell = table_raw_cell(table, column);
    const struct slice trimmed = slice_trim(cell);
    const bool quoted = cells_in_quotes(&table->cells, trimmed);
    if (quoted)
        cell = (struct slice){trimmed.at + 1, trimmed.len - 2};
    else if (trimmed.len < cell.len && is_padded(table, column))
        cell = trimmed;
    const char *at = cell.at, *end = slice_end(cell);
    if (!is_space(table->cells.form.separator) && cell.len > 1 && *at == '\'' && at[1] &&
        strchr(FORMULA_STARTS, at[1]))
        at++;
    for (table->text.len = 0; at < end;) {
        at += quoted && end - at >= 2 && at[0] == '"' && at[1] == '"';
        at += quoted && end - at >= 2 && at[0] == '\r' && at[1] == '\n';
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
    if (table->cells.form.separator == ';' && may_be_thousands(cell))
        tally_add(&table->thousands, table->input->line, cell);
    return true;
}

/* If the row has the header's names in another order, it is the header from here on. */
static bool take_new_order(struct table_reader *table)
{
    struct cells header = {.form = table->cells.form};
    size_t found = 0, column = 0;
    cells_split(&header, buffer_slice(&table->layout.header));
    while (found < cells_filled(&header) &&
           cells_named(&table->cells, cells_word(&header, found), &column) == 1)
        found++;
    const bool is_header = found == table->layout.width;
    for (size_t i = 0; is_header && i < table->indexes.len; i++) {
        size_t *index = table->indexes.at[i];
        cells_named(&table->cells, cells_word(&header, *index), index);
        if (i == 0 || *index > table->last_wanted)
            table->last_wanted = *index;
    }
    cells_free(&header);
    if (is_header)
        buffer_set(&table->layout.header, table->cells.row);
    return is_header;
}

bool table_says_missing(const struct table_reader *table, size_t column)
{
    const struct slice cell = table_word(table, column);
    return slice_equal_any_case(cell, SLICE("NA")) || slice_equal(cell, SLICE("-"));
}

bool table_reject(struct table_reader *table, size_t column)
{
    const struct slice cell = table_word(table, column);
    if (table_says_missing(table, column))
        tally_add(&table->missing, table->input->line, cell);
    else if (!take_new_order(table))
        tally_add(&table->unreadable, table->input->line, cell.len > 0 ? cell : table->cells.row);
    return false;
}

uint64_t table_unread(const struct table_reader *table)
{
    return table->misshapen.count + table->unreadable.count +
           (table->layout.header.len == 0 ? table->layout.titles_with_value : 0);
}

void table_close(struct table_reader *table)
{
    const char *name = table->input->name;
    report_tally(name, &table->layout.titles, "a line above the header was passed over");
    report_tally(
        name, &table->misshapen,
        table->has_other_header
            ? "tables with and without the column \"file\" were joined, and rows of the later kind "
              "were passed over; give -H to the program that wrote them"
            : "a line that does not have the table's columns was passed over; it may be cut "
              "short, a message, or hold a decimal comma");
    report_tally(name, &table->unreadable,
                 "a row was passed over, as a number in it cannot be read exactly; write plain "
                 "digits, with a point for decimals");
    report_tally(name, &table->missing, "a row was passed over, as it says that it has no value");
    if (table->rows_seen > 0 && !table->starts_with_text)
        report_tally(name, &table->hash_rows,
                     "a line that starts with # was read as a row, though it may be a comment; if "
                     "so, remove it");
    if (table->starts_with_text)
        report_tally(name, &table->hash_comments,
                     "a line that starts with # was taken for a comment, though it may be a row; "
                     "if so, part the cells with tabs or commas");
    report_tally(name, &table->thousands,
                 "a point was read as the decimal mark, though between semicolons it may mark "
                 "thousands; if so, remove it");
    free(table->layout.header.at);
    cells_free(&table->cells);
    free(table->indexes.at);
    free(table->text.at);
}
