/* Splitting a line of a table into its cells. */
#include "bin/table/cells.h"

#include "common/scan.h"

/* Each cell but the last keeps all but one of the blanks after it, as if the table were padded. */
static void split_at_blanks(struct cells *cells)
{
    const struct slice row = cells->row = slice_trim(cells->row);
    for (uint32_t i = 1; i < row.len; i++)
        if (is_space(row.at[i - 1]) && !is_space(row.at[i]))
            cells->starts.at[cells->starts.len++] = i;
    cells->starts.at[cells->starts.len++] = (uint32_t)row.len + 1;
}

bool cells_split(struct cells *cells, struct slice row)
{
    cells->row = row;
    bool quoted = false, may_open = cells->quoting;
    *RESERVE(cells->starts, row.len + SCAN_SPAN + 2) = 0;
    cells->starts.len = 1;
    if (cells->separator == ' ') {
        split_at_blanks(cells);
        return true;
    }
    for (uint32_t i = 0; i < row.len; i++) {
        if (!quoted && row.at[i] == cells->separator) {
            cells->starts.at[cells->starts.len++] = i + 1;
            may_open = cells->quoting;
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
    return cells->quoting && cell.len >= 2 && *cell.at == '"' && cell.at[cell.len - 1] == '"';
}

struct slice cells_word(const struct cells *cells, size_t column)
{
    const struct slice cell = slice_trim(cells_raw(cells, column));
    return cells_in_quotes(cells, cell) ? slice_trim((struct slice){cell.at + 1, cell.len - 2})
                                        : cell;
}

size_t cells_named(const struct cells *cells, const char *name, size_t *column)
{
    size_t count = 0;
    for (size_t i = 0; i < cells->starts.len - 1; i++) {
        if (slice_equal_any_case(cells_word(cells, i), slice_trim(slice_of(name)))) {
            *column = i;
            count++;
        }
    }
    return count;
}
