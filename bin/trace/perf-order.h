/*
 * Putting a perf.data's events in time order. perf empties one CPU's buffer after another, and
 * marks the end of each such round. Once a round has ended, nothing older than the newest record
 * of the round before is still to come, so two rounds are the most that must be held.
 */
#ifndef TRACE_PERF_ORDER_H
#define TRACE_PERF_ORDER_H

#include "bin/trace/event.h"
#include "bin/trace/merge.h"

/* An event in 16 bytes. Its tasks, and a number that is too long, are offsets into the round's
 * `extras`. */
struct perf_held {
    uint32_t step; /* in time, from the event before it in its run */
    uint32_t task;
    union {
        uint32_t next, number; /* which is also a target CPU */
    };
    uint16_t cpu;
    uint8_t kind;
    union {
        uint8_t leaving, flags; /* of a switch, and of a wake */
        bool number_is_long;    /* of any other */
    };
};

/* Events that are in order already: as a rule, one CPU's. */
struct perf_run {
    size_t next, end;
};

struct perf_round {
    uint64_t first_run; /* runs are numbered through the file */
    ARRAY(struct perf_run) runs;
    ARRAY(struct perf_held) events;
    struct buffer extras;
    uint32_t recent[1024]; /* by tid, 1 + the offset of a subject that may serve again */
    bool dropped;
};

/* Set the sink, and leave the rest zero. */
struct perf_order {
    const struct sink *sink;
    bool starts_with_gaps; /* each CPU has lost what came before its first event */
    ARRAY(bool) has_started;
    struct perf_round rounds[2];
    unsigned current;
    merge_heap heap;
    size_t run_start; /* of the run that is being gathered */
    uint64_t run_first_time, run_last_time;
    uint64_t newest, due;
};

void perf_order_hold(struct perf_order *order, const struct event *event);

/* Any record's time counts, though EVENT_OTHER is not kept. */
static inline void perf_order_add(struct perf_order *order, struct event *event)
{
    /* As in perf, a record without a time waits for nothing. */
    const bool timed = event->time != 0 && event->time != UINT64_MAX;
    if (timed && event->time > order->newest)
        order->newest = event->time;
    if (event->kind == EVENT_OTHER)
        return;
    event->line = 0;
    if (timed)
        perf_order_hold(order, event);
    else
        sink_take(order->sink, event);
}

void perf_order_end_round(struct perf_order *order);
/* Of a round that is dropped, only the gaps are delivered. */
void perf_order_finish(struct perf_order *order, bool drops_round);

#endif
