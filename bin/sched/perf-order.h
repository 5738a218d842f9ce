/*
 * Putting a perf.data's events in time order. perf empties one CPU's buffer after another, and
 * marks the end of each such round. Once a round has ended, nothing older than the newest record
 * of the round before is still to come, so two rounds are the most that must be held.
 */
#ifndef SCHED_PERF_ORDER_H
#define SCHED_PERF_ORDER_H

#include "bin/sched/timeline.h"

/* An event in 16 bytes. Its tasks are offsets into the round's `subjects`. */
struct perf_held {
    uint32_t step; /* in time, from the event before it in its run */
    uint32_t task;
    union {
        uint32_t next, target_cpu;
        uint32_t runtime; /* if that is too long, `leaving` is set and this is an offset too */
    };
    uint16_t cpu;
    uint8_t kind, leaving;
};

/* Events that are in order already: as a rule, one CPU's. */
struct perf_run {
    uint64_t time; /* of the next one */
    uint64_t rank; /* in the file, for equal times */
    const struct perf_round *round;
    size_t next, end;
};

struct perf_round {
    ARRAY(struct perf_held) events;

    struct buffer subjects;
    uint32_t recent[1024]; /* by tid, 1 + the offset of a subject that may serve again */
};

/* Set the timeline, and leave the rest zero. */
struct perf_order {
    struct sched_timeline *timeline;
    struct perf_round rounds[2];
    unsigned current;
    ARRAY(struct perf_run) runs; /* a heap */
    size_t run_start;            /* of the run that is being gathered */
    uint64_t run_first_time, run_last_time;
    uint64_t ranks, newest, due;
};

void perf_order_hold(struct perf_order *order, const struct sched_event *event);

/* Any record's time counts, though only the five events and losses are kept. */
INLINE void perf_order_add(struct perf_order *order, const struct sched_event *event)
{
    /* As in perf, a record without a time waits for nothing. */
    const bool timed = event->time != 0 && event->time != UINT64_MAX;
    if (timed && event->time > order->newest)
        order->newest = event->time;
    if (event->kind == SCHED_OTHER)
        return;
    if (timed)
        perf_order_hold(order, event);
    else
        sched_take_event(order->timeline, event);
}

void perf_order_end_round(struct perf_order *order);
void perf_order_finish(struct perf_order *order);

#endif
