/* The picture of colplot: a curve for each group and measured column, over one x axis. */
#ifndef PLOT_CHART_H
#define PLOT_CHART_H

#include "bin/plot/curve.h"
#include "bin/plot/shortlist.h"

enum { MOST_MEASURES = 8 };

enum chart_style {
    CHART_LINES,
    CHART_STEPS,
    CHART_POINTS,
    CHART_BARS, /* with a logarithmic count */
    CHART_TAIL, /* whose rows give the fraction at or below x */
};

struct chart_column {
    struct buffer label;
    struct measure measure;
};

struct chart_group {
    struct candidate candidate;
    struct curve curves[]; /* one for each y. That of a tail lies on its side: log(y) and x */
};

struct chart {
    /* The program sets these, leaves the rest zero, and calls chart_start. */
    const struct picture *picture;
    enum chart_style style;
    struct chart_column x, ys[MOST_MEASURES];
    size_t y_count;
    bool is_grouped;

    struct range range; /* of --from and --to */
    struct shortlist shortlist;
};

void chart_start(struct chart *chart);
/* Adds a row's value of that y. */
void chart_add(struct chart *chart, struct slice key, size_t y, struct point point);

#endif
