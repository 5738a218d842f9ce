/* Fitting a chart's axes to the curves that are drawn. */
#ifndef PLOT_CHART_AXES_H
#define PLOT_CHART_AXES_H

#include "bin/plot/chart.h"
#include "bin/plot/script.h"

#include <math.h>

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

/* Puts each curve in its final form, and writes the commands of both axes. */
void chart_set_axes(struct drawing *drawing);

#endif
