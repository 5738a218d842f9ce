/*
 * The columns into which a range is thinned. Their width is a power of two, and they start at a
 * multiple of it. So each column of a wider range is made of whole columns of a narrower one.
 */
#ifndef PLOT_GRID_H
#define PLOT_GRID_H

#include "bin/plot/picture.h"

#include <math.h>

struct grid {
    double origin, width, per_unit;
    size_t columns;
};

/* It uses from half of the columns to all of them. There must be at least two. */
static inline struct grid grid_over(struct range range, size_t columns)
{
    int exponent = 0;
    frexp(fmax((range.high - range.low) / (double)(columns - 1), 1e-200), &exponent);
    const double width = ldexp(1, exponent);
    const double origin = range.high > range.low ? floor(range.low / width) * width : range.low;
    return (struct grid){origin, width, 1 / width, columns};
}

static inline size_t grid_column(const struct grid *grid, double x)
{
    const size_t column = (size_t)(int32_t)((x - grid->origin) * grid->per_unit);
    return column < grid->columns ? column : grid->columns - 1;
}

/* Moves an ARRAY to memory of just its length. */
#define TRIM(array) \
    do { \
        const size_t size = (array).len * sizeof *(array).at; \
        void *trimmed = size > 0 ? memcpy(allocate(1, size), (array).at, size) : NULL; \
        free((array).at); \
        (array).at = trimmed; \
        (array).capacity = (array).len; \
    } while (0)

#endif
