/* What stands around a table's rows: titles, comments, the header and a histogram's notes. */
#include "bin/table/layout.h"
#include "common/number.h"
#include "common/sniff.h"

#include <stdio.h>

/* Reading a histogram's title, its footer and its counts of values left out. */

/* Whether the text starts with those words, in any letter case. */
static bool begins(struct slice text, const char *words)
{
    const size_t len = strlen(words);
    return (text.len == len || (text.len > len && strchr(" \t,;", text.at[len]))) &&
           slice_equal_any_case((struct slice){text.at, len}, slice_of(words));
}

static bool is_title(struct slice text)
{
    const struct slice last = SLICE("histogram");
    return slice_equal_any_case(text, SLICE("# Histogram")) ||
           (text.len > last.len && begins(text, "# RTLA") &&
            slice_equal_any_case(slice_between(slice_end(text) - last.len, slice_end(text)), last));
}

static bool has_count(struct slice text)
{
    for (size_t i = 0; i < text.len; i++)
        if (is_digit(text.at[i]) && text.at[i] != '0')
            return true;
    return false;
}

void histogram_notes_read(struct histogram_notes *notes, struct slice text, uint64_t line,
                          bool is_below_row)
{
    text = slice_trim(text);
    if (is_title(text)) {
        notes->is_histogram |= !is_below_row;
        notes->is_osnoise |= begins(text, "# RTLA osnoise");
        notes->in_footer = notes->has_read_maxima = false;
    }
    if ((begins(text, "over:") || begins(text, "# Histogram Overflows:")) && has_count(text))
        tally_add(&notes->overflows, line, text);
    notes->in_footer |= notes->is_histogram && (begins(text, "over:") || begins(text, "count:"));
}

/* The row that comes later is of all CPUs together, and has other columns. */
void histogram_notes_read_maximum(struct histogram_notes *notes, const struct cells *cells,
                                  size_t column)
{
    if (notes->has_read_maxima || !begins(slice_trim(cells->row), "max:"))
        return;
    notes->has_read_maxima = true;
    const char *at = column < cells_count(cells) ? cells_word(cells, column).at : "";
    uint64_t maximum = 0;
    if (take_number(&at, &maximum) && maximum > notes->maximum)
        notes->maximum = maximum;
}

/* Telling titles, comments, the header and the first row apart. */

enum { MOST_TITLES = 1000, LONGEST_NAMES = 800 };

struct search {
    struct input *input;
    struct cells *cells; /* of the line that was split last */
    struct wanted wanted;
    bool by_name;
    size_t column;       /* of the values, unless by_name */
    struct peeked first; /* the next line that is neither empty nor a comment */
    struct table_layout layout;
    /* The widest line with no number: the header, if the columns were mistyped. */
    struct buffer names;
    size_t names_width;
    uint64_t names_line;
};

/* Reads up to that line, and it too. */
static void read_through(struct search *search, struct peeked line)
{
    for (struct slice text; search->input->at < line.rest.at && input_line(search->input, &text);)
        histogram_notes_read(&search->layout.histogram, text, search->input->line, false);
}

/* As in 900us. */
static bool is_time(struct slice word)
{
    struct decimal value;
    if (!slice_ends(word, SLICE("s")))
        return false;
    word.len -= word.len > 1 && strchr("num", slice_end(word)[-2]) ? 2 : 1;
    return parse_decimal(slice_trim(word), &value);
}

/* A value in the column makes the row data, even a bad one; so does none, beside a number. */
static bool is_data(const struct cells *cells, size_t column)
{
    static const struct slice bad[] = {SLICE_INIT("nan"), SLICE_INIT("inf"),
                                       SLICE_INIT("infinity")};
    struct slice word = column < cells_count(cells) ? cells_word(cells, column) : SLICE("");
    if (word.len == 0)
        return cells_have_number(cells);
    word = slice_between(word.at + (*word.at == '-' || *word.at == '+'), slice_end(word));
    for (size_t i = 0; i < COUNT(bad); i++)
        if (slice_equal_any_case(word, bad[i]))
            return true;
    return cells_is_number(cells, column) || is_time(word) ||
           (is_digit(*word.at) && has_decimal_commas(word));
}

/* Sets the layout from the row that was split last. */
static void keep_width(struct search *search, size_t width)
{
    search->layout.width = width;
    search->layout.padded = search->cells->form.separator == ' ';
}

/* Rows such as "a 1,5" have two readings. */
static void note_decimal_commas(struct search *search)
{
    struct input *input = search->input;
    struct peeked line = search->first;
    bool may_be = search->cells->form.separator == ',';
    for (size_t i = 0; may_be && i < FIRST_LINES && (i == 0 || peek_plain(&line)); i++) {
        const struct slice row = slice_trim(line.text);
        may_be = memchr(row.at, ' ', row.len) && has_decimal_commas(row);
    }
    if (may_be && *search->first.text.at != '#')
        report_note((struct place){input->name, 0},
                    "commas were read as separators, but in \"%.*s\" they may be decimal commas; "
                    "if so, pipe it through tr , .",
                    SHOWN(search->cells->row));
}

/* The row that was split last is the header, and stands in that line. */
static void keep_header(struct search *search, struct peeked line)
{
    struct cells *cells = search->cells;
    buffer_set(&search->layout.header, cells->row);
    read_through(search, line);
    cells_split(cells, buffer_slice(&search->layout.header));
    keep_width(search, cells_filled(cells));
    for (size_t i = 0; i < search->layout.width; i++)
        search->layout.padded |= slice_trim(cells_raw(cells, i)).len < cells_raw(cells, i).len;
}

/* Any text can be parted at blanks, so there a word that merely starts with a digit is no name. */
static bool has_only_names(const struct cells *cells)
{
    for (size_t i = 0; cells->form.separator == ' ' && i < cells_count(cells); i++)
        if (is_digit(*cells_raw(cells, i).at))
            return false;
    return !cells_have_number(cells);
}

static void note_names(struct search *search)
{
    if (cells_filled(search->cells) <= search->names_width || !has_only_names(search->cells))
        return;
    buffer_set(&search->names, search->cells->row);
    search->names_width = cells_filled(search->cells);
}

/* Of the comments as wide as the first row, the header is the last that names the most columns. */
static bool find_commented_header(struct search *search)
{
    struct cells *cells = search->cells;
    const size_t count = cells_count(cells), filled = cells_filled(cells);
    const struct form form = cells->form;
    struct slice header = {0};
    struct peeked header_line = {0};
    size_t most = 1;
    cells->form.ends_in_text = false;
    for (struct peeked line = {.rest = search->first.above}; peek_next(&line);) {
        const struct slice whole = line.text;
        /* Between other separators than blanks, the # may belong to the first column's name. */
        const struct slice readings[] = {
            form.separator == ' ' ? SLICE("") : whole,
            slice_trim((struct slice){whole.at + 1, whole.len - (whole.len > 0)})};
        for (size_t i = 0; i < COUNT(readings) && *line.text.at == '#'; i++) {
            if (readings[i].len == 0 || !cells_split(cells, readings[i]) ||
                cells_filled(cells) < filled || cells_filled(cells) > count)
                continue;
            note_names(search);
            if (wanted_names(search->wanted, cells) >= most) {
                most = wanted_names(search->wanted, cells);
                header = readings[i];
                header_line = line;
            }
        }
    }
    cells->form = form;
    if (header.at && cells_split(cells, header))
        keep_header(search, header_line);
    return header.at != NULL;
}

/* With columns given by number any text will do for a header, unless wider text follows it. */
static bool is_above_header(struct search *search)
{
    const size_t width = cells_filled(search->cells);
    struct cells below = {0};
    struct peeked line = search->first;
    size_t filled = 0;
    bool is_row = search->cells->form.separator == ' ';
    for (size_t i = 0; i < FIRST_LINES && !is_row && filled <= 1 && peek_plain(&line); i++) {
        filled = form_choose(&below, &line, search->wanted) ? cells_filled(&below) : 1;
        is_row = is_data(&below, search->column);
    }
    cells_free(&below);
    return !is_row && filled > width;
}

/* Whether the first line, which has been split, is the header or the first row. */
static bool begins_table(struct search *search)
{
    struct cells *cells = search->cells;
    if (wanted_names(search->wanted, cells) == 0) {
        note_names(search);
        if (search->by_name)
            return find_commented_header(search);
        if (search->column < cells_count(cells) && is_data(cells, search->column)) {
            keep_width(search, cells_count(cells));
            note_decimal_commas(search);
            return true;
        }
        if (search->column >= cells_filled(cells) || (*search->first.text.at == '#') ||
            is_above_header(search))
            return false;
    }
    keep_header(search, search->first);
    return true;
}

/* Where every line in reach starts with #, they may be the rows of tasks with such names. */
static bool begins_with_hash(struct search *search)
{
    struct cells *cells = search->cells;
    /* If no line is in reach, the next is too long, which this reports. */
    if (search->first.rest.len == 0)
        input_line(search->input, &(struct slice){0});
    while (peek_next(&search->first)) {
        if (form_split(cells, search->first.text) && cells_count(cells) > 1 &&
            (wanted_names(search->wanted, cells) > 0 || cells_is_number(cells, search->column)) &&
            begins_table(search))
            return true;
        read_through(search, search->first);
    }
    return false;
}

bool header_lacks(struct input *input, uint64_t line, struct wanted wanted, struct slice names)
{
    const int len = (int)(names.len < LONGEST_NAMES ? names.len : LONGEST_NAMES);
    if (wanted.remedy)
        return input_fail(input, line, "the table has the columns \"%.*s\"; %s", len, names.at,
                          wanted.remedy);
    return input_fail(input, line, "no column \"%.60s\" in \"%.*s\"; check its spelling",
                      *wanted.columns, len, names.at);
}

static void refuse(struct search *search)
{
    struct input *input = search->input;
    char lacks[100];
    snprintf(lacks, sizeof lacks, "no column \"%.60s\"", *search->wanted.columns);
    if (search->names_width > 1 && !memchr(input->head, '\0', input->head_len) && sniff_kin(input))
        header_lacks(input, search->names_line, search->wanted, buffer_slice(&search->names));
    else if (search->wanted.remedy)
        sniff_refuse(input, search->layout.titles.first_line, "no header that is known",
                     search->wanted.remedy);
    else
        sniff_refuse(input, search->layout.titles.first_line, lacks,
                     "give a table that has it, with commas, semicolons, tabs or blanks between "
                     "cells");
    search->layout.titles.count = 0;
}

/* A live input should not have to give more lines than the header, if that is plain to see. */
static bool find_first(struct search *search)
{
    search->first = peek_ahead(search->input, 1);
    if (!peek_plain(&search->first))
        return false;
    if (form_split(search->cells, search->first.text) &&
        wanted_names(search->wanted, search->cells) > 0)
        return true;
    search->first = peek_ahead(search->input, 2 * FIRST_LINES + 1);
    return peek_plain(&search->first);
}

static void find_table(struct search *search)
{
    struct input *input = search->input;
    while (search->layout.titles.count <= MOST_TITLES && input_need(input, 1)) {
        if (!find_first(search)) {
            if (begins_with_hash(search))
                return;
            continue;
        }
        const size_t names_width = search->names_width;
        const bool fits = form_choose(search->cells, &search->first, search->wanted);
        const bool is_empty = fits && cells_filled(search->cells) == 0;
        if (fits && !is_empty && begins_table(search))
            return;
        search->layout.titles_with_value += !fits && cells_is_number(search->cells, search->column);
        const struct slice title = search->first.text;
        read_through(search, search->first);
        if (!is_empty)
            tally_add(&search->layout.titles, input->line, title);
        if (search->names_width > names_width)
            search->names_line = input->line;
    }
    if (search->layout.titles.count > 0)
        refuse(search);
}

struct table_layout header_read(struct input *input, struct wanted wanted, struct cells *cells)
{
    struct search search = {.input = input,
                            .cells = cells,
                            .wanted = wanted,
                            .column = column_number(*wanted.columns) - 1};
    for (size_t i = 0; i < wanted.count; i++)
        search.by_name |= column_number(wanted.columns[i]) == 0;
    if (sniff_lines(input))
        find_table(&search);
    free(search.names.at);
    return search.layout;
}
