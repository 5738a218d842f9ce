/* How often each key has come, at 16 bytes for each key that is different. */
#ifndef STATS_COUNTS_H
#define STATS_COUNTS_H

#include "common/map.h"

struct count {
    int64_t key;
    uint64_t times; /* 0 in a free slot */
};

/* A hash table. All zeros is an empty one. */
struct counts {
    struct count *at;
    size_t len, capacity;
};

void counts_add(struct counts *counts, int64_t key, uint64_t times);
/* Turns the table into a list of `len` in the order of their keys. Nothing can be added after that.
 */
void counts_sort(struct counts *counts);

#endif
