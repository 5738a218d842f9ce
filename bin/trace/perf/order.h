/*
 * Putting a perf.data's events in time order. perf empties one CPU's buffer after another, and
 * marks the end of each such round. Once a round has ended, nothing older than the newest record
 * of the round before is still to come, so two rounds are the most that must be kept.
 */
#ifndef PERF_ORDER_H
#define PERF_ORDER_H

#include "bin/trace/merge.h"
#include "bin/trace/queue.h"
#include "bin/trace/readers.h"

/* Events that are in order already: as a rule, one CPU's. */
struct perf_run {
    struct queue_position next;
    size_t end; /* the word after its last event; set once the next run begins, or the round ends */
};

struct perf_round {
    struct queue events;
    ARRAY(struct perf_run) runs;
};

/* Set the sink, and leave the rest zero. */
struct perf_order {
    struct sink *sink;
    bool starts_with_gaps; /* each CPU has lost what came before its first event */
    ARRAY(bool) has_started;
    struct perf_round rounds[2];
    uint64_t rounds_ended;
    merge_heap heap;
    uint64_t newest, due;
    bool drops_rest;
};

void perf_order_begin_run(struct perf_order *order, uint64_t time);

/* Any record's time counts, though EVENT_OTHER is not kept. */
static inline void perf_order_add(struct perf_order *order, struct event *event)
{
    /* As in perf, a record without a time waits for nothing. */
    const bool timed = event->time != 0 && event->time != UINT64_MAX;
    if (timed && event->time > order->newest)
        order->newest = event->time;
    if (event->kind == EVENT_OTHER)
        return;
    if (!timed) {
        event->line = 0;
        sink_put(order->sink, event);
        return;
    }
    struct perf_round *round = &order->rounds[order->rounds_ended % 2];
    if (round->runs.len == 0 || event->time < round->events.time)
        perf_order_begin_run(order, event->time);
    queue_add(&round->events, event);
}

/* The events up to that time. No more may be added until the round has been ended. */
void perf_order_hand_on(struct perf_order *order, uint64_t last);
void perf_order_end_round(struct perf_order *order);
/* Dropping the last round also drops the events that waited for it, except for losses. */
void perf_order_finish(struct perf_order *order, bool drops_round);

#endif
