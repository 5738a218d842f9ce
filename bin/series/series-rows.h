/* Writing series as a table: running totals, or how many CPUs were busy. */
#ifndef SERIES_SERIES_ROWS_H
#define SERIES_SERIES_ROWS_H

#include "common/table-writer.h"

struct series_view {
    struct table_writer table;
    int64_t interval;
    bool rate, grouped;
};

/* `groups` points to each struct series, in the order of the rows. */
void series_print(const struct series_view *view, void *const *groups, size_t count);
/* How many rows that would write. */
uint64_t series_count_rows(const struct series_view *view, void *const *groups, size_t count);

#endif
