/* Where each task waits, and who woke it: with the CPUs' history, that explains a delay. */
#ifndef BLAME_PLACE_H
#define BLAME_PLACE_H

#include "bin/blame/history.h"
#include "bin/sched/timeline.h"

/* Set the timeline, and leave the rest zero. Each task's account is used here. */
struct places {
    struct timeline *timeline;
    struct history history;
    ARRAY(uint32_t)
    last_waking; /* by CPU: the tid, if its last switch, wake or move was a waking */
    size_t events_since_trim;
    bool has_moves;
    uint64_t unseen_moves;
};

/* A listener's on_event, on_step and on_end. */
void places_take(struct places *places, const struct event *event);
void places_step(struct places *places, struct task *task, enum step step,
                 const struct event *event);
void places_forget(struct task *task);

/* Notes where the delay has ended. This comes before it is explained. */
void places_arrive(struct places *places, struct task *task, uint32_t cpu);
/* Sets the shares to who held the task's CPUs during the delay, and returns its waker. */
struct holder places_explain(struct places *places, const struct task *task,
                             const struct interval *delay, struct shares *shares);
/* Warns if moves went unseen, and begins another trace. */
void places_finish(struct places *places, const char *file);

#endif
