/* The one merge of runs of events that are each in order, by a heap of every run's next time. */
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
    size_t i = heap->len;
    APPEND(*heap) = entry;
    for (; i > 0 && merge_precedes(entry, heap->at[(i - 1) / 2]); i = (i - 1) / 2)
        heap->at[i] = heap->at[(i - 1) / 2];
    heap->at[i] = entry;
}

/* Gives the first run its next time, or takes it out if it has ended. */
static inline void merge_advance(merge_heap *heap, bool has_more, uint64_t time)
{
    struct merge_entry *at = heap->at;
    const struct merge_entry entry =
        has_more ? (struct merge_entry){time, at->run} : at[--heap->len];
    const size_t count = heap->len;
    size_t i = 0;
    for (size_t child = 1; child < count; i = child, child = 2 * child + 1) {
        child += child + 1 < count && merge_precedes(at[child + 1], at[child]);
        if (merge_precedes(entry, at[child]))
            break;
        at[i] = at[child];
    }
    at[i] = entry;
}

/*
 * Hands on the run's next event, which has that time, and sets the time of the one after. False if
 * there is none. It may go on with more, while their times are below `rival`.
 */
typedef bool merge_source(void *context, uint64_t run, uint64_t *time, uint64_t rival);

/* Has the events up to the time `last` handed on, in order. */
ALWAYS_INLINE void merge_until(merge_heap *heap, uint64_t last, merge_source *hand_on,
                               void *context)
{
    while (heap->len > 0 && heap->at->time <= last) {
        /* The first run stays the first while its times are below its rivals'. */
        uint64_t rival = last;
        for (size_t i = 1; i <= 2 && i < heap->len; i++)
            rival = heap->at[i].time < rival ? heap->at[i].time : rival;
        struct merge_entry first = *heap->at;
        bool has_more;
        do
            has_more = hand_on(context, first.run, &first.time, rival);
        while (has_more && first.time < rival);
        merge_advance(heap, has_more, first.time);
    }
}

#endif
