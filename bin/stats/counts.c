/* Counting keys, in a table with open addressing. */
#include "bin/stats/counts.h"

#include "common/memory.h"

static inline struct count *find_slot(const struct counts *counts, int64_t key)
{
    /* Rounded keys are multiples of a large power of ten, so one multiplication would not spread
     * them. */
    const uint64_t mixed = (uint64_t)key * GOLDEN_RATIO;
    for (size_t i = (size_t)((mixed ^ mixed >> 32) * GOLDEN_RATIO >> 32);; i++) {
        struct count *slot = &counts->at[i & (counts->capacity - 1)];
        if (slot->key == key || slot->times == 0)
            return slot;
    }
}

static void grow(struct counts *counts)
{
    const struct counts old = *counts;
    counts->capacity = old.capacity > 0 ? 2 * old.capacity : 8;
    counts->at = allocate(counts->capacity, sizeof *counts->at);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.at[i].times > 0)
            *find_slot(counts, old.at[i].key) = old.at[i];
    free(old.at);
}

void counts_add(struct counts *counts, int64_t key, uint64_t times)
{
    /* A small table is kept sparse: each collision costs a mispredicted branch. */
    if (counts->len >= counts->capacity / (counts->capacity < 16384 ? 4 : 2))
        grow(counts);
    struct count *slot = find_slot(counts, key);
    counts->len += slot->times == 0;
    *slot = (struct count){key, slot->times + times};
}

static int compare_counts(const void *left, const void *right)
{
    const struct count *a = left, *b = right;
    return (a->key > b->key) - (a->key < b->key);
}

void counts_sort(struct counts *counts)
{
    for (size_t i = 0, len = 0; i < counts->capacity; i++)
        if (counts->at[i].times > 0)
            counts->at[len++] = counts->at[i];
    qsort(counts->at, counts->len, sizeof *counts->at, compare_counts);
}
