/* Splitting a line of a table into its cells. */
#ifndef TABLE_CELLS_H
#define TABLE_CELLS_H

#include "common/memory.h"

/* Set the first two, and leave the rest zero. */
struct cells {
    char separator; /* a space stands for any run of blanks */
    bool quoting;   /* cells may be in quotes */
    struct slice row;
    ARRAY(uint32_t) starts; /* of the row's cells, and of one more after the last */
};

/* False if a quote is not closed. */
bool cells_split(struct cells *cells, struct slice row);

static inline size_t cells_count(const struct cells *cells)
{
    return cells->starts.len - 1;
}

/* The same, less the empty ones at the row's end. */
size_t cells_filled(const struct cells *cells);

static inline struct slice cells_raw(const struct cells *cells, size_t column)
{
    const uint32_t *start = cells->starts.at + column;
    return (struct slice){cells->row.at + start[0], start[1] - start[0] - 1};
}

bool cells_in_quotes(const struct cells *cells, struct slice cell);
/* A number or a keyword, without the spaces and quotes around it. */
struct slice cells_word(const struct cells *cells, size_t column);
/* How many cells are that name, in any letter case. Sets *column to the last. */
size_t cells_named(const struct cells *cells, const char *name, size_t *column);

#endif
