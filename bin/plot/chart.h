/* The picture of colplot. */
#ifndef PLOT_CHART_H
#define PLOT_CHART_H

#include "bin/plot/picture.h"
#include "bin/plot/shortlist.h"

/* The points of one curve, thinned to what a picture can show. */

/* More than a picture is wide, so that thinning while the range still grows loses nothing. */
enum { CURVE_COLUMNS = 2048 };

struct point {
    double x, y;
    double x_end; /* of a bar */
};

/* All zeros is an empty one. */
struct curve {
    ARRAY(struct point) points; /* in no order */
    bool has_last;
    struct point last; /* the caller's: the row before, from which a line may cross an edge */
};

/* Keeps the two ends, and the least and the greatest point of each of up to that many columns. */
void curve_thin(struct curve *curve, size_t columns);
/* Puts the points in order of x. */
void curve_sort(struct curve *curve);
/* Gives back the memory that the points do not need. */
void curve_trim(struct curve *curve);

static inline void curve_add(struct curve *curve, struct point point)
{
    if (curve->points.len >= 6 * (size_t)CURVE_COLUMNS)
        curve_thin(curve, CURVE_COLUMNS);
    APPEND(curve->points) = point;
}

/* The picture of colplot: a curve for each group and measured column, over one x axis. */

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

/* Writing a chart as a script. */

/* Draws these groups, each of which has a point. */
void chart_print(struct chart *chart, struct candidate *const *groups, size_t count);

#endif
