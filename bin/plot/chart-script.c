/* Writing a chart as a script: its frame, its data blocks and its plot commands. */
#include "bin/plot/chart.h"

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
                 factor = factor_of(&chart->ys[number % chart->y_count], &drawing->y);
    const double lowest = drawing->y.is_log ? 1.01 * drawing->y.range.low / factor : -INFINITY;
    const int digits = chart->style == CHART_TAIL || chart->style == CHART_STACK ? 6 : 15;
    output_format("$curve%zu <<EOD\n", number + 1);
    for (size_t i = 0; i < curve->points.len; i++) {
        const struct point point = curve->points.at[i];
        const bool is_zero = point.x == 0 && zero_at > 0;
        if (chart->style == CHART_BARS)
            output_format("%.12g %.15g %.12g\n", is_zero ? zero_at / ZERO_WIDTH : point.x, point.y,
                          is_zero ? zero_at * ZERO_WIDTH : point.x_end);
        else
            output_format("%.15g %.*g\n", is_zero ? zero_at : point.x, digits,
                          fmax(point.y, lowest));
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
    const size_t group = number / chart->y_count, y = number % chart->y_count;
    const size_t index = chart->count > 1 ? group : y;
    const size_t variant = index / HUES + (chart->count > 1 ? 2 * y : 0);
    const bool is_dotted =
        style == CHART_LINES && curve_of(chart, number)->points.len <= FEW_POINTS;
    const bool has_points = is_dotted || style == CHART_POINTS;
    output_format(" with %s", is_dotted ? "linespoints" : styles[style]);
    if (drawing->is_text) {
        output_format(" lt 1%s", !has_points ? "" : style == chart->style ? " pt '*'" : " pt 'o'");
    } else if (style == CHART_BARS || style == CHART_STACK) {
        /* Even bins may be so narrow that only a border of their own colour shows them. */
        const char *border = style == CHART_BARS && drawing->x.is_log ? "white" : colours[index];
        output_format(" fs solid border lc rgb '%s' fc rgb '%s'", border, colours[index]);
    } else {
        output_format(" lw %d dt %zu lc rgb '%s'", style == CHART_POINTS ? 1 : 2,
                      variant % DASHES + 1, colours[index % HUES]);
        if (has_points)
            output_format(" pt %d ps %s", shapes[variant % COUNT(shapes)],
                          is_dotted ? "0.6" : "0.9");
    }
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

/* Chooses the picture's height, and where its key and its panels stand. */
static void print_layout(const struct drawing *drawing, const char *note)
{
    enum { MOST_LINES = 1024 };
    const struct chart *chart = drawing->chart;
    const unsigned curves = (unsigned)drawing->curves;
    const bool has_key = chart->is_grouped || chart->y_count > 1 || chart->style == CHART_TAIL;
    const char *key = has_key ? "set key below Left reverse samplen 3" : "unset key";
    if (drawing->is_text) {
        const unsigned lines = drawing->has_panels ? 16 * curves : 23;
        script_begin(drawing->picture, lines < MOST_LINES ? lines : MOST_LINES, note);
        output_format(drawing->has_panels ? "%s\nset multiplot layout %u,1\n" : "%s\n", key,
                      curves);
        return;
    }
    if (drawing->has_panels) {
        const unsigned top = 40 + (drawing->picture->title ? 30U : 0) + (*note ? 30U : 0);
        const unsigned height = top + 240 + 110 * curves;
        script_begin(drawing->picture, height, note);
        output_format("set key at graph 1, 1 right bottom samplen 2\n"
                      "set multiplot layout %u,1 margins 0.1,0.96,%.3f,%.3f spacing 0,%.3f\n",
                      curves, 75. / height, 1 - (double)top / height, 58. / height);
    } else {
        script_begin(drawing->picture, 560 + (has_key ? 20 * ((curves + 1) / 2) : 0), note);
        output_format("%s%s\n", key, has_key ? " height 1" : "");
    }
    output_text(SLICE("set grid lt 1 lc rgb '#e4e4e4'\n"));
}

static void print_axes(struct drawing *drawing)
{
    drawing->x_unit = script_axis(drawing->picture, drawing->x);
    drawing->y_unit = script_axis(drawing->picture, drawing->y);
    script_label(drawing->picture, drawing->y, drawing->y_unit);
    if (drawing->zero_at > 0)
        output_format("set xtics add ('0' %.15g)\n",
                      drawing->zero_at * factor_of(&drawing->chart->x, &drawing->x) /
                          drawing->x_unit.size);
    if (isfinite(drawing->limit))
        print_limit(drawing);
}

/* The first has the title. In a drawn picture, only the last has room to name the x axis. */
static void print_panels(const struct drawing *drawing)
{
    for (size_t i = 0; i < drawing->curves; i++) {
        if (i == (drawing->is_text ? 0 : drawing->curves - 1))
            script_label(drawing->picture, drawing->x, drawing->x_unit);
        if (curve_of(drawing->chart, i)->points.len == 0)
            continue;
        output_text(SLICE("plot "));
        print_curve(drawing, i);
        output_text(SLICE("\nunset title\n"));
    }
    output_text(SLICE("unset multiplot\n"));
}

static void print_plot(const struct drawing *drawing)
{
    const char *before = "plot ";
    script_label(drawing->picture, drawing->x, drawing->x_unit);
    for (size_t i = 0; i < drawing->curves; i++) {
        /* Each layer of a stack is drawn from 0 up, over the one above it. */
        const size_t number = drawing->chart->style == CHART_STACK ? drawing->curves - 1 - i : i;
        if (curve_of(drawing->chart, number)->points.len == 0)
            continue;
        output_text(slice_of(before));
        print_curve(drawing, number);
        before = ", \\\n    ";
    }
    output_byte('\n');
}

void chart_print(const struct chart *chart, const char *note)
{
    struct drawing drawing = {chart, chart->picture, chart->count * chart->y_count,
                              .is_text = chart->picture->terminal == TERMINAL_TEXT};
    drawing.has_panels = drawing.curves > 1 && (drawing.is_text || chart->style == CHART_BARS);
    drawing_fit_axes(&drawing);
    for (size_t i = 0; i < drawing.curves; i++)
        print_block(&drawing, i);
    print_layout(&drawing, note);
    print_axes(&drawing);
    (drawing.has_panels ? print_panels : print_plot)(&drawing);
}
