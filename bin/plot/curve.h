/* The points of one curve, thinned to what a picture can show. */
#ifndef PLOT_CURVE_H
#define PLOT_CURVE_H

#include "bin/plot/picture.h"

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

#endif
