/*
 * A quick way to the figures of a small group, for tables with a million of them. A figure is
 * worked out in floating point, and used only if its error cannot change a digit that is shown.
 */
#ifndef STATS_ESTIMATE_H
#define STATS_ESTIMATE_H

#include "bin/stats/distribution.h"
#include "bin/stats/statistic.h"

/* Writes what big_put would, and returns the end; or NULL if it cannot be sure. Not for a count. */
char *estimate_put(char *to, struct distribution *values, double scale,
                   const struct statistic *statistic);

#endif
