/* Reading a table: finding its header, its separator and its columns. */
#include "bin/table/reader.h"

#include <stdio.h>

enum { MOST_TITLES = 1000 };

/* The column's number from 1, or 0 if it is a name. */
static size_t numbered(const char *column)
{
    return slice_is_digits(slice_of(column)) ? strtoul(column, NULL, 10) : 0;
}

/* Takes the line for the table's first, and splits it as it shows. */
static bool split_first(struct table_reader *table)
{
    size_t commas = 0, semicolons = 0, tabs = 0;
    bool quoted = false;
    for (size_t i = 0; i < table->row.len; i++) {
        const char byte = table->row.at[i];
        quoted ^= byte == '"';
        commas += !quoted && byte == ',';
        semicolons += !quoted && byte == ';';
        tabs += byte == '\t';
    }
    /* Between semicolons, each cell may have a decimal comma. */
    const bool by_semicolon = semicolons > 0 && commas <= semicolons + 1;
    table->separator = (char)(tabs > 0 ? '\t' : by_semicolon ? ';' : ',');
    /* TSV has no quoting, but a spreadsheet's shows it on every cell of the first line. */
    table->quoting = tabs == 0 || (*table->row.at == '"' && slice_ends(table->row, SLICE("\"")));
    return table_split(table);
}

static size_t count_named(const struct table_reader *table, const char *name, size_t *index)
{
    size_t count = 0;
    for (size_t i = 0; i < table->starts.len - 1; i++) {
        if (slice_equal_any_case(table_word(table, i), slice_trim(slice_of(name)))) {
            *index = i;
            count++;
        }
    }
    return count;
}

/* A number in the column makes the row data; so does an empty cell beside a number. */
static bool is_data(const struct table_reader *table, size_t column)
{
    const bool empty = column >= table->starts.len - 1 || table_word(table, column).len == 0;
    struct decimal value;
    for (size_t i = 0; i < table->starts.len - 1; i++)
        if ((empty || i == column) && parse_decimal(table_word(table, i), &value))
            return true;
    return false;
}

static void keep_header(struct table_reader *table)
{
    buffer_set(&table->header, table->row);
    table->width = table_filled(table);
    table->padded = false;
    for (size_t i = 0; i < table->width; i++)
        table->padded |= slice_trim(table_raw_cell(table, i)).len < table_raw_cell(table, i).len;
}

/* With columns given by number any text will do for a header, unless a wider line follows it. */
static void look_below_header(struct table_reader *table, size_t column)
{
    uint64_t line = table->input->line;
    while (input_line(table->input, &table->row)) {
        const size_t filled = split_first(table) ? table_filled(table) : 1;
        if (filled == 0 || slice_equal_any_case(table->row, buffer_slice(&table->header)))
            continue;
        if (is_data(table, column) || (filled > 1 && filled <= table->width)) {
            table->input->at = table->row.at, table->input->line--;
            break;
        }
        if (filled == 1) {
            /* A bad row, or one more title. */
            tally_add(&table->unreadable, table->input->line, table->row);
            continue;
        }
        tally_add(&table->titles, line, buffer_slice(&table->header));
        table->titles.count += table->unreadable.count;
        table->unreadable.count = 0;
        line = table->input->line;
        keep_header(table);
    }
    table->row = buffer_slice(&table->header);
    split_first(table);
}

static bool begins_table(struct table_reader *table, const char *const *columns, size_t count)
{
    bool by_name = false;
    for (size_t i = 0, index = 0; i < count; i++) {
        by_name |= numbered(columns[i]) == 0;
        if (numbered(columns[i]) == 0 && count_named(table, columns[i], &index) > 0) {
            keep_header(table);
            return true;
        }
    }
    const size_t column = numbered(columns[0]) - 1;
    if (by_name || column >= table->starts.len - 1)
        return false;
    if (is_data(table, column)) {
        table->width = table->starts.len - 1;
        table->input->at = table->row.at, table->input->line--;
        return true;
    }
    if (column >= table_filled(table))
        return false;
    keep_header(table);
    look_below_header(table, column);
    return true;
}

bool table_open(struct table_reader *table, struct input *input, const char *const *columns,
                size_t count)
{
    *table = (struct table_reader){.input = input};
    if (!sniff_lines(input))
        return false;
    while (table->titles.count <= MOST_TITLES && input_line(input, &table->row)) {
        const bool whole = split_first(table);
        if (whole && table_filled(table) == 0)
            continue;
        if (whole && begins_table(table, columns, count))
            return true;
        tally_add(&table->titles, input->line, table->row);
    }
    if (table->titles.count == 0)
        return false;
    char lacks[100];
    snprintf(lacks, sizeof lacks, "no column \"%.60s\"", columns[0]);
    table->titles.count = 0;
    return sniff_refuse(input, table->titles.first_line, lacks,
                        "give a table that has it, with commas, semicolons or tabs between cells");
}

bool table_has_column(struct table_reader *table, const char *column)
{
    size_t index = 0;
    return count_named(table, column, &index) > 0;
}

bool table_column(struct table_reader *table, const char *column, size_t *index)
{
    *index = numbered(column) - 1;
    const size_t count =
        numbered(column) > 0 ? *index < table->width : count_named(table, column, index);
    if (count != 1)
        return input_fail(table->input, table->input->line, "%s column \"%s\" in \"%.*s\"; %s",
                          count == 0 ? "no" : "more than one", column,
                          (int)(table->row.len < 300 ? table->row.len : 300), table->row.at,
                          count == 0 ? "check its spelling" : "give its number");
    if (*index > table->last_wanted)
        table->last_wanted = *index;
    return true;
}
