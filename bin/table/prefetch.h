/*
 * Where the groups do not fit the processor's cache, each row waits for its group to come from
 * memory. Asking for those of many rows at once lets the waits overlap. That is only a hint to the
 * processor, so the rows are split roughly, with no regard for quotes or padding.
 */
#ifndef TABLE_PREFETCH_H
#define TABLE_PREFETCH_H

#include "bin/table/reader.h"
#include "common/map.h"

enum { PREFETCH_ROWS = 32, PREFETCH_LEAST_GROUPS = 16384 };

void prefetch_rows(const struct table_reader *table, size_t column, const struct map *groups);

/* Call it at every row. The map's names are the cells of that column. */
static inline void prefetch_groups(const struct table_reader *table, size_t column,
                                   const struct map *groups)
{
    if (groups->count >= PREFETCH_LEAST_GROUPS && table->input->line % PREFETCH_ROWS == 0)
        prefetch_rows(table, column, groups);
}

#endif
