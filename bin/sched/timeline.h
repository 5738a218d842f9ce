/* The state machine: turns events into the intervals in which each task ran, waited or slept. */
#ifndef SCHED_TIMELINE_H
#define SCHED_TIMELINE_H

#include "bin/sched/damage.h"
#include "bin/sched/filter.h"
#include "bin/sched/listener.h"
#include "common/map.h"

struct cpu {
    uint64_t era; /* of its last switch; 0 if it has had none */
    uint32_t tid; /* that it last switched to */
    /* Where in the hold, and when, a gap would have begun. */
    uint64_t gap_start, gap_time;
    uint64_t time; /* of its last switch or wake */
    /* The last leap ahead in that time: from when to when, and the position of what it ended. */
    uint64_t leap_from, leap_to, leap_position;
    bool has_gap;        /* a marker has named it */
    bool is_named;       /* by a wake that shows that a task ran there */
    uint64_t named_line; /* the first such */
};

/* Set the listener, the filter, hold.is_live, and an era of 1. Leave the rest zero. */
struct timeline {
    struct listener listener;
    struct filter *filter;
    struct map tasks;
    ARRAY(struct cpu) cpus;
    /* Each gap or seam begins an era, which forgets every open interval and who runs where at no
     * cost. */
    uint64_t era;
    uint64_t births, now;
    uint64_t last_break; /* the time at which a chain last broke */
    bool has_switches, has_charges;

    struct hold hold;
    uint64_t release_at;   /* the position at which to look for what is certain */
    uint64_t secured;      /* the position up to which no gap of a known CPU can reach */
    uint64_t last_written; /* the position after the last delay that the listener got back */
    uint64_t longest[2];   /* of the delays released before `secured`, and since */
    struct damage damage;
};

/* A sink's calls, whose context is a timeline. The second is the first for a listener with
 * on_event. */
void timeline_take(void *context, const struct event *event);
void timeline_take_with_causes(void *context, const struct event *event);
void timeline_release(void *context);
/* Releases everything, as no marker can come any more. */
void timeline_release_all(struct timeline *timeline);
void timeline_take_gap(struct timeline *timeline, const struct event *event);

void timeline_add_cpus(struct timeline *timeline, uint32_t last);

static inline struct cpu *timeline_cpu(struct timeline *timeline, uint32_t number)
{
    if (number >= timeline->cpus.len)
        timeline_add_cpus(timeline, number);
    return &timeline->cpus.at[number];
}

/* Whether the task is waiting for a CPU, as far as the trace has told. */
static inline bool timeline_is_waiting(const struct timeline *timeline, const struct task *task)
{
    return task->era == timeline->era &&
           (is_delay(task->state) || (is_sleep(task->state) && task->waking));
}

#endif
