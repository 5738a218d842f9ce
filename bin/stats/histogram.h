/* Counting values by bin. A bin holds its low edge. */
#ifndef STATS_HISTOGRAM_H
#define STATS_HISTOGRAM_H

#include "bin/stats/figures.h"

enum { MOST_BINS = 1000000 };

/* Even bins of that width in the scaled unit; with a width of 0, edges at 1, 2, 5, 10 and so on. */
struct binning {
    struct wide scale;
    struct decimal width;
    int64_t bins; /* how many the histograms have, all told */
};

/* All zeros is an empty one. */
struct histogram {
    struct map counts; /* by the bin's number */
    uint64_t total;
    int64_t first, last;
    bool has_decade;
    int decade; /* of the value that is nearest to zero without being zero */
};

/* False, and nothing is added, if that would make more than MOST_BINS even ones in all. */
bool histogram_add(struct histogram *histogram, struct binning *binning, struct decimal value,
                   uint64_t weight);
/* The number of the next bin up. */
int64_t histogram_next(const struct histogram *histogram, const struct binning *binning,
                       int64_t bin);
struct wide histogram_low_edge(const struct binning *binning, int64_t bin);

#endif
