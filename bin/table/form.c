/* The rules that tell a table with separators from one with blanks, and give that its width. */
#include "bin/table/layout.h"
#include "common/number.h"

/* Those of the first lines that start with a number, or all if none does. */
struct sample {
    struct peeked rows[FIRST_LINES];
    size_t count;
};

size_t column_number(const char *column)
{
    uint64_t number = 0;
    if (!slice_is_digits(slice_of(column)))
        return 0;
    return take_number(&column, &number) && number < INPUT_LIMIT ? (size_t)number : INPUT_LIMIT + 2;
}

size_t wanted_names(struct wanted wanted, const struct cells *cells)
{
    size_t count = 0;
    for (size_t i = 0, index = 0; i < wanted.count; i++)
        count += column_number(wanted.columns[i]) == 0 &&
                 cells_named(cells, slice_of(wanted.columns[i]), &index) > 0;
    return count;
}

bool form_split(struct cells *cells, struct slice row)
{
    size_t commas = 0, semicolons = 0, tabs = 0, pairs = 0;
    bool quoted = false;
    for (size_t i = 0; i < row.len; i++) {
        quoted ^= row.at[i] == '"';
        commas += !quoted && row.at[i] == ',';
        semicolons += !quoted && row.at[i] == ';';
        tabs += row.at[i] == '\t';
        pairs += row.at[i] == '\t' && i > 0 && row.at[i - 1] == ',';
    }
    /* ROS 2's performance logs have a comma and a tab between cells. */
    cells->form = (struct form){'\t', .follows_comma = true};
    if (tabs > 0 && pairs == tabs && cells_split(cells, row) && !cells_have_number(cells))
        return true;
    /* Between semicolons, each cell may have a decimal comma. */
    const bool by_semicolon = semicolons > 0 && commas <= semicolons + 1;
    /* TSV has no quoting, but a spreadsheet's shows it on every cell of the first line. */
    cells->form = (struct form){
        .separator = (char)(tabs > 0       ? '\t'
                            : by_semicolon ? ';'
                                           : ','),
        .quoting = tabs == 0 || (*row.at == '"' && slice_ends(row, SLICE("\""))),
    };
    return cells_split(cells, row);
}

static size_t split_words(struct cells *cells, struct slice row)
{
    cells->form = (struct form){.separator = ' ', .quoting = true};
    cells_split(cells, row);
    return cells_count(cells);
}

static size_t leading_numbers(const struct cells *cells)
{
    size_t count = 0;
    while (cells_is_number(cells, count))
        count++;
    return count;
}

static bool starts_with_number(struct slice row)
{
    const char *at = slice_trim(row).at;
    at += *at == '-' || *at == '+';
    return is_digit(at[*at == '.']);
}

static struct sample take_sample(struct peeked line)
{
    struct sample all = {0}, numbered = {0};
    do {
        all.rows[all.count++] = line;
        if (starts_with_number(line.text))
            numbered.rows[numbered.count++] = line;
    } while (all.count < FIRST_LINES && peek_plain(&line));
    return numbered.count > 0 ? numbered : all;
}

/* cyclictest -h parts its first two numbers with a space, and the others with tabs. */
static bool is_cyclictest_row(struct cells *cells, struct peeked line, size_t column)
{
    const struct slice row = line.text;
    if (!memchr(line.above.at, '#', line.above.len) || !memchr(row.at, '\t', row.len) ||
        *row.at == '\t' || slice_find(row, SLICE("\t\t")))
        return false;
    form_split(cells, row);
    const size_t count = cells_count(cells), filled = cells_filled(cells);
    /* What seemed a comment may be a row of TSV, for a task whose name starts with #. */
    for (struct peeked above = {.rest = line.above}; peek_next(&above);)
        if (cells_split(cells, above.text) && cells_count(cells) == count &&
            cells_is_number(cells, column))
            return false;
    const size_t words = split_words(cells, line.text);
    return words > filled && leading_numbers(cells) == words;
}

/* Most rows have no other separator; or the first two lines have none, and equally many words. */
static bool is_parted_by_blanks(struct cells *cells, struct peeked first,
                                const struct sample *sample, size_t column)
{
    const bool is_bare = !has_separator(first.text);
    struct peeked second = first;
    size_t bare = 0;
    for (size_t i = 0; i < sample->count; i++)
        bare += !has_separator(sample->rows[i].text);
    return 2 * bare > sample->count ||
           is_cyclictest_row(cells, is_bare ? *sample->rows : first, column) ||
           (is_bare && peek_plain(&second) && !has_separator(second.text) &&
            split_words(cells, first.text) == split_words(cells, second.text));
}

static bool has_colon_at_end(struct cells *cells, struct slice row)
{
    for (size_t i = split_words(cells, row); i-- > 0;)
        if (slice_ends(cells_word(cells, i), SLICE(":")))
            return true;
    return false;
}

/* The form of rows with blanks. `width` is that of their header, or 0 if they must show it. */
static struct form measure_rows(struct cells *cells, const struct sample *sample, size_t width)
{
    size_t words[FIRST_LINES] = {0}, numbers[FIRST_LINES] = {0};
    size_t commonest = 0, most = 0, with_text = 0;
    bool are_alike = true;
    for (size_t i = 0; i < sample->count; i++) {
        words[i] = split_words(cells, sample->rows[i].text);
        numbers[i] = leading_numbers(cells);
        are_alike &= numbers[i] == *numbers && numbers[i] > 0 && numbers[i] < words[i];
        size_t times = 0;
        for (size_t j = 0; j <= i; j++)
            times += words[j] == words[i];
        if (times > most || (times == most && words[i] < commonest)) {
            most = times;
            commonest = words[i];
        }
    }
    if (width == 0)
        width = are_alike && most < sample->count ? *numbers + 1 : commonest;
    size_t whole = 0;
    while (whole < sample->count && words[whole] < width)
        whole++;
    for (size_t i = 0; i < sample->count; i++)
        with_text += numbers[i] + 1 == width && words[i] >= width;
    return (struct form){.separator = ' ',
                         .quoting = true,
                         .width = width,
                         .ends_in_text = 2 * with_text > sample->count,
                         .has_colons = whole < sample->count &&
                                       has_colon_at_end(cells, sample->rows[whole].text)};
}

/* That of the line, if it names a wanted column and the next has no fewer words; else 0. */
static size_t header_width(struct cells *cells, struct peeked line, struct wanted wanted)
{
    const size_t words = split_words(cells, line.text);
    return wanted_names(wanted, cells) > 0 &&
                   (!peek_plain(&line) || split_words(cells, line.text) >= words)
               ? words
               : 0;
}

/* A quoted line break in the first row counts if that is then as wide as the second. */
static void close_quote(struct cells *cells, struct peeked *first)
{
    struct peeked whole = *first;
    const bool is_closed = peek_to_quote(&whole);
    struct peeked second = whole;
    if (!is_closed || !peek_plain(&second) || !form_split(cells, whole.text))
        return;
    const size_t count = cells_count(cells);
    if (count > 1 && cells_split(cells, second.text) && cells_count(cells) == count)
        *first = whole;
}

bool form_choose(struct cells *cells, struct peeked *first, struct wanted wanted)
{
    if (!form_split(cells, first->text))
        close_quote(cells, first);
    if (form_split(cells, first->text) &&
        (cells_filled(cells) == 0 || wanted_names(wanted, cells) > 0))
        return true;
    const struct sample sample = take_sample(*first);
    struct form form = {0};
    if (is_parted_by_blanks(cells, *first, &sample, column_number(*wanted.columns) - 1))
        form = measure_rows(cells, &sample, header_width(cells, *first, wanted));
    /* A single column has no use for blanks, which its name may hold. */
    if (form.width <= 1)
        return form_split(cells, first->text);
    /* Only a row can have more words than the table has columns, not the header. */
    const bool is_too_long =
        split_words(cells, first->text) > form.width && !cells_is_number(cells, 0);
    cells->form = form;
    return cells_split(cells, first->text) && !is_too_long && cells_count(cells) == form.width;
}
