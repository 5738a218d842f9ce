/* The timers that tasks arm, and the wakes that come of them. */
#ifndef CYCLE_TIMERS_H
#define CYCLE_TIMERS_H

#include "bin/sched/pass.h"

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

struct timers {
    const struct timeline *timeline;
    struct timer_wake wake; /* that the switch, wake or timer event at hand is */
    struct map armed;       /* by id */
    struct timer *oldest, *newest;
    ARRAY(struct timers_cpu) cpus;
    ARRAY(struct timers_task) of_slot;
};

struct stage timers_stage(struct timers *timers, const struct pass *pass);
/* The task that armed the timer, if it sleeps and has not been woken since; else NULL. */
const struct task *timers_waiter(const struct timers *timers, const struct timer *timer);
/* For how long that task's timer has been due at the time, slack included; 0 if that is unknown. */
uint64_t timers_overdue(const struct timers *timers, const struct task *task,
                        const struct timer *timer, uint64_t time);

#endif
