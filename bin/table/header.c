/* Reading a table: finding its header, its separator and its columns. */
#include "bin/table/reader.h"

#include <stdio.h>

enum { MOST_TITLES = 1000 };

/* The column's number from 1, or 0 if it is a name. */
static size_t numbered(const char *column)
{
    uint64_t number = 0;
    if (!slice_is_digits(slice_of(column)))
        return 0;
    return take_number(&column, &number) && number < INPUT_LIMIT ? (size_t)number : INPUT_LIMIT + 2;
}

/* A line that has been looked at, but not read. Places count from input->at, which may move. */
struct peeked {
    size_t start, len, next;
};

struct search {
    struct table_reader *table;
    const char *const *columns;
    size_t count;
    bool by_name;
    struct peeked first; /* the next line that is neither empty nor a comment */
    bool follows_comment;
};

static struct slice text_of(const struct input *input, struct peeked line)
{
    return (struct slice){input->at + line.start, line.len};
}

/* False at the input's end, or if the line ends beyond what can be held. */
static bool peek(struct input *input, size_t start, struct peeked *line)
{
    while (scan_far(input->at + start, input->end, '\n') == input->end &&
           input_len(input) <= INPUT_LIMIT && input_more(input))
        continue;
    const char *stop = scan_far(input->at + start, input->end, '\n');
    if (start >= input_len(input) || (stop == input->end && input->state != INPUT_ENDED))
        return false;
    *line = (struct peeked){start, (size_t)(stop - input->at) - start,
                            (size_t)(stop - input->at) + (stop < input->end)};
    while (line->len > 0 && input->at[start + line->len - 1] == '\r')
        line->len--;
    return true;
}

static bool is_hashed(const struct input *input, struct peeked line)
{
    return input->at[line.start] == '#';
}

/* The first line from there on that is neither empty nor a comment. */
static bool peek_plain(struct input *input, size_t start, struct peeked *line,
                       bool *follows_comment)
{
    for (; peek(input, start, line); start = line->next) {
        if (!is_hashed(input, *line) && slice_trim(text_of(input, *line)).len > 0)
            return true;
        *follows_comment |= is_hashed(input, *line);
    }
    return false;
}

/* Reads up to that line, and it too. */
static void read_through(struct input *input, struct peeked line)
{
    struct slice text;
    for (uint64_t end = input_offset(input) + line.start;
         input_offset(input) <= end && input_line(input, &text);)
        continue;
}

/* Takes the line for the table's first, and splits it at the commas, semicolons or tabs that it
 * shows. */
static bool split_first(struct table_reader *table, struct slice row)
{
    size_t commas = 0, semicolons = 0, tabs = 0;
    bool quoted = false;
    table->row = row;
    for (size_t i = 0; i < row.len; i++) {
        quoted ^= row.at[i] == '"';
        commas += !quoted && row.at[i] == ',';
        semicolons += !quoted && row.at[i] == ';';
        tabs += row.at[i] == '\t';
    }
    /* Between semicolons, each cell may have a decimal comma. */
    const bool by_semicolon = semicolons > 0 && commas <= semicolons + 1;
    table->separator = (char)(tabs > 0 ? '\t' : by_semicolon ? ';' : ',');
    /* TSV has no quoting, but a spreadsheet's shows it on every cell of the first line. */
    table->quoting = tabs == 0 || (*row.at == '"' && slice_ends(row, SLICE("\"")));
    return table_split(table);
}

static bool split_as_before(struct table_reader *table, struct slice row)
{
    table->row = row;
    return table_split(table);
}

static size_t count_words(struct table_reader *table, struct slice row)
{
    table->separator = ' ';
    table->quoting = false;
    split_as_before(table, row);
    return table->starts.len - 1;
}

static bool has_one_cell(struct table_reader *table, struct slice row)
{
    return split_first(table, row) && table->starts.len == 2 && *slice_trim(row).at != '"';
}

static bool is_number(const struct table_reader *table, size_t column)
{
    struct decimal value;
    return column < table->starts.len - 1 && parse_decimal(table_word(table, column), &value);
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

/* How many of the wanted columns the row names. */
static size_t count_wanted(const struct search *search)
{
    size_t count = 0;
    for (size_t i = 0, index = 0; i < search->count; i++)
        count += numbered(search->columns[i]) == 0 &&
                 count_named(search->table, search->columns[i], &index) > 0;
    return count;
}

/* A number in the column makes the row data; so does an empty cell beside a number. */
static bool is_data(const struct table_reader *table, size_t column)
{
    const bool empty = column >= table->starts.len - 1 || table_word(table, column).len == 0;
    for (size_t i = 0; i < table->starts.len - 1; i++)
        if ((empty || i == column) && is_number(table, i))
            return true;
    return false;
}

/* Whether a line above the first is a row of a table with tabs, whose first cell starts with #. */
static bool follows_hashed_row(struct search *search)
{
    struct table_reader *table = search->table;
    split_first(table, text_of(table->input, search->first));
    const size_t cells = table->starts.len;
    for (struct peeked line = {0};
         line.next < search->first.start && peek(table->input, line.next, &line);)
        if (split_as_before(table, text_of(table->input, line)) && table->starts.len == cells &&
            is_number(table, numbered(*search->columns) - 1))
            return true;
    return false;
}

/* cyclictest -h parts its first two numbers with a space, and the others with tabs. */
static bool is_cyclictest_row(struct search *search)
{
    struct table_reader *table = search->table;
    const struct slice row = text_of(table->input, search->first);
    if (!search->follows_comment || !memchr(row.at, '\t', row.len) || follows_hashed_row(search))
        return false;
    split_first(table, row);
    const size_t cells = table_filled(table), words = count_words(table, row);
    size_t numbers = 0;
    while (is_number(table, numbers))
        numbers++;
    return numbers == words && words > cells && !slice_find(row, SLICE("\t\t")) && *row.at != '\t';
}

/* Blanks part the cells if the first two rows have no other separator, and equally many words. */
static bool is_parted_by_blanks(struct search *search)
{
    struct table_reader *table = search->table;
    struct input *input = table->input;
    struct peeked second;
    if (!has_one_cell(table, text_of(input, search->first)))
        return is_cyclictest_row(search);
    const size_t words =
        count_wanted(search) > 0 ? 1 : count_words(table, text_of(input, search->first));
    return words > 1 && (!peek_plain(input, search->first.next, &second, &(bool){false}) ||
                         (has_one_cell(table, text_of(input, second)) &&
                          count_words(table, text_of(input, second)) == words));
}

/* Splits the first line as it and its neighbours show. False if a quote is not closed. */
static bool choose_separator(struct search *search)
{
    struct table_reader *table = search->table;
    if (is_parted_by_blanks(search))
        return count_words(table, text_of(table->input, search->first)) > 0;
    return split_first(table, text_of(table->input, search->first));
}

/* The row that was split last is the header, and stands in that line. */
static void keep_header(struct table_reader *table, struct peeked line)
{
    buffer_set(&table->header, table->row);
    read_through(table->input, line);
    split_as_before(table, buffer_slice(&table->header));
    table->width = table_filled(table);
    table->padded = table->separator == ' ';
    for (size_t i = 0; i < table->width; i++)
        table->padded |= slice_trim(table_raw_cell(table, i)).len < table_raw_cell(table, i).len;
}

/* The last comment that names the most wanted columns, and is as wide as the first row, is the
 * header. */
static bool take_commented_header(struct search *search)
{
    struct table_reader *table = search->table;
    const size_t cells = table->starts.len - 1, filled = table_filled(table);
    struct slice header = {0};
    struct peeked header_line = {0};
    size_t most = 1;
    for (struct peeked line = {0};
         line.next < search->first.start && peek(table->input, line.next, &line);) {
        const struct slice whole = text_of(table->input, line);
        /* Between other separators than blanks, the # may belong to the first column's name. */
        const struct slice readings[] = {
            table->separator == ' ' ? SLICE("") : whole,
            slice_trim((struct slice){whole.at + 1, whole.len - (whole.len > 0)})};
        for (size_t i = 0; i < COUNT(readings) && is_hashed(table->input, line); i++) {
            if (readings[i].len > 0 && split_as_before(table, readings[i]) &&
                table_filled(table) >= filled && table_filled(table) <= cells &&
                count_wanted(search) >= most) {
                most = count_wanted(search);
                header = readings[i];
                header_line = line;
            }
        }
    }
    if (header.at && split_as_before(table, header))
        keep_header(table, header_line);
    return header.at != NULL;
}

/* With columns given by number any text will do for a header, unless a wider line follows it. */
static void look_below_header(struct search *search, size_t column)
{
    struct table_reader *table = search->table;
    struct input *input = table->input;
    char separator = table->separator;
    bool quoting = table->quoting;
    for (uint64_t line = input->line;
         separator != ' ' && peek_plain(input, 0, &search->first, &search->follows_comment);) {
        const size_t filled = choose_separator(search) ? table_filled(table) : 1;
        if (is_data(table, column) ||
            (filled > 1 && filled <= table->width &&
             !slice_equal_any_case(table->row, buffer_slice(&table->header))))
            break;
        if (filled > 1 && filled > table->width) {
            tally_add(&table->titles, line, buffer_slice(&table->header));
            table->titles.count += table->unreadable.count;
            table->unreadable.count = 0;
            keep_header(table, search->first);
            line = input->line;
            separator = table->separator;
            quoting = table->quoting;
            continue;
        }
        const bool is_stray =
            filled == 1 && !slice_equal_any_case(table->row, buffer_slice(&table->header));
        read_through(input, search->first);
        /* A bad row, or one more title. */
        if (is_stray)
            tally_add(&table->unreadable, input->line, table->row);
    }
    table->separator = separator;
    table->quoting = quoting;
    split_as_before(table, buffer_slice(&table->header));
}

/* Whether the first line, which has been split, is the header or the first row. */
static bool begins_table(struct search *search)
{
    struct table_reader *table = search->table;
    const size_t column = numbered(*search->columns) - 1;
    if (count_wanted(search) > 0) {
        keep_header(table, search->first);
        return true;
    }
    if (search->by_name)
        return take_commented_header(search);
    if (column >= table->starts.len - 1)
        return false;
    if (is_data(table, column)) {
        table->width = table->starts.len - 1;
        table->padded = table->separator == ' ';
        return true;
    }
    if (column >= table_filled(table) || is_hashed(table->input, search->first))
        return false;
    keep_header(table, search->first);
    look_below_header(search, column);
    return true;
}

/* Where every line in reach starts with #, they may be the rows of tasks with such names. */
static bool begins_with_hash(struct search *search)
{
    struct table_reader *table = search->table;
    struct input *input = table->input;
    const uint64_t reach = input_received(input);
    struct slice line;
    while (
        input_offset(input) < reach && peek(input, 0, &search->first) &&
        (is_hashed(input, search->first) || slice_trim(text_of(input, search->first)).len == 0)) {
        if (split_first(table, text_of(input, search->first)) && table->starts.len > 2 &&
            (count_wanted(search) > 0 || is_number(table, numbered(*search->columns) - 1)) &&
            begins_table(search))
            return true;
        input_line(input, &line);
    }
    /* What is left is a line that is too long, which this reports. */
    if (!peek(input, 0, &search->first))
        input_line(input, &line);
    return false;
}

bool table_open(struct table_reader *table, struct input *input, const char *const *columns,
                size_t count)
{
    struct search search = {.table = table, .columns = columns, .count = count};
    *table = (struct table_reader){.input = input};
    for (size_t i = 0; i < count; i++)
        search.by_name |= numbered(columns[i]) == 0;
    if (!sniff_lines(input))
        return false;
    while (table->titles.count <= MOST_TITLES && input_need(input, 1)) {
        if (!peek_plain(input, 0, &search.first, &search.follows_comment)) {
            if (begins_with_hash(&search))
                return true;
            continue;
        }
        const bool whole = choose_separator(&search), is_empty = whole && table_filled(table) == 0;
        if (whole && !is_empty && begins_table(&search))
            return true;
        const struct slice title = text_of(input, search.first);
        read_through(input, search.first);
        if (!is_empty)
            tally_add(&table->titles, input->line, title);
    }
    if (table->titles.count == 0)
        return false;
    char lacks[100];
    snprintf(lacks, sizeof lacks, "no column \"%.60s\"", columns[0]);
    table->titles.count = 0;
    return sniff_refuse(
        input, table->titles.first_line, lacks,
        "give a table that has it, with commas, semicolons, tabs or blanks between cells");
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
