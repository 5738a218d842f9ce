/* The state machine: turns events into the intervals in which each task ran, waited or slept. */
#ifndef SCHED_TIMELINE_H
#define SCHED_TIMELINE_H

#include "bin/sched/cpus.h"
#include "bin/sched/stage.h"

/* Only the pass looks inside. Stages ask through the functions below. */
struct timeline {
    struct stage listener; /* which is told of changes and intervals */
    struct cpus cpus;
    uint64_t next_sweep; /* a moment */
    uint64_t first_time;
    bool has_begun;
    struct roster roster;
};

void timeline_start(struct timeline *timeline, struct stage listener, struct guard guard,
                    bool pinned);
/* For a sink, whose context is the timeline. It acts only on TIMELINE_CLASSES and on damage. */
void timeline_add(void *context, const struct event *event);
/* At the end of the input: deals with the last gaps, and ends the RUNNING intervals. */
void timeline_finish(struct timeline *timeline);
/* Ends every task. */
void timeline_free(struct timeline *timeline);

/* That of the last event on which it has begun to act. */
static inline uint64_t timeline_moment(const struct timeline *timeline)
{
    return timeline->cpus.moment;
}

/* The time of the last switch, wake or charge. */
static inline uint64_t timeline_now(const struct timeline *timeline)
{
    return timeline->cpus.now;
}

/* Whether a gap is under way that will withdraw every result of that risk. */
static inline bool timeline_in_gap(const struct timeline *timeline, enum risk risk)
{
    return timeline->cpus.silent > 0 && risk == RISK_ANY_GAP;
}

/* The live task with that tid, or NULL. */
static inline const struct task *timeline_task(const struct timeline *timeline, uint32_t tid)
{
    return roster_find(&timeline->roster, tid);
}

/* Each live task in turn, in no order, and then NULL. *index starts at 0. */
static inline const struct task *timeline_next_task(const struct timeline *timeline, size_t *index)
{
    return roster_next(&timeline->roster, index);
}

static inline bool timeline_knows_task_on(const struct timeline *timeline, uint32_t cpu)
{
    const struct cpus *cpus = &timeline->cpus;
    return cpu < cpus->list.len && cpus_know_task_on(cpus, &cpus->list.at[cpu]);
}

/* The task that the CPU last switched to; NULL if that is idle or unknown. */
const struct task *timeline_task_on(const struct timeline *timeline, uint32_t cpu);
/* The time of the CPU's last switch, or UINT64_MAX if it has had none. */
uint64_t timeline_switch_time(const struct timeline *timeline, uint32_t cpu);

#endif
