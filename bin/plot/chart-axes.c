/* Fitting a chart's axes to the curves that are drawn. */
#include "bin/plot/chart.h"

static void widen(struct range *range, double value)
{
    *range = (struct range){fmin(range->low, value), fmax(range->high, value)};
}

static void measure_curve(struct drawing *drawing, const struct curve *curve, size_t y)
{
    const struct chart *chart = drawing->chart;
    for (size_t i = 0; i < curve->points.len; i++) {
        const struct point *point = &curve->points.at[i];
        const double end = chart->style == CHART_BARS ? point->x_end : point->x;
        const double height = point->y * factor_of(&chart->ys[y], &drawing->y);
        widen(&drawing->x.range, point->x);
        widen(&drawing->x.range, end);
        widen(&drawing->y.range, height);
        if (end > 0)
            drawing->least_x = fmin(drawing->least_x, point->x > 0 ? point->x : end);
        if (height > 0)
            drawing->least_y = fmin(drawing->least_y, height);
    }
}

/* Whether the bins go 1, 2, 5, 10 and so on, and so are about even on a logarithmic axis. */
static bool has_growing_bins(const struct drawing *drawing)
{
    struct range widths = {INFINITY, 0};
    for (size_t number = 0; number < drawing->curves; number++) {
        const struct curve *curve = curve_of(drawing->chart, number);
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
                             : chart->style == CHART_TAIL && range->high > 100 * drawing->least_x);
    drawing->zero_at = drawing->x.is_log && range->low == 0 ? drawing->least_x / 2 : 0;
    /* A point on the edge would be half hidden. */
    const double margin = drawing->x.is_log ? 0 : (range->high - range->low) / 100;
    range->low = drawing->x.is_log ? fmax(range->low, drawing->zero_at / ZERO_WIDTH) : range->low;
    range->high *= drawing->x.is_log ? exp(log(range->high / range->low) / 50) : 1;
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
    } else if (drawing->chart->style == CHART_POINTS && range->low >= 0 &&
               range->high > 100 * drawing->least_y) {
        drawing->y.is_log = true;
        *range = (struct range){drawing->least_y / 1.5, range->high * 1.5};
    } else {
        widen(range, 0);
        const double margin = range->high > range->low ? (range->high - range->low) / 25 : 1;
        *range = (struct range){range->low < 0 ? range->low - margin : 0, range->high + margin};
    }
}

void drawing_fit_axes(struct drawing *drawing)
{
    const struct chart *chart = drawing->chart;
    const struct chart_column *values = has_values_on_x(chart) ? &chart->x : chart->ys;
    const struct range none = {INFINITY, -INFINITY};
    drawing->x = (struct axis){'x', buffer_slice(&chart->x.label), none,
                               .is_time = chart->x.measure.nsec > 0};
    drawing->y = (struct axis){'y',
                               buffer_slice(&chart->y_label),
                               none,
                               chart->ys[0].measure.nsec > 0,
                               has_values_on_x(chart),
                               drawing->has_panels};
    for (size_t y = 1; y < chart->y_count; y++)
        drawing->y.is_time &= chart->ys[y].measure.nsec > 0;
    drawing->least_x = drawing->least_y = INFINITY;
    for (size_t i = 0; i < drawing->curves; i++)
        measure_curve(drawing, curve_of(chart, i), i % chart->y_count);
    drawing->limit =
        edge_place(chart->limit, (struct measure){values->measure.nsec, false}, INFINITY);
    if (isfinite(drawing->limit) && has_values_on_x(chart))
        widen(&drawing->x.range, drawing->limit);
    drawing->limit *= factor_of(values, has_values_on_x(chart) ? &drawing->x : &drawing->y);
    if (isfinite(drawing->limit) && !has_values_on_x(chart)) {
        widen(&drawing->y.range, drawing->limit);
        drawing->least_y =
            drawing->limit > 0 ? fmin(drawing->least_y, drawing->limit) : drawing->least_y;
    }
    choose_x_range(drawing);
    choose_y_range(drawing);
}
