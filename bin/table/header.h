/* Choosing a table's layout from its first lines. */
#ifndef TABLE_HEADER_H
#define TABLE_HEADER_H

#include "common/input.h"
#include "common/memory.h"

struct table_layout {
    char separator; /* as in struct cells */
    bool quoting;
    bool padded; /* the header has spaces around its names */
    size_t width;
    struct buffer header;            /* for the caller to free; empty if there is none */
    struct slice first;              /* the header or else the first row, until more is read */
    struct tally titles, stray_rows; /* the lines that were passed over */
};

/* The column's number from 1, or 0 if it is given by name. */
size_t column_number(const char *column);

/*
 * Reads up to the first row. The header is the first line that has one of the `count` columns, each
 * a name or a number. If all are numbers, and the first of them holds a number, there is no header.
 * The width is 0 if there is no table, which is an error unless the input is empty.
 */
struct table_layout header_read(struct input *input, const char *const *columns, size_t count);

#endif
