/* Asking early for the groups of the rows that come next. */
#include "bin/table/reader.h"

/* What every row needs of a group stands first in it, but may lie across two cache lines. */
enum { NEEDED_BYTES = 48 };

/* Returns how many of the rows were at hand, and had the column. */
static size_t hash_cells(const struct table_reader *table, size_t column, const struct map *groups,
                         uint64_t keys[PREFETCH_ROWS])
{
    const char *cell = table->input->at;
    size_t count = 0, rows = 0, index = 0;
    for (const char *at = cell; table->input->end - at >= SCAN_SPAN; at += SCAN_SPAN) {
        uint64_t ends = scan_span(at, table->cells.form.separator, '\n');
        for (; ends != 0; ends &= ends - 1) {
            const char *end = at + __builtin_ctzll(ends);
            if (index == column)
                keys[count++] = map_hash(groups, slice_between(cell, end));
            if (*end == '\n' && ++rows == PREFETCH_ROWS)
                return count;
            index = *end == '\n' ? 0 : index + 1;
            cell = end + 1;
        }
    }
    return count;
}

void prefetch_rows(const struct table_reader *table, size_t column, const struct map *groups)
{
    uint64_t keys[PREFETCH_ROWS];
    const size_t count = hash_cells(table, column, groups, keys);
    for (size_t i = 0; i < count; i++)
        __builtin_prefetch(&groups->slots[map_home(groups, keys[i])]);
    for (size_t i = 0; i < count; i++) {
        const char *group = map_find(groups, keys[i]);
        if (group) {
            __builtin_prefetch(group);
            __builtin_prefetch(group + NEEDED_BYTES - 1);
        }
    }
}
