/* The timers that tasks arm, and the wakes that come of them. */
#ifndef SCHED_TIMERS_H
#define SCHED_TIMERS_H

#include "bin/sched/timeline.h"

/* One that a task has armed, and that has yet to fire. */
struct timer {
    uint64_t id;
    uint32_t tid;
    uint64_t birth;                 /* of that task */
    uint64_t armed_at, moment;      /* on the trace's clock, and in its order */
    uint64_t arrived_at;            /* when the task came to the CPU on which it armed it */
    uint64_t expires, soft_expires; /* on its own clock */
    struct timer *older, *newer;
};

struct timer_wake {
    const struct task *task; /* NULL if the event is none */
    uint64_t due, armed_at;
    uint64_t late_from; /* when its slack ran out */
    uint64_t basis;     /* the time of the earliest event from which `due` follows */
};

struct timers_cpu;
struct timers_task;

/* Set the timeline, and leave the rest zero. */
struct timers {
    const struct timeline *timeline;
    struct map armed; /* by id */
    struct timer *oldest, *newest;
    ARRAY(struct timers_cpu) cpus;
    ARRAY(struct timers_task) of_slot;
};

/* Takes any event, before the timeline does. */
struct timer_wake timers_add(struct timers *timers, const struct event *event);
/* The task that armed the timer, if it sleeps and has not been woken since; else NULL. */
const struct task *timers_waiter(const struct timers *timers, const struct timer *timer);
/* For how long that task's timer has been due at the time, slack included; 0 if that is unknown. */
uint64_t timers_overdue(const struct timers *timers, const struct task *task,
                        const struct timer *timer, uint64_t time);
void timers_free(struct timers *timers);

#endif
