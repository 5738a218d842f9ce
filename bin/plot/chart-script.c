/* The data blocks and plot command of a chart. */
#include "bin/plot/chart.h"

#include <math.h>

/* Fitting a chart's axes to the curves that are drawn. */

struct drawing {
    const struct chart *chart;
    const struct picture *picture;
    size_t curves;
    bool is_text;
    bool has_panels; /* the curves would hide each other, so they stand one below the other */
    struct axis x, y;
    struct unit x_unit, y_unit;
    double least_x, least_y; /* above 0 */
    double zero_at;          /* where 0 stands on a logarithmic x axis, or 0 */
    double limit;            /* on the axis of the values, or infinite */
};

static inline const struct curve *curve_of(const struct chart *chart, size_t number)
{
    return &chart->groups[number / chart->y_count]->curves[number % chart->y_count];
}

/* What a column's numbers are multiplied by on their axis. */
static inline double factor_of(const struct chart_column *column, const struct axis *axis)
{
    return axis->is_time ? column->measure.nsec : 1;
}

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

/* The bar of the exact zeros reaches this factor to either side of their place. */
#define ZERO_WIDTH 1.2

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

static void fit_axes(struct drawing *drawing)
{
    const struct chart *chart = drawing->chart;
    const struct chart_column *values = has_values_on_x(chart) ? &chart->x : chart->ys;
    const struct range none = {INFINITY, -INFINITY};
    drawing->x = (struct axis){'x', buffer_slice(&chart->x.label), none,
                               .is_time = chart->x.measure.nsec > 0};
    drawing->y = (struct axis){'y',  buffer_slice(&chart->y_label), none,
                               true, has_values_on_x(chart),        drawing->has_panels};
    for (size_t y = 0; y < chart->y_count; y++)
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

/* Writing the script. */

enum { LONGEST_KEY = 40, FEW_POINTS = 100, HUES = 6 };

/*
 * Okabe and Ito's, which stay apart for the colour-blind. Further curves differ in their dashes.
 * Areas have none, so they go on with the same hues, lighter, and a grey for the others.
 */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73", "#e69f00", "#cc79a7",
                                      "#000000", "#8fcdf0", "#f5b58a", "#8fdcc5", "#f0e442",
                                      "#ecc9dc", "#777777", "#d4d4d4"};

/* A logarithmic axis has no place for 0, so that stands at its edge. */
static void print_block(const struct drawing *drawing, size_t number)
{
    const struct chart *chart = drawing->chart;
    const struct curve *curve = curve_of(chart, number);
    const double zero_at = drawing->zero_at,
                 lowest = drawing->y.is_log
                              ? drawing->y.range.low * 1.01 /
                                    factor_of(&chart->ys[number % chart->y_count], &drawing->y)
                              : -INFINITY;
    output_format("$curve%zu <<EOD\n", number + 1);
    for (size_t i = 0; i < curve->points.len; i++) {
        const struct point point = curve->points.at[i];
        const bool is_zero = point.x == 0 && zero_at > 0;
        if (chart->style == CHART_BARS)
            output_format("%.12g %.15g %.12g\n", is_zero ? zero_at / ZERO_WIDTH : point.x, point.y,
                          is_zero ? zero_at * ZERO_WIDTH : point.x_end);
        else
            output_format(chart->style == CHART_TAIL || chart->style == CHART_STACK
                              ? "%.15g %.6g\n"
                              : "%.15g %.15g\n",
                          is_zero ? zero_at : point.x, fmax(point.y, lowest));
    }
    output_text(SLICE("EOD\n"));
}

/*
 * Colour tells the groups apart, or the measures of the only group. Whatever that leaves untold, a
 * second round of the colours or the measures of several groups, makes a variant.
 */
static void print_style(const struct drawing *drawing, size_t number, enum chart_style style)
{
    enum { DASHES = 5 };
    /* A disc and a square, filled and then open; then triangles and diamonds. */
    static const int shapes[] = {7, 5, 6, 4, 9, 13, 8, 12};
    static const char *const styles[] = {
        [CHART_LINES] = "lines",   [CHART_STEPS] = "steps", [CHART_STACK] = "fillsteps",
        [CHART_POINTS] = "points", [CHART_BARS] = "boxxy",  [CHART_TAIL] = "fsteps"};
    const struct chart *chart = drawing->chart;
    const size_t y = number % chart->y_count,
                 index = chart->count > 1 ? number / chart->y_count : y;
    const size_t variant = index / HUES + (chart->count > 1 ? 2 * y : 0),
                 len = curve_of(chart, number)->points.len;
    output_format(" with %s",
                  style == CHART_LINES && len <= FEW_POINTS ? "linespoints" : styles[style]);
    if (drawing->is_text)
        output_format(style == CHART_POINTS || (style == CHART_LINES && len <= FEW_POINTS)
                          ? " lt 1 pt '%c'"
                          : " lt 1",
                      style == chart->style ? '*' : 'o');
    else if (style == CHART_BARS || style == CHART_STACK)
        /* A bar that is too narrow for a white border needs one of its own colour to be seen. */
        output_format(" fs solid border lc rgb '%s' fc rgb '%s'",
                      style == CHART_BARS && drawing->x.is_log ? "white" : colours[index],
                      colours[index]);
    else
        output_format(" lw %d dt %zu lc rgb '%s'", style == CHART_POINTS ? 1 : 2,
                      variant % DASHES + 1, colours[index % HUES]);
    if (!drawing->is_text && (style == CHART_POINTS || (style == CHART_LINES && len <= FEW_POINTS)))
        output_format(" pt %d ps %s", shapes[variant % COUNT(shapes)],
                      style == CHART_LINES ? "0.6" : "0.9");
}

static void print_key(const struct drawing *drawing, const struct chart_group *group, size_t y)
{
    const struct chart *chart = drawing->chart;
    output_text(SLICE(" title "));
    script_string(drawing->picture, group->name, LONGEST_KEY);
    if (chart->y_count > 1) {
        output_text(group->name.len > 0 ? SLICE(".': '.") : SLICE("."));
        script_string(drawing->picture, buffer_slice(&chart->ys[y].label), LONGEST_KEY);
    }
    if (chart->style != CHART_TAIL || group->candidate.maximum >= chart->range.high)
        return;
    output_format(".'%smax ", group->name.len > 0 ? ", " : "");
    script_figure(drawing->picture, group->candidate.maximum * factor_of(&chart->x, &drawing->x),
                  drawing->x.is_time);
    output_byte('\'');
}

/* A line gets a mark at its worst point, which also shows a curve of one row. */
static void print_curve(const struct drawing *drawing, size_t number)
{
    const struct chart *chart = drawing->chart;
    const struct curve *curve = curve_of(chart, number);
    const double x_unit = drawing->x_unit.size / factor_of(&chart->x, &drawing->x);
    const double y_unit =
        drawing->y_unit.size / factor_of(&chart->ys[number % chart->y_count], &drawing->y);
    if (chart->style == CHART_BARS)
        output_format("$curve%zu using ($1/%g):2:($1/%g):($3/%g):(%g):2", number + 1, x_unit,
                      x_unit, x_unit, drawing->y.range.low);
    else
        output_format("$curve%zu using ($1/%g):($2/%g)", number + 1, x_unit, y_unit);
    print_style(drawing, number, chart->style);
    print_key(drawing, chart->groups[number / chart->y_count], number % chart->y_count);
    if (chart->style == CHART_BARS || chart->style == CHART_POINTS || chart->style == CHART_STACK)
        return;
    size_t worst = 0;
    for (size_t i = 1; i < curve->points.len; i++)
        if (chart->style == CHART_TAIL || curve->points.at[i].y > curve->points.at[worst].y)
            worst = i;
    output_format(", \\\n    $curve%zu every ::%zu::%zu using ($1/%g):($2/%g) notitle", number + 1,
                  worst, worst, x_unit, y_unit);
    print_style(drawing, number, CHART_POINTS);
}

static void print_limit(const struct drawing *drawing)
{
    const bool on_x = has_values_on_x(drawing->chart);
    const double at =
        on_x ? (drawing->limit == 0 ? drawing->zero_at : drawing->limit) / drawing->x_unit.size
             : fmax(drawing->limit, drawing->y.range.low) / drawing->y_unit.size;
    output_format(on_x ? "set arrow from first %.15g, graph 0 to first %.15g, graph 1"
                       : "set arrow from graph 0, first %.15g to graph 1, first %.15g",
                  at, at);
    output_text(SLICE(" nohead front lw 2 dt 2 lc rgb '#b00020'\nset label 'limit "));
    script_figure(drawing->picture, drawing->limit, on_x ? drawing->x.is_time : drawing->y.is_time);
    output_format(on_x ? "' at first %.15g, graph 1 right offset -1,-0.7"
                       : "' at graph 1, first %.15g right offset -1,-0.7",
                  at);
    output_text(SLICE(" front tc rgb '#b00020'\n"));
}

static void print_frame(struct drawing *drawing, const char *note)
{
    const struct chart *chart = drawing->chart;
    const bool has_key = chart->is_grouped || chart->y_count > 1 || chart->style == CHART_TAIL;
    const unsigned curves = (unsigned)drawing->curves,
                   top = 40 + (drawing->picture->title ? 30U : 0) + (*note ? 30U : 0);
    const unsigned height = drawing->is_text      ? (drawing->has_panels ? 16 * curves : 23)
                            : drawing->has_panels ? top + 240 + 110 * curves
                                                  : 560 + 20 * (has_key ? (curves + 1) / 2 : 0);
    script_begin(drawing->picture, height, note);
    drawing->x_unit = script_axis(drawing->picture, drawing->x);
    drawing->y_unit = script_axis(drawing->picture, drawing->y);
    script_label(drawing->picture, drawing->y, drawing->y_unit);
    if (drawing->zero_at > 0)
        output_format("set xtics add ('0' %.15g)\n",
                      drawing->zero_at * factor_of(&chart->x, &drawing->x) / drawing->x_unit.size);
    if (isfinite(drawing->limit))
        print_limit(drawing);
    if (!drawing->is_text)
        output_text(SLICE("set grid lt 1 lc rgb '#e4e4e4'\n"));
    if (drawing->has_panels && !drawing->is_text)
        output_format("set key at graph 1, 1 right bottom samplen 2\nset multiplot layout %u,1 "
                      "margins 0.1,0.96,%.3f,%.3f spacing 0,%.3f\n",
                      curves, 75. / height, 1 - (double)top / height, 58. / height);
    else
        output_format(has_key ? "set key below Left reverse samplen 3 height %d\n" : "unset key\n",
                      !drawing->is_text);
    if (drawing->has_panels && drawing->is_text)
        output_format("set multiplot layout %u,1\n", curves);
}

void chart_print(const struct chart *chart, const char *note)
{
    struct drawing drawing = {chart, chart->picture, chart->count * chart->y_count,
                              .is_text = chart->picture->terminal == TERMINAL_TEXT};
    drawing.has_panels = drawing.curves > 1 && (drawing.is_text || chart->style == CHART_BARS);
    fit_axes(&drawing);
    print_frame(&drawing, note);
    for (size_t i = 0; i < drawing.curves; i++)
        print_block(&drawing, i);
    if (drawing.is_text || !drawing.has_panels)
        script_label(drawing.picture, drawing.x, drawing.x_unit);
    const char *before = "plot ";
    for (size_t i = 0; i < drawing.curves; i++) {
        /* Each layer of a stack is drawn from 0 up, over the one above it. */
        const size_t number = chart->style == CHART_STACK ? drawing.curves - 1 - i : i;
        if (curve_of(chart, number)->points.len == 0)
            continue;
        output_text(slice_of(before));
        if (drawing.has_panels && !drawing.is_text && i + 1 == drawing.curves)
            script_label(drawing.picture, drawing.x, drawing.x_unit);
        output_text(drawing.has_panels && *before != 'p' ? SLICE("plot ") : SLICE(""));
        print_curve(&drawing, number);
        before = drawing.has_panels ? "\nunset title\n" : ", \\\n    ";
    }
    output_text(drawing.has_panels ? SLICE("\nunset multiplot\n") : SLICE("\n"));
}
