/* The curves of a chart. */
#include "bin/plot/chart.h"

#include <math.h>

/* Thinning a curve by columns. */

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

/* Turning rows into the points of curves, clipped to the range. */

enum { MOST_POINTS = 800000 };

static size_t shrink(void *context, struct candidate *candidate, size_t most)
{
    const struct chart *chart = context;
    const size_t columns = most / chart->y_count / 2;
    size_t count = 0;
    for (size_t y = 0; y < chart->y_count; y++) {
        struct curve *curve = &((struct chart_group *)candidate)->curves[y];
        if (most == 0)
            curve->points.len = 0;
        if (most < SIZE_MAX) {
            curve_thin(curve, columns > 2 ? columns : 2);
            curve_trim(curve);
        }
        count += curve->points.capacity;
    }
    return count;
}

void chart_start(struct chart *chart)
{
    chart->range = picture_range(chart->picture, chart->x.measure);
    chart->shortlist =
        (struct shortlist){sizeof(struct chart_group) + chart->y_count * sizeof(struct curve),
                           MOST_POINTS, chart, .shrink = shrink};
}

static inline void keep(struct chart *chart, struct chart_group *group, size_t y,
                        struct point point)
{
    const double nsec = chart->ys[y].measure.nsec;
    const double worst = chart->style == CHART_TAIL   ? point.x
                         : chart->style == CHART_BARS ? point.x_end
                                                      : point.y * (nsec > 0 ? nsec : 1);
    if (worst > group->candidate.maximum)
        group->candidate.maximum = worst;
    curve_add(&group->curves[y],
              chart->style == CHART_TAIL ? (struct point){log(point.y), point.x, 0} : point);
    chart->shortlist.items++;
}

/* Adds the point at which the way from the row before to this one crosses the edge, if it does. */
static void cross(struct chart *chart, struct chart_group *group, size_t y, struct point to,
                  double edge)
{
    const struct point from = group->curves[y].last;
    if (from.x >= edge || to.x < edge || (to.x == edge && edge == chart->range.low))
        return;
    const double height = chart->style == CHART_STEPS ? from.y
                          : chart->style == CHART_TAIL
                              ? to.y
                              : from.y + (to.y - from.y) * ((edge - from.x) / (to.x - from.x));
    keep(chart, group, y, (struct point){edge, height, 0});
}

static void add_bar(struct chart *chart, struct chart_group *group, struct point bar)
{
    bar.x = fmax(bar.x, chart->range.low);
    bar.x_end = fmin(bar.x_end, chart->range.high);
    if (bar.x < bar.x_end && bar.y > 0)
        keep(chart, group, 0, bar);
}

void chart_add(struct chart *chart, struct slice key, size_t y, struct point point)
{
    /* A fraction has six digits, so one that is printed as 1 leaves at most this. */
    const double least_tail = 5e-7;
    struct chart_group *group = (struct chart_group *)shortlist_enter(&chart->shortlist, key);
    struct curve *curve = &group->curves[y];
    const struct point row = point;
    if (chart->style == CHART_BARS) {
        add_bar(chart, group, point);
        return;
    }
    if (chart->style == CHART_TAIL)
        point.y =
            curve->has_last && point.x >= curve->last.x ? fmax(1 - curve->last.y, least_tail) : 1;
    if (curve->has_last && chart->style != CHART_POINTS &&
        (curve->last.x < chart->range.low || point.x >= chart->range.high)) {
        cross(chart, group, y, point, chart->range.low);
        cross(chart, group, y, point, chart->range.high);
    }
    if (point.x >= chart->range.low && point.x < chart->range.high)
        keep(chart, group, y, point);
    curve->last = row;
    curve->has_last = true;
}
