/* Writing a chart as a script. */
#ifndef PLOT_CHART_SCRIPT_H
#define PLOT_CHART_SCRIPT_H

#include "bin/plot/chart.h"

/* Draws these groups, each of which has a point. */
void chart_print(struct chart *chart, struct candidate *const *groups, size_t count);

#endif
