/*
 * The values of one group: their count, the value at any rank, and their moments. They are kept one
 * by one, at eight bytes each; or, if they have weights or are rounded, as a count of each.
 */
#ifndef STATS_DISTRIBUTION_H
#define STATS_DISTRIBUTION_H

#include "bin/stats/ordinals.h"
#include "common/memory.h"

/* All zeros has had no value. */
struct moments {
    struct wide sum;
    /* In floating point, and measured from the first value, so that a clock keeps its digits. */
    int64_t origin;              /* an ordinal */
    double count, mean, squares; /* the last is the sum of the squared deviations from the mean */
};

struct counted;

/* All zeros is an empty one that keeps its values one by one. */
struct distribution {
    ARRAY(int64_t) ordinals; /* beside counts, those that have yet to be counted */
    struct counted *counted;
    uint32_t split; /* no ordinal before this rank is above one after it; or SORTED */
    bool floating;
};

/* Counts the values so far and all later ones, rounded up to that many digits unless it is 0. */
void distribution_keep_counts(struct distribution *values, int digits);
/*
 * For when the ordinals are full: counts them, if counts take less memory. Later values then wait
 * to be counted, so distribution_keep_counts must come after the last.
 */
void distribution_count_if_smaller(struct distribution *values, int digits);
/*
 * Draws at most that many of the values at random, alike in every run. The distribution must hold
 * single values, and no counts.
 */
struct distribution distribution_sample(struct distribution *values, uint64_t count);
void distribution_free(struct distribution *values);
/* The value must fit an ordinal. False if this or an earlier whole number had to be rounded. */
bool distribution_add_any(struct distribution *values, struct decimal value, uint64_t weight);

static inline bool distribution_add(struct distribution *values, struct decimal value,
                                    uint64_t weight)
{
    if (values->floating || values->ordinals.len == values->ordinals.capacity ||
        value.exponent != 0 || value.digits > INT64_MAX)
        return distribution_add_any(values, value, weight);
    values->ordinals.at[values->ordinals.len++] =
        value.negative ? -(int64_t)value.digits : (int64_t)value.digits;
    return true;
}

/* Nothing can be added after these. Ranks count from 0. */
uint64_t distribution_count(const struct distribution *values);
/*
 * The ordinal at that rank and, unless `next` is NULL, the one after it. Rising ranks are the
 * quickest.
 */
int64_t distribution_ordinal(struct distribution *values, uint64_t rank, int64_t *next);
/* The least or the greatest ordinal, which is never rounded. */
int64_t distribution_extreme(const struct distribution *values, bool greatest);
/* How many ordinals are no higher than the one at that rank. */
uint64_t distribution_count_to(struct distribution *values, uint64_t rank);
/* Call it before asking for a rank, which shuffles the values and may change a last digit. */
struct moments distribution_moments(const struct distribution *values);
void distribution_sort(struct distribution *values);

#endif
