/* A figure that can be asked for by name. */
#ifndef STATS_STATISTIC_H
#define STATS_STATISTIC_H

#include "common/number.h"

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

#endif
