/* Choosing the range and the scale of each axis. */
#include "bin/plot/chart-axes.h"

static void widen(struct range *range, double value)
{
    *range = (struct range){fmin(range->low, value), fmax(range->high, value)};
}

/* Thins the curves so that all of them make a small script, and stands a tail upright. */
static void finish_curve(const struct drawing *drawing, struct curve *curve)
{
    enum { MOST_COLUMNS = 1600, ALL_COLUMNS = 16000 };
    const size_t share = ALL_COLUMNS / (drawing->count * drawing->chart->y_count);
    curve_thin(curve, share < MOST_COLUMNS ? share : MOST_COLUMNS);
    for (size_t i = 0; drawing->chart->style == CHART_TAIL && i < curve->points.len; i++)
        curve->points.at[i] = (struct point){curve->points.at[i].y, exp(curve->points.at[i].x), 0};
    curve_sort(curve);
}

static void measure_curve(struct drawing *drawing, const struct curve *curve, size_t y)
{
    const struct chart *chart = drawing->chart;
    for (size_t i = 0; i < curve->points.len; i++) {
        const struct point *point = &curve->points.at[i];
        const double end = chart->style == CHART_BARS ? point->x_end : point->x;
        widen(&drawing->x.range, point->x);
        widen(&drawing->x.range, end);
        widen(&drawing->y.range, point->y * factor_of(&chart->ys[y], &drawing->y));
        if (end > 0)
            drawing->zero_at = fmin(drawing->zero_at, (point->x > 0 ? point->x : end) / 2);
    }
}

/* Whether the bins go 1, 2, 5, 10 and so on, and so are about even on a logarithmic axis. */
static bool has_growing_bins(const struct drawing *drawing)
{
    struct range widths = {INFINITY, 0};
    for (size_t group = 0; group < drawing->count; group++) {
        const struct curve *curve = curve_of(drawing, group, 0);
        for (size_t i = 0; i < curve->points.len; i++) {
            const struct point *bar = &curve->points.at[i];
            if (bar->x > drawing->chart->range.low && bar->x_end < drawing->chart->range.high)
                widen(&widths, bar->x_end - bar->x);
        }
    }
    return widths.high > 1.5 * widths.low;
}

static void choose_x_range(struct drawing *drawing)
{
    const struct chart *chart = drawing->chart;
    struct range *range = &drawing->x.range;
    drawing->x.is_log = range->low >= 0 && chart->range.low <= range->low &&
                        (chart->style == CHART_BARS
                             ? has_growing_bins(drawing)
                             : chart->style == CHART_TAIL && range->high > 200 * drawing->zero_at);
    drawing->zero_at = drawing->x.is_log && range->low == 0 ? drawing->zero_at : 0;
    /* A point on the edge would be half hidden. */
    const double margin = drawing->x.is_log ? 0 : (range->high - range->low) / 100;
    range->low = drawing->x.is_log ? fmax(range->low, drawing->zero_at) : range->low;
    range->high *= drawing->x.is_log ? power(range->high / range->low, 0.02) : 1;
    range->low = isfinite(chart->range.low) && !drawing->x.is_log ? chart->range.low
                 : range->low >= 0 && range->low < margin         ? 0
                                                                  : range->low - margin;
    range->high = isfinite(chart->range.high) ? chart->range.high : range->high + margin;
    range->low *= factor_of(&chart->x, &drawing->x);
    range->high *= factor_of(&chart->x, &drawing->x);
}

static void choose_y_range(struct drawing *drawing)
{
    struct range *range = &drawing->y.range;
    if (drawing->chart->style == CHART_BARS) {
        *range = (struct range){fmin(range->low, 1) * 0.6, fmax(range->high * 1.5, 10)};
    } else if (drawing->chart->style == CHART_TAIL) {
        *range = (struct range){fmin(range->low / 1.5, 0.1), 1.2};
    } else {
        widen(range, 0);
        const double margin = range->high > range->low ? (range->high - range->low) / 25 : 1;
        *range = (struct range){range->low < 0 ? range->low - margin : 0, range->high + margin};
    }
}

void chart_set_axes(struct drawing *drawing)
{
    const struct chart *chart = drawing->chart;
    struct buffer label = {0};
    drawing->x = (struct axis){'x',
                               buffer_slice(&chart->x.label),
                               {INFINITY, -INFINITY},
                               chart->x.measure.nsec > 0,
                               false};
    drawing->y = (struct axis){'y',
                               SLICE(""),
                               {INFINITY, -INFINITY},
                               true,
                               chart->style == CHART_BARS || chart->style == CHART_TAIL};
    for (size_t y = 0; y < chart->y_count; y++) {
        drawing->y.is_time &= chart->ys[y].measure.nsec > 0;
        buffer_add(&label, y > 0 ? SLICE(", ") : SLICE(""));
        buffer_add(&label, buffer_slice(&chart->ys[y].label));
    }
    drawing->y.label = buffer_slice(&label);
    drawing->zero_at = INFINITY;
    for (size_t i = 0; i < drawing->count * chart->y_count; i++) {
        struct curve *curve = curve_of(drawing, i / chart->y_count, i % chart->y_count);
        finish_curve(drawing, curve);
        measure_curve(drawing, curve, i % chart->y_count);
    }
    choose_x_range(drawing);
    choose_y_range(drawing);
    drawing->x_unit = script_axis(drawing->picture, drawing->x).size;
    drawing->y_unit = script_axis(drawing->picture, drawing->y).size;
    if (drawing->zero_at > 0)
        output_format("set xtics add ('0' %.15g)\n", drawing->zero_at);
    free(label.at);
}
