/* The cycles of each task: from when one was due until the task went to wait for the next. */
#ifndef SCHED_CYCLES_H
#define SCHED_CYCLES_H

#include "bin/sched/pass.h"
#include "bin/sched/timers.h"

/* From `woken` to its end, the last three times follow each other with no gap. */
struct cycle {
    uint64_t due, woken, first_run;
    uint64_t waited, ran, blocked;
    /* The time of the earliest event that a recording needs to show it. If it overran, which is to
     * say that it was due before its timer was armed, it needs the cycle before too. */
    uint64_t basis;
    bool overran;
    uint32_t cpu;       /* of its first run */
    struct identity id; /* at the wake */
};

struct open_cycle;

/* Set the first three, and leave the rest zero. */
struct cycles {
    const struct pass *pass;
    void *context;
    void (*on_cycle)(void *context, const struct cycle *cycle, struct stamp stamp);
    ARRAY(struct open_cycle) of_slot;
};

static inline uint64_t cycle_response(const struct cycle *cycle)
{
    return cycle->woken - cycle->due + cycle->waited + cycle->ran + cycle->blocked;
}

/* Ends the task's cycle and begins its next, at an event on which the timeline has yet to act. */
void cycles_begin(struct cycles *cycles, const struct timer_wake *wake, const struct event *event);
void cycles_add_interval(struct cycles *cycles, const struct task *task,
                         const struct interval *interval);
/* Once the input has ended: ends the cycle of a task that sleeps, at the start of that sleep. */
void cycles_end_asleep(struct cycles *cycles, const struct task *task);
/* The cycle that the task has begun since the last loss, and not ended; or NULL. */
const struct cycle *cycles_open(const struct cycles *cycles, const struct task *task);
void cycles_free(struct cycles *cycles);

#endif
