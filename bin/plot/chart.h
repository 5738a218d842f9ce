/* The picture of colplot. */
#ifndef PLOT_CHART_H
#define PLOT_CHART_H

#include "bin/plot/picture.h"
#include "bin/plot/shortlist.h"

/* The points of one curve, thinned to what a picture can show. */

struct point {
    double x, y;
    double x_end; /* of a bar */
};

/* All zeros is an empty one. */
struct curve {
    ARRAY(struct point) points; /* in no order */
    bool has_last;
    struct point last; /* the row before, from which a line may cross an edge */
};

/* The picture of colplot: a curve for each group and measured column, over one x axis. */

enum { MOST_MEASURES = 8 };

enum chart_style {
    CHART_LINES,
    CHART_STEPS,
    CHART_STACK, /* of steps, whose rows each last one interval */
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
    struct slice name;     /* in the picture */
    struct curve curves[]; /* one for each y. That of a tail lies on its side: log(y) and x */
};

struct chart {
    /* The program sets these, leaves the rest zero, and calls chart_start. */
    const struct picture *picture;
    enum chart_style style;
    struct chart_column x, ys[MOST_MEASURES];
    size_t y_count;
    struct buffer y_label;
    bool is_grouped, is_by_thread; /* with the second, a key ends in :tid */
    struct edge limit;

    struct range range; /* of --from and --to */
    struct shortlist shortlist;
    struct range times; /* of a stack's rows */
    double interval;    /* between them, and then between its columns */
    /* What is drawn, in order of the names. A stack may have one more, for the others. */
    struct chart_group *groups[MOST_DRAWN + 1];
    size_t count;
};

static inline bool has_values_on_x(const struct chart *chart)
{
    return chart->style == CHART_BARS || chart->style == CHART_TAIL;
}

void chart_start(struct chart *chart, struct input *input);
/* Adds a row's value of that y. */
void chart_add(struct chart *chart, struct slice key, size_t y, struct point point);

/* Chooses the groups, and gives their curves the final form. Returns how many had a point. */
size_t chart_finish(struct chart *chart);

/* Drawing a chart that is finished. */

/* The bar of the exact zeros reaches this factor to either side of their place. */
#define ZERO_WIDTH 1.2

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

/* Sets the axes, and what follows them, from the members before those. */
void drawing_fit_axes(struct drawing *drawing);
/* Writes the script. */
void chart_print(const struct chart *chart, const char *note);

#endif
