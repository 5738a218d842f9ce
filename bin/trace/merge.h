/* Merging runs of events that are each in order: a heap of the next time of every run. */
#ifndef TRACE_MERGE_H
#define TRACE_MERGE_H

#include "common/memory.h"

struct merge_entry {
    uint64_t time;
    uint64_t run; /* the caller's number for it. Of equal times, the lower comes first */
};

/* All zeros is an empty one. The first entry is the earliest. */
typedef ARRAY(struct merge_entry) merge_heap;

static inline bool merge_precedes(struct merge_entry a, struct merge_entry b)
{
    return (a.time < b.time) | ((a.time == b.time) & (a.run < b.run));
}

static inline void merge_add(merge_heap *heap, struct merge_entry entry)
{
    size_t place = heap->len;
    APPEND(*heap) = entry;
    for (; place > 0 && merge_precedes(entry, heap->at[(place - 1) / 2]); place = (place - 1) / 2)
        heap->at[place] = heap->at[(place - 1) / 2];
    heap->at[place] = entry;
}

/* Gives the first run its next time, or takes it out if it has ended. */
static inline void merge_advance(merge_heap *heap, bool has_more, uint64_t time)
{
    struct merge_entry *at = heap->at;
    const struct merge_entry entry =
        has_more ? (struct merge_entry){time, at->run} : at[--heap->len];
    const size_t count = heap->len;
    size_t place = 0;
    for (size_t child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && merge_precedes(at[child + 1], at[child]);
        if (merge_precedes(entry, at[child]))
            break;
        at[place] = at[child];
    }
    at[place] = entry;
}

/* The first run stays the first while its times are below this. */
static inline uint64_t merge_rival(const merge_heap *heap)
{
    uint64_t rival = UINT64_MAX;
    for (size_t i = 1; i <= 2 && i < heap->len; i++)
        rival = heap->at[i].time < rival ? heap->at[i].time : rival;
    return rival;
}

#endif
