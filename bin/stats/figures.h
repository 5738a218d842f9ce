/* The figures of a distribution: their names, their exact values, and how they are shown. */
#ifndef STATS_FIGURES_H
#define STATS_FIGURES_H

#include "bin/stats/distribution.h"
#include "bin/stats/fraction.h"
#include "bin/stats/statistic.h"

/* What the values are multiplied by. */
struct scale {
    struct decimal factor;
    struct bignum exact;
    double rough;
};

/* The figures of one distribution, which has a value. Leave has_moments false. */
struct figures {
    struct distribution *values;
    const struct scale *scale;
    struct moments *moments; /* room for them, which need not be cleared */
    bool has_moments;
};

/* False unless the name is count, min, max, sum, mean, stddev, or p and a number up to 100. */
bool statistic_parse(const char *name, struct statistic *statistic);
struct scale scale_of(struct decimal factor);

/* For STAT_STDDEV this is its square, and needs two values. */
struct fraction figure_exact(struct figures *figures, const struct statistic *statistic);
/* Writes nothing for the deviation of one value. */
char *figure_put(char to[BIG_ROOM], struct figures *figures, const struct statistic *statistic);
/* The scaled value at a rank. */
struct bignum figure_at(struct figures *figures, uint64_t rank);

#endif
