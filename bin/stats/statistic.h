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

#endif
