/* Turning a map of counts into a list. */
#include "bin/stats/counts.h"

#include <stdlib.h>

static int compare_slots(const void *left, const void *right)
{
    const struct map_slot *a = left, *b = right;
    return ((int64_t)a->key > (int64_t)b->key) - ((int64_t)a->key < (int64_t)b->key);
}

void counts_sort(struct map *counts)
{
    for (size_t i = 0, len = 0; i < counts->capacity; i++)
        if (counts->slots[i].count > 0)
            counts->slots[len++] = counts->slots[i];
    qsort(counts->slots, counts->count, sizeof *counts->slots, compare_slots);
}
