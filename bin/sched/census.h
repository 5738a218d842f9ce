/*
 * A count of the delays, whichever of them the program prints. The warnings need to know how many
 * stand and how many each gap withdraws, and the longest of each.
 */
#ifndef SCHED_CENSUS_H
#define SCHED_CENSUS_H

#include "bin/sched/damage.h"
#include "bin/sched/interval.h"
#include "common/memory.h"

/* A delay, or several that any gap would treat alike. */
struct census_entry {
    uint64_t moment, count, longest;
    uint8_t risk;
    bool is_kept; /* by the filters of tasks */
};

/* All zeros is an empty one. */
struct census {
    ARRAY(struct census_entry) entries; /* in the order of their moments */
};

static inline void census_add(struct census *census, struct stamp stamp, uint64_t duration,
                              bool is_kept)
{
    APPEND(census->entries) =
        (struct census_entry){stamp.moment, 1, duration, (uint8_t)stamp.risk, is_kept};
}

/*
 * Saves memory by merging the entries between each two edges. An edge is a moment after which a gap
 * may still begin or end, so no gap can tell those entries apart. The edges are in order.
 */
void census_merge(struct census *census, const uint64_t *edges, size_t count);
/* Returns the figures of what it withdrew. */
struct delay_figures census_withdraw(struct census *census, const struct gap *gap);
/* Returns the figures of what stands, and frees the memory. */
struct delay_figures census_finish(struct census *census);

#endif
