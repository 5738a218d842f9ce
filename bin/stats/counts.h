/* How often each signed number has come: a map of counts, which can be turned into a list. */
#ifndef STATS_COUNTS_H
#define STATS_COUNTS_H

#include "common/map.h"

static inline void counts_add(struct map *counts, int64_t number, uint64_t times)
{
    /* Most numbers have come before, and are found without a call. */
    struct map_slot *slot = counts->count > 0 ? map_slot(counts, (uint64_t)number) : NULL;
    if (slot && slot->count > 0)
        slot->count += times;
    else
        *map_count(counts, (uint64_t)number) = times;
}

/* Leaves only the slots in use, the lowest number first. Nothing can be added after that. */
void counts_sort(struct map *counts);

#endif
