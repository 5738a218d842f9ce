/* Finding where a table begins, and its header. */
#ifndef TABLE_HEADER_H
#define TABLE_HEADER_H

#include "bin/table/form.h"
#include "bin/table/histogram-marks.h"

struct table_layout {
    bool padded; /* the header has spaces around its names */
    size_t width;
    struct buffer header; /* for the caller to free; empty if there is none */
    struct tally titles;
    uint64_t titles_with_value; /* which may be rows, if there is no header */
    struct histogram_notes histogram;
};

/*
 * Reads up to the first row, and leaves the header or else that row in the cells. The header is the
 * first line that names a wanted column. If all are given by number, and the first of them holds a
 * number, there is no header.
 * The width is 0 if there is no table, which is an error unless the input is empty.
 */
struct table_layout header_read(struct input *input, struct wanted wanted, struct cells *cells);
/* Fails the input for a wanted column that is not among the names. */
bool header_lacks(struct input *input, uint64_t line, struct wanted wanted, struct slice names);

#endif
