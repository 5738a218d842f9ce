/* Thinning a curve by columns. */
#include "bin/plot/curve.h"

#include "bin/plot/grid.h"

/* The indexes of a column's least and greatest point, from 1. */
struct column {
    uint32_t least, greatest;
};

void curve_thin(struct curve *curve, size_t columns)
{
    struct point *points = curve->points.at;
    const size_t len = curve->points.len;
    if (len <= 2 * columns + 2)
        return;
    size_t first = 0, last = 0;
    for (size_t i = 1; i < len; i++) {
        first = points[i].x < points[first].x ? i : first;
        last = points[i].x >= points[last].x ? i : last;
    }
    const struct grid grid = grid_over((struct range){points[first].x, points[last].x}, columns);
    struct column *of_x = allocate(columns, sizeof *of_x);
    for (uint32_t i = 0; i < len; i++) {
        struct column *column = &of_x[grid_column(&grid, points[i].x)];
        if (column->least == 0 || points[i].y < points[column->least - 1].y)
            column->least = i + 1;
        if (column->greatest == 0 || points[i].y > points[column->greatest - 1].y)
            column->greatest = i + 1;
    }
    curve->points.len = 0;
    for (size_t i = 0; i < len; i++) {
        const struct column *column = &of_x[grid_column(&grid, points[i].x)];
        if (i + 1 == column->least || i + 1 == column->greatest || i == first || i == last)
            points[curve->points.len++] = points[i];
    }
    free(of_x);
}

static int compare_points(const void *left, const void *right)
{
    const struct point *a = left, *b = right;
    return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

void curve_sort(struct curve *curve)
{
    if (curve->points.len > 1)
        qsort(curve->points.at, curve->points.len, sizeof *curve->points.at, compare_points);
}

void curve_trim(struct curve *curve)
{
    TRIM(curve->points);
}
