/* Finding a table's header and its separator. */
#include "bin/table/header.h"

#include "bin/table/cells.h"
#include "common/number.h"
#include "common/sniff.h"

#include <stdio.h>

enum { MOST_TITLES = 1000 };

size_t column_number(const char *column)
{
    uint64_t number = 0;
    if (!slice_is_digits(slice_of(column)))
        return 0;
    return take_number(&column, &number) && number < INPUT_LIMIT ? (size_t)number : INPUT_LIMIT + 2;
}

/* A line that has been looked at, but not read. Offsets count from input->at, which may move. */
struct peeked {
    size_t start, len, next;
};

struct search {
    struct input *input;
    struct cells cells; /* of the line that was split last */
    struct table_layout layout;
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

/* False at the input's end, or if the line ends beyond what can be kept. */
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
static bool split_first(struct cells *cells, struct slice row)
{
    size_t commas = 0, semicolons = 0, tabs = 0;
    bool quoted = false;
    for (size_t i = 0; i < row.len; i++) {
        quoted ^= row.at[i] == '"';
        commas += !quoted && row.at[i] == ',';
        semicolons += !quoted && row.at[i] == ';';
        tabs += row.at[i] == '\t';
    }
    /* Between semicolons, each cell may have a decimal comma. */
    const bool by_semicolon = semicolons > 0 && commas <= semicolons + 1;
    cells->separator = (char)(tabs > 0 ? '\t' : by_semicolon ? ';' : ',');
    /* TSV has no quoting, but a spreadsheet's shows it on every cell of the first line. */
    cells->quoting = tabs == 0 || (*row.at == '"' && slice_ends(row, SLICE("\"")));
    return cells_split(cells, row);
}

static size_t count_words(struct cells *cells, struct slice row)
{
    cells->separator = ' ';
    cells->quoting = false;
    cells_split(cells, row);
    return cells_count(cells);
}

static bool has_one_cell(struct cells *cells, struct slice row)
{
    return split_first(cells, row) && cells->starts.len == 2 && *slice_trim(row).at != '"';
}

static bool is_number(const struct cells *cells, size_t column)
{
    struct decimal value;
    return column < cells_count(cells) && parse_decimal(cells_word(cells, column), &value);
}

/* How many of the wanted columns the row names. */
static size_t count_wanted(const struct search *search)
{
    size_t count = 0;
    for (size_t i = 0, index = 0; i < search->count; i++)
        count += column_number(search->columns[i]) == 0 &&
                 cells_named(&search->cells, search->columns[i], &index) > 0;
    return count;
}

/* A number in the column makes the row data; so does an empty cell beside a number. */
static bool is_data(const struct cells *cells, size_t column)
{
    const bool empty = column >= cells_count(cells) || cells_word(cells, column).len == 0;
    for (size_t i = 0; i < cells_count(cells); i++)
        if ((empty || i == column) && is_number(cells, i))
            return true;
    return false;
}

/* Whether a line above the first is a row of a table with tabs, whose first cell starts with #. */
static bool follows_hashed_row(struct search *search)
{
    struct cells *cells = &search->cells;
    split_first(cells, text_of(search->input, search->first));
    const size_t count = cells->starts.len;
    for (struct peeked line = {0};
         line.next < search->first.start && peek(search->input, line.next, &line);)
        if (cells_split(cells, text_of(search->input, line)) && cells->starts.len == count &&
            is_number(cells, column_number(*search->columns) - 1))
            return true;
    return false;
}

/* cyclictest -h parts its first two numbers with a space, and the others with tabs. */
static bool is_cyclictest_row(struct search *search)
{
    struct cells *cells = &search->cells;
    const struct slice row = text_of(search->input, search->first);
    if (!search->follows_comment || !memchr(row.at, '\t', row.len) || follows_hashed_row(search))
        return false;
    split_first(cells, row);
    const size_t count = cells_filled(cells), words = count_words(cells, row);
    size_t numbers = 0;
    while (is_number(cells, numbers))
        numbers++;
    return numbers == words && words > count && !slice_find(row, SLICE("\t\t")) && *row.at != '\t';
}

/* Blanks part the cells if the first two rows have no other separator, and equally many words. */
static bool is_parted_by_blanks(struct search *search)
{
    struct cells *cells = &search->cells;
    struct input *input = search->input;
    struct peeked second;
    if (!has_one_cell(cells, text_of(input, search->first)))
        return is_cyclictest_row(search);
    const size_t words =
        count_wanted(search) > 0 ? 1 : count_words(cells, text_of(input, search->first));
    return words > 1 && (!peek_plain(input, search->first.next, &second, &(bool){false}) ||
                         (has_one_cell(cells, text_of(input, second)) &&
                          count_words(cells, text_of(input, second)) == words));
}

/* Splits the first line as it and its neighbours show. False if a quote is not closed. */
static bool choose_separator(struct search *search)
{
    struct cells *cells = &search->cells;
    if (is_parted_by_blanks(search))
        return count_words(cells, text_of(search->input, search->first)) > 0;
    return split_first(cells, text_of(search->input, search->first));
}

/* The row that was split last is the header, and stands in that line. */
static void keep_header(struct search *search, struct peeked line)
{
    struct cells *cells = &search->cells;
    buffer_set(&search->layout.header, cells->row);
    read_through(search->input, line);
    cells_split(cells, buffer_slice(&search->layout.header));
    search->layout.width = cells_filled(cells);
    search->layout.padded = cells->separator == ' ';
    for (size_t i = 0; i < search->layout.width; i++)
        search->layout.padded |= slice_trim(cells_raw(cells, i)).len < cells_raw(cells, i).len;
}

/* The last comment that names the most wanted columns, and is as wide as the first row, is the
 * header. */
static bool find_commented_header(struct search *search)
{
    struct cells *cells = &search->cells;
    const size_t count = cells_count(cells), filled = cells_filled(cells);
    struct slice header = {0};
    struct peeked header_line = {0};
    size_t most = 1;
    for (struct peeked line = {0};
         line.next < search->first.start && peek(search->input, line.next, &line);) {
        const struct slice whole = text_of(search->input, line);
        /* Between other separators than blanks, the # may belong to the first column's name. */
        const struct slice readings[] = {
            cells->separator == ' ' ? SLICE("") : whole,
            slice_trim((struct slice){whole.at + 1, whole.len - (whole.len > 0)})};
        for (size_t i = 0; i < COUNT(readings) && is_hashed(search->input, line); i++) {
            if (readings[i].len > 0 && cells_split(cells, readings[i]) &&
                cells_filled(cells) >= filled && cells_filled(cells) <= count &&
                count_wanted(search) >= most) {
                most = count_wanted(search);
                header = readings[i];
                header_line = line;
            }
        }
    }
    if (header.at && cells_split(cells, header))
        keep_header(search, header_line);
    return header.at != NULL;
}

/* With columns given by number any text will do for a header, unless a wider line follows it. */
static void look_below_header(struct search *search, size_t column)
{
    struct cells *cells = &search->cells;
    struct input *input = search->input;
    char separator = cells->separator;
    bool quoting = cells->quoting;
    for (uint64_t line = input->line;
         separator != ' ' && peek_plain(input, 0, &search->first, &search->follows_comment);) {
        const size_t filled = choose_separator(search) ? cells_filled(cells) : 1;
        if (is_data(cells, column) ||
            (filled > 1 && filled <= search->layout.width &&
             !slice_equal_any_case(cells->row, buffer_slice(&search->layout.header))))
            break;
        if (filled > 1 && filled > search->layout.width) {
            tally_add(&search->layout.titles, line, buffer_slice(&search->layout.header));
            search->layout.titles.count += search->layout.stray_rows.count;
            search->layout.stray_rows.count = 0;
            keep_header(search, search->first);
            line = input->line;
            separator = cells->separator;
            quoting = cells->quoting;
            continue;
        }
        const bool is_stray =
            filled == 1 && !slice_equal_any_case(cells->row, buffer_slice(&search->layout.header));
        read_through(input, search->first);
        /* A bad row, or one more title. */
        if (is_stray)
            tally_add(&search->layout.stray_rows, input->line, cells->row);
    }
    cells->separator = separator;
    cells->quoting = quoting;
    cells_split(cells, buffer_slice(&search->layout.header));
}

/* Whether the first line, which has been split, is the header or the first row. */
static bool begins_table(struct search *search)
{
    struct cells *cells = &search->cells;
    const size_t column = column_number(*search->columns) - 1;
    if (count_wanted(search) > 0) {
        keep_header(search, search->first);
        return true;
    }
    if (search->by_name)
        return find_commented_header(search);
    if (column >= cells_count(cells))
        return false;
    if (is_data(cells, column)) {
        search->layout.width = cells_count(cells);
        search->layout.padded = cells->separator == ' ';
        return true;
    }
    if (column >= cells_filled(cells) || is_hashed(search->input, search->first))
        return false;
    keep_header(search, search->first);
    look_below_header(search, column);
    return true;
}

/* Where every line in reach starts with #, they may be the rows of tasks with such names. */
static bool begins_with_hash(struct search *search)
{
    struct cells *cells = &search->cells;
    struct input *input = search->input;
    const uint64_t reach = input_received(input);
    struct slice line;
    while (
        input_offset(input) < reach && peek(input, 0, &search->first) &&
        (is_hashed(input, search->first) || slice_trim(text_of(input, search->first)).len == 0)) {
        if (split_first(cells, text_of(input, search->first)) && cells->starts.len > 2 &&
            (count_wanted(search) > 0 || is_number(cells, column_number(*search->columns) - 1)) &&
            begins_table(search))
            return true;
        input_line(input, &line);
    }
    /* What is left is a line that is too long, which this reports. */
    if (!peek(input, 0, &search->first))
        input_line(input, &line);
    return false;
}

static bool find_table(struct search *search)
{
    struct input *input = search->input;
    const struct cells *cells = &search->cells;
    if (!sniff_lines(input))
        return false;
    while (search->layout.titles.count <= MOST_TITLES && input_need(input, 1)) {
        if (!peek_plain(input, 0, &search->first, &search->follows_comment)) {
            if (begins_with_hash(search))
                return true;
            continue;
        }
        const bool whole = choose_separator(search), is_empty = whole && cells_filled(cells) == 0;
        if (whole && !is_empty && begins_table(search))
            return true;
        const struct slice title = text_of(input, search->first);
        read_through(input, search->first);
        if (!is_empty)
            tally_add(&search->layout.titles, input->line, title);
    }
    if (search->layout.titles.count == 0)
        return false;
    char lacks[100];
    snprintf(lacks, sizeof lacks, "no column \"%.60s\"", *search->columns);
    search->layout.titles.count = 0;
    return sniff_refuse(
        input, search->layout.titles.first_line, lacks,
        "give a table that has it, with commas, semicolons, tabs or blanks between cells");
}

struct table_layout header_read(struct input *input, const char *const *columns, size_t count)
{
    struct search search = {.input = input, .columns = columns, .count = count};
    for (size_t i = 0; i < count; i++)
        search.by_name |= column_number(columns[i]) == 0;
    if (find_table(&search)) {
        search.layout.separator = search.cells.separator;
        search.layout.quoting = search.cells.quoting;
        search.layout.first = search.cells.row;
    }
    free(search.cells.starts.at);
    return search.layout;
}
