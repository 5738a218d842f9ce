/* Turning a map of counts into a list. */
#include "bin/stats/counts.h"

#include "bin/stats/ordinals.h"
#include "common/memory.h"

void counts_sort(struct map *counts)
{
    int64_t *numbers = allocate(counts->count, sizeof *numbers);
    struct map_slot *list = allocate(counts->count + 1, sizeof *list);
    for (size_t i = 0, len = 0; i < counts->capacity; i++)
        if (counts->slots[i].count > 0)
            numbers[len++] = (int64_t)counts->slots[i].key;
    ordinals_order(numbers, counts->count, 0, counts->count);
    for (size_t i = 0; i < counts->count; i++)
        list[i] = *map_slot(counts, (uint64_t)numbers[i]);
    free(numbers);
    free(counts->slots);
    counts->slots = list;
}
