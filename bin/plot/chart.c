/* The curves of a chart. */
#include "bin/plot/chart.h"

#include <math.h>

/* Thinning a curve by columns. */

/* The indexes of a column's least and greatest point, from 1. */
struct column {
    uint32_t least, greatest;
};

/* Keeps the two ends, and the least and the greatest point of each of up to that many columns. */
static void curve_thin(struct curve *curve, size_t columns)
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

/* Turning rows into the points of curves, clipped to the range. */

struct item {
    struct point point;
    size_t y;
};

static void take_point(void *context, struct candidate *candidate, const void *waiting)
{
    /* More than a picture is wide, so that thinning while the range still grows loses nothing. */
    const size_t columns = 2048;
    const struct item *item = waiting;
    struct curve *curve = &((struct chart_group *)candidate)->curves[item->y];
    (void)context;
    if (curve->points.len >= 6 * columns)
        curve_thin(curve, columns);
    APPEND(curve->points) = item->point;
}

/* Adds the row to the mean of each column that its interval touches. */
static void take_into_stack(void *context, struct candidate *candidate, const void *waiting)
{
    const struct chart *chart = context;
    const struct point row = ((const struct item *)waiting)->point;
    const struct curve *curve =
        (candidate->is_drawn ? (struct chart_group *)candidate : chart->groups[MOST_DRAWN])->curves;
    struct point *column = curve->points.at;
    const double place = fmax((row.x - column->x) / (column->x_end - column->x), 0),
                 end = row.x + chart->interval;
    for (size_t i = (size_t)fmin(place, (double)curve->points.len);
         i < curve->points.len && column[i].x < end; i++)
        column[i].y += row.y * fmax(fmin(end, column[i].x_end) - fmax(row.x, column[i].x), 0) /
                       (column[i].x_end - column[i].x);
}

void chart_start(struct chart *chart, struct input *input)
{
    const bool is_stack = chart->style == CHART_STACK;
    chart->range = picture_range(chart->picture, chart->x.measure);
    chart->times = (struct range){INFINITY, -INFINITY};
    chart->interval = INFINITY;
    chart->shortlist =
        (struct shortlist){sizeof(struct chart_group) + chart->y_count * sizeof(struct curve),
                           sizeof(struct item),
                           chart,
                           is_stack ? take_into_stack : take_point,
                           is_stack,
                           .spool.owner = input};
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
    shortlist_put(
        &chart->shortlist, &group->candidate,
        &(struct item){
            chart->style == CHART_TAIL ? (struct point){log(point.y), point.x, 0} : point, y});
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

/* A row that starts before the range may reach into it, but the interval is not known yet. */
static void add_to_stack(struct chart *chart, struct chart_group *group, struct point row)
{
    struct curve *curve = group->curves;
    if (curve->has_last && row.x > curve->last.x)
        chart->interval = fmin(chart->interval, row.x - curve->last.x);
    if (row.x < chart->range.high && row.x + chart->interval > chart->range.low) {
        chart->times =
            (struct range){fmin(chart->times.low, row.x), fmax(chart->times.high, row.x)};
        keep(chart, group, 0, row);
    }
}

void chart_add(struct chart *chart, struct slice key, size_t y, struct point point)
{
    /* A fraction has six digits, so one that is printed as 1 leaves at most this. */
    const double least_tail = 5e-7;
    struct chart_group *group = (struct chart_group *)shortlist_enter(&chart->shortlist, key);
    struct curve *curve = &group->curves[y];
    const struct point row = point;
    if (chart->style == CHART_BARS || chart->style == CHART_STACK) {
        (chart->style == CHART_BARS ? add_bar : add_to_stack)(chart, group, point);
        curve->last = row;
        curve->has_last = true;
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

/* The final form. */

/* Each group gets the same columns, each of whole intervals, and a last point at their end. */
static void make_columns(struct chart *chart)
{
    enum { MOST_COLUMNS = 900 };
    chart->interval = isfinite(chart->interval) ? chart->interval : 1;
    const double before =
        floor((fmin(chart->range.low, chart->times.high) - chart->times.low) / chart->interval);
    const double low = chart->times.low + fmax(before, 0) * chart->interval,
                 intervals = floor((chart->times.high - low) / chart->interval + 1.5);
    const double each = floor((intervals - 1) / MOST_COLUMNS) + 1;
    for (size_t group = 0; group < chart->count; group++)
        for (int i = 0; i <= MOST_COLUMNS && i * each < intervals; i++)
            APPEND(chart->groups[group]->curves->points) =
                (struct point){low + i * each * chart->interval, 0,
                               low + fmin((i + 1) * each, intervals) * chart->interval};
}

static void pile_up(struct chart *chart)
{
    for (size_t group = 0; group < chart->count; group++) {
        struct curve *curve = chart->groups[group]->curves;
        for (size_t i = 0; group > 0 && i < curve->points.len; i++)
            curve->points.at[i].y += chart->groups[group - 1]->curves->points.at[i].y;
        const struct point last =
            curve->points.len > 0 ? curve->points.at[curve->points.len - 1] : (struct point){0};
        APPEND(curve->points) = (struct point){last.x_end, last.y, last.x_end};
    }
}

/* Thins the curve so that all of them make a small script, and stands a tail upright. */
static void finish_curve(const struct chart *chart, struct curve *curve)
{
    enum { MOST_COLUMNS = 1600, ALL_COLUMNS = 16000 };
    const size_t share = ALL_COLUMNS / (chart->count * chart->y_count);
    curve_thin(curve, share < MOST_COLUMNS ? share : MOST_COLUMNS);
    for (size_t i = 0; chart->style == CHART_TAIL && i < curve->points.len; i++)
        curve->points.at[i] = (struct point){curve->points.at[i].y, exp(curve->points.at[i].x), 0};
    if (curve->points.len > 1)
        qsort(curve->points.at, curve->points.len, sizeof *curve->points.at, compare_points);
}

static int by_key(const void *left, const void *right)
{
    return slice_compare((*(struct candidate *const *)left)->key,
                         (*(struct candidate *const *)right)->key);
}

static struct slice without_tid(struct slice key)
{
    while (key.len > 0 && key.at[--key.len] != ':')
        continue;
    return key;
}

/* A thread's tid is shown only if another has its name. */
static struct slice name_of(const struct chart *chart, struct candidate *const *drawn, size_t index)
{
    const struct slice key = drawn[index]->key;
    for (size_t i = 0; i < chart->count; i++)
        if (!chart->is_by_thread ||
            (i != index && slice_equal(without_tid(drawn[i]->key), without_tid(key))))
            return key;
    return without_tid(key);
}

size_t chart_finish(struct chart *chart)
{
    struct candidate *drawn[MOST_DRAWN];
    const size_t all = shortlist_choose(&chart->shortlist, drawn);
    chart->count = all < MOST_DRAWN ? all : MOST_DRAWN;
    qsort(drawn, chart->count, sizeof(struct candidate *), by_key);
    for (size_t i = 0; i < chart->count; i++)
        (chart->groups[i] = (struct chart_group *)drawn[i])->name = name_of(chart, drawn, i);
    if (chart->style == CHART_STACK && all > MOST_DRAWN)
        (chart->groups[chart->count++] = allocate(1, chart->shortlist.candidate_size))->name =
            SLICE("others");
    if (chart->style == CHART_STACK)
        make_columns(chart);
    shortlist_replay(&chart->shortlist);
    if (chart->style == CHART_STACK)
        pile_up(chart);
    for (size_t i = 0; chart->style != CHART_STACK && i < chart->count * chart->y_count; i++)
        finish_curve(chart, &chart->groups[i / chart->y_count]->curves[i % chart->y_count]);
    return all;
}
