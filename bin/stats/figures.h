/* The figures of a distribution: their names, their values, and how they are shown. */
#ifndef STATS_FIGURES_H
#define STATS_FIGURES_H

#include "bin/stats/distribution.h"

enum stat_kind {
    STAT_COUNT,
    STAT_MIN,
    STAT_MAX,
    STAT_SUM,
    STAT_MEAN,
    STAT_STDDEV,
    STAT_PERCENTILE
};

struct statistic {
    const char *name;
    enum stat_kind kind;
    struct decimal percent;
};

/* Whether chance must be ruled out before a change in it counts. */
static inline bool statistic_varies_by_chance(const struct statistic *statistic)
{
    return statistic->kind == STAT_MEAN || statistic->kind == STAT_PERCENTILE;
}

/* The figures of one distribution, which has a value. */
struct figures {
    struct distribution *values;
    struct wide scale;      /* by which the values are multiplied */
    struct moments moments; /* the caller's to set, if a sum, a mean or a deviation is wanted */
};

static inline bool statistic_needs_moments(const struct statistic *statistic)
{
    return statistic->kind == STAT_SUM || statistic->kind == STAT_MEAN ||
           statistic->kind == STAT_STDDEV;
}

/* False unless the name is count, min, max, sum, mean, stddev, or p and a number up to 100. */
bool statistic_parse(const char *name, struct statistic *statistic);

/* STAT_STDDEV needs two values, and is the only one that is not exact. */
struct fraction figure_of(struct figures *figures, const struct statistic *statistic);
/* Writes nothing for the deviation of one value. */
char *figure_put(char to[WIDE_ROOM], struct figures *figures, const struct statistic *statistic);
/* The scaled value at a rank. */
struct wide figure_at(struct figures *figures, uint64_t rank);

#endif
