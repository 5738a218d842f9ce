/* Splitting a line of a table into its cells. */
#include "bin/table/cells.h"

#include "common/number.h"
#include "common/scan.h"

/* The end of the word in quotes that starts there, or NULL if it is no such word. */
static const char *quoted_word_end(const char *at, const char *end)
{
    if (*at != '"')
        return NULL;
    for (at++; (at = memchr(at, '"', (size_t)(end - at))) != NULL; at++)
        if (++at == end || *at != '"')
            return at == end || is_space(*at) ? at : NULL;
    return NULL;
}

bool has_separator(struct slice row)
{
    for (const char *at = row.at, *end = slice_end(row); at < end; at++) {
        const char *after = at == row.at || is_space(at[-1]) ? quoted_word_end(at, end) : NULL;
        if (after)
            at = after - 1;
        else if (*at == '\t' || *at == ',' || *at == ';')
            return true;
    }
    return false;
}

static bool is_between_digits(struct slice text, size_t i)
{
    return i > 0 && i + 1 < text.len && is_digit(text.at[i - 1]) && is_digit(text.at[i + 1]);
}

bool has_decimal_commas(struct slice text)
{
    for (size_t i = 0; i < text.len; i++)
        if (text.at[i] == ',' && !is_between_digits(text, i))
            return false;
    return memchr(text.at, ',', text.len) != NULL;
}

/* Each cell but the last keeps all but one of the blanks after it, as if the table were padded. */
static size_t split_at_blanks(struct cells *cells, struct slice row)
{
    const char *at = row.at, *end = slice_end(row);
    cells->row = row;
    cells->starts.len = 0;
    do {
        const char *after = at < end ? quoted_word_end(at, end) : NULL;
        cells->starts.at[cells->starts.len++] = (uint32_t)(at - row.at);
        for (at = after ? after : at; at < end && !is_space(*at);)
            at++;
        while (at < end && is_space(*at))
            at++;
    } while (at < end);
    cells->starts.at[cells->starts.len++] = (uint32_t)row.len + 1;
    return cells_count(cells);
}

/* In cyclictest -v, a long number touches the colon that ends the one before. */
static struct slice part_after_colons(struct cells *cells, struct slice row)
{
    cells->parted.len = 0;
    for (size_t i = 0; i < row.len; i++) {
        buffer_add_byte(&cells->parted, row.at[i]);
        if (row.at[i] == ':' && is_between_digits(row, i))
            buffer_add_byte(&cells->parted, ' ');
    }
    return buffer_slice(&cells->parted);
}

/* An editor may have taken the last tab off. */
static struct slice drop_commas(struct cells *cells, struct slice row)
{
    cells->parted.len = 0;
    for (size_t i = 0; i < row.len; i++)
        if (row.at[i] != ',' || (i + 1 < row.len && row.at[i + 1] != '\t'))
            buffer_add_byte(&cells->parted, row.at[i]);
    return buffer_slice(&cells->parted);
}

static void split_to_width(struct cells *cells, struct slice row)
{
    const size_t width = cells->form.width, words = split_at_blanks(cells, row);
    if (words < width && cells->form.has_colons &&
        split_at_blanks(cells, part_after_colons(cells, row)) != width)
        split_at_blanks(cells, row);
    if (words > width && cells->form.ends_in_text) {
        cells->starts.at[width] = (uint32_t)row.len + 1;
        cells->starts.len = width + 1;
    }
}

void cells_free(struct cells *cells)
{
    free(cells->starts.at);
    free(cells->parted.at);
}

bool cells_split(struct cells *cells, struct slice row)
{
    cells->row = row = cells->form.follows_comma ? drop_commas(cells, row) : row;
    bool quoted = false, may_open = cells->form.quoting;
    *RESERVE(cells->starts, row.len + SCAN_SPAN + 2) = 0;
    cells->starts.len = 1;
    if (cells->form.separator == ' ') {
        split_to_width(cells, slice_trim(row));
        return true;
    }
    for (uint32_t i = 0; i < row.len; i++) {
        if (!quoted && row.at[i] == cells->form.separator) {
            cells->starts.at[cells->starts.len++] = i + 1;
            may_open = cells->form.quoting;
        } else if (row.at[i] == '"') {
            /* A quote in the middle of a bare cell is text; a doubled one closes and opens. */
            quoted = !quoted && may_open;
        } else if (!quoted && row.at[i] != ' ') {
            may_open = false;
        }
    }
    cells->starts.at[cells->starts.len++] = (uint32_t)row.len + 1;
    return !quoted;
}

size_t cells_filled(const struct cells *cells)
{
    size_t count = cells->starts.len - 1;
    while (count > 0 && cells_word(cells, count - 1).len == 0)
        count--;
    return count;
}

bool cells_in_quotes(const struct cells *cells, struct slice cell)
{
    return cells->form.quoting && cell.len >= 2 && *cell.at == '"' && cell.at[cell.len - 1] == '"';
}

struct slice cells_word(const struct cells *cells, size_t column)
{
    const struct slice cell = slice_trim(cells_raw(cells, column));
    return cells_in_quotes(cells, cell) ? slice_trim((struct slice){cell.at + 1, cell.len - 2})
                                        : cell;
}

bool cells_is_number(const struct cells *cells, size_t column)
{
    struct decimal value;
    return column < cells_count(cells) && parse_decimal(cells_word(cells, column), &value);
}

bool cells_have_number(const struct cells *cells)
{
    for (size_t i = 0; i < cells_count(cells); i++)
        if (cells_is_number(cells, i))
            return true;
    return false;
}

size_t cells_named(const struct cells *cells, struct slice name, size_t *column)
{
    size_t count = 0;
    for (size_t i = 0; i < cells->starts.len - 1; i++) {
        if (slice_equal_any_case(cells_word(cells, i), slice_trim(name))) {
            *column = i;
            count++;
        }
    }
    return count;
}
