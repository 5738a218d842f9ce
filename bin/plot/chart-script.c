/* The data blocks and plot command of a chart. */
#include "bin/plot/chart.h"

#include <math.h>

/* Fitting a chart's axes to the curves that are drawn. */

/* Set the first four, and chart_set_axes sets the rest. */
struct drawing {
    const struct chart *chart;
    const struct picture *picture;
    struct candidate *const *groups;
    size_t count;
    struct axis x, y;
    double x_unit, y_unit;
    double zero_at; /* where 0 stands on a logarithmic x axis, or 0 */
};

static inline struct curve *curve_of(const struct drawing *drawing, size_t group, size_t y)
{
    return &((struct chart_group *)drawing->groups[group])->curves[y];
}

/* What a column's numbers are multiplied by on their axis. */
static inline double factor_of(const struct chart_column *column, const struct axis *axis)
{
    return axis->is_time ? column->measure.nsec : 1;
}

/* pow would bring 8 KB of tables more into every build. */
static inline double power(double base, double exponent)
{
    return exp(exponent * log(base));
}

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

/* Puts each curve in its final form, and writes the commands of both axes. */
static void chart_set_axes(struct drawing *drawing)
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

enum { LONGEST_KEY = 40 };

/* Okabe and Ito's, which stay apart for the colour-blind. Further curves differ in their dashes. */
static const char *const colours[] = {"#0072b2", "#d55e00", "#009e73",
                                      "#e69f00", "#cc79a7", "#000000"};
/* Filled bars have no dashes, so they go on with the same hues, lighter. */
static const char *const tints[] = {"#8fcdf0", "#f5b58a", "#8fdcc5",
                                    "#f0e442", "#ecc9dc", "#aaaaaa"};
static const char text_marks[] = "*#ox%@&=$~^v";

struct look {
    size_t curve, colour, variant;
};

static bool is_text(const struct drawing *drawing)
{
    return drawing->picture->terminal == TERMINAL_TEXT;
}

/* The groups' bars stand side by side in their bin. */
static double within_bin(const struct drawing *drawing, const struct point *bar, size_t place)
{
    const double low = fmax(bar->x, drawing->x.is_log ? drawing->zero_at : bar->x);
    const double share = (double)place / (double)drawing->count;
    return drawing->x.is_log ? low * power(bar->x_end / low, share)
                             : low + (bar->x_end - low) * share;
}

static void print_block(const struct drawing *drawing, size_t group, size_t y)
{
    const struct curve *curve = curve_of(drawing, group, y);
    output_format("$curve%zu <<EOD\n", group * drawing->chart->y_count + y + 1);
    for (size_t i = 0; i < curve->points.len; i++) {
        const struct point *point = &curve->points.at[i];
        if (drawing->chart->style == CHART_BARS)
            output_format("%.12g %.15g %.12g\n", within_bin(drawing, point, group), point->y,
                          within_bin(drawing, point, group + 1));
        else if (drawing->chart->style == CHART_TAIL)
            output_format("%.15g %.6g\n",
                          drawing->x.is_log ? fmax(point->x, drawing->zero_at) : point->x,
                          point->y);
        else
            output_format("%.15g %.15g\n", point->x, point->y);
    }
    output_text(SLICE("EOD\n"));
}

/* Colour tells the groups apart, or the measures of the only group. Whatever that leaves untold, a
 * second round of the colours or the measures of several groups, makes a variant. */
static struct look look_of(const struct drawing *drawing, size_t group, size_t y)
{
    const bool by_group = drawing->count > 1;
    const size_t index = by_group ? group : y;
    return (struct look){group * drawing->chart->y_count + y, index % COUNT(colours),
                         index / COUNT(colours) + (by_group ? 2 * y : 0)};
}

static void print_marks(const struct drawing *drawing, struct look look)
{
    /* A disc and a square, filled and then open; then triangles and diamonds. */
    static const int shapes[] = {7, 5, 6, 4, 9, 13, 8, 12};
    if (is_text(drawing))
        output_format(" with points pt '%c'", text_marks[look.curve % strlen(text_marks)]);
    else
        output_format(" with points pt %d ps 0.9 lc rgb '%s'", shapes[look.variant % COUNT(shapes)],
                      colours[look.colour]);
}

static void print_style(const struct drawing *drawing, struct look look)
{
    enum { DASHES = 5 };
    static const char *const styles[] = {[CHART_LINES] = "lines",
                                         [CHART_STEPS] = "steps",
                                         [CHART_BARS] = "boxxy",
                                         [CHART_TAIL] = "fsteps"};
    const enum chart_style style = drawing->chart->style;
    if (style == CHART_POINTS)
        print_marks(drawing, look);
    else if (is_text(drawing))
        output_format(" with %s lt %zu", styles[style], look.curve + 1);
    else if (style == CHART_BARS)
        output_format(" with %s fs solid border lc rgb '#404040' fc rgb '%s'", styles[style],
                      (look.variant > 0 ? tints : colours)[look.colour]);
    else
        output_format(" with %s lw 2 dt %zu lc rgb '%s'", styles[style], look.variant % DASHES + 1,
                      colours[look.colour]);
}

static void print_key(const struct drawing *drawing, size_t group, size_t y)
{
    const struct chart *chart = drawing->chart;
    const struct candidate *candidate = drawing->groups[group];
    output_text(SLICE(" title "));
    script_string(drawing->picture, candidate->key, LONGEST_KEY);
    if (chart->y_count > 1) {
        output_text(candidate->key.len > 0 ? SLICE(".': '.") : SLICE("."));
        script_string(drawing->picture, buffer_slice(&chart->ys[y].label), LONGEST_KEY);
    }
    if (chart->style == CHART_TAIL && candidate->maximum < chart->range.high)
        output_format(".'%smax %.15g'", candidate->key.len > 0 ? ", " : "", candidate->maximum);
}

/* The index of the curve's worst point. */
static size_t worst_of(const struct drawing *drawing, const struct curve *curve)
{
    size_t worst = 0;
    for (size_t i = 1; i < curve->points.len; i++)
        if (drawing->chart->style == CHART_TAIL ||
            curve->points.at[i].y > curve->points.at[worst].y)
            worst = i;
    return worst;
}

/* A line gets a mark at its worst point, which also shows a curve of one row. */
static void print_plot(const struct drawing *drawing, size_t group, size_t y)
{
    const struct chart *chart = drawing->chart;
    const size_t number = group * chart->y_count + y + 1;
    const double x_unit = drawing->x_unit / factor_of(&chart->x, &drawing->x);
    const double y_unit = drawing->y_unit / factor_of(&chart->ys[y], &drawing->y);
    if (chart->style == CHART_BARS)
        output_format("$curve%zu using ($1/%g):2:($1/%g):($3/%g):(%g):2", number, x_unit, x_unit,
                      x_unit, drawing->y.range.low);
    else
        output_format("$curve%zu using ($1/%g):($2/%g)", number, x_unit, y_unit);
    print_style(drawing, look_of(drawing, group, y));
    print_key(drawing, group, y);
    if (chart->style == CHART_BARS || chart->style == CHART_POINTS)
        return;
    const size_t worst = worst_of(drawing, curve_of(drawing, group, y));
    output_format(", \\\n    $curve%zu every ::%zu::%zu using ($1/%g):($2/%g) notitle", number,
                  worst, worst, x_unit, y_unit);
    print_marks(drawing, look_of(drawing, group, y));
}

void chart_print(struct chart *chart, struct candidate *const *groups, size_t count)
{
    struct drawing drawing = {chart, chart->picture, groups, .count = count};
    const size_t curves = count * chart->y_count;
    const bool has_key = chart->is_grouped || chart->y_count > 1 || chart->style == CHART_TAIL;
    const unsigned key_rows = has_key ? (unsigned)(curves + 1) / 2 : 0;
    script_begin(chart->picture, is_text(&drawing) ? 22 + key_rows : 560 + 20 * key_rows);
    chart_set_axes(&drawing);
    output_format(has_key ? "set key below Left reverse samplen 3 height %d\n" : "unset key\n",
                  !is_text(&drawing));
    if (!is_text(&drawing))
        output_text(SLICE("set grid lt 1 lc rgb '#e4e4e4'\n"));
    for (size_t i = 0; i < curves; i++)
        print_block(&drawing, i / chart->y_count, i % chart->y_count);
    const char *before = "plot ";
    for (size_t i = 0; i < curves; i++) {
        if (curve_of(&drawing, i / chart->y_count, i % chart->y_count)->points.len == 0)
            continue;
        output_text(slice_of(before));
        print_plot(&drawing, i / chart->y_count, i % chart->y_count);
        before = ", \\\n    ";
    }
    output_byte('\n');
}
