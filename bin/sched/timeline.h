/* The state machine: turns events into the intervals in which each task ran, waited or slept. */
#ifndef SCHED_TIMELINE_H
#define SCHED_TIMELINE_H

#include "bin/sched/cpus.h"
#include "bin/sched/listener.h"

struct timeline {
    struct listener listener;
    struct cpus cpus;
    uint64_t batch_end; /* a moment */
    uint64_t first_time;
    bool has_begun;
    struct roster roster;
};

void timeline_start(struct timeline *timeline, struct listener listener, struct guard guard,
                    bool pinned);
/* For a sink, with the timeline as its context. Only TIMELINE_CLASSES and CLASS_DAMAGE change
 * anything. */
void timeline_add(void *context, const struct event *event);
/* The same, but first shows the event to a listener that has on_event. */
void timeline_show_and_add(void *context, const struct event *event);
/* At the end of the input: deals with the last gaps, and ends the RUNNING intervals. */
void timeline_finish(struct timeline *timeline);
/* Ends every task. */
void timeline_free(struct timeline *timeline);

#endif
