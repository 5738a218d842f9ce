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
    enum timer_mode mode;
    struct timer *older, *newer;
};

struct timer_wake {
    const struct task *task; /* NULL if the event is none */
    struct timer timer;
    uint64_t due, late_from; /* on the trace's clock; the second is when its slack ran out */
    uint64_t note;           /* which a later stage may set, for the cycle that this begins */
};

struct timers_cpu;
struct timers_task;

struct timers {
    const struct timeline *timeline;
    struct timer_wake wake; /* that the switch, wake or timer event at hand is */
    /* The task that it wakes, if it comes of a timer whose start the trace does not show. */
    const struct task *woken_unawares;
    /* By id, whether the start of a timer that no task armed was seen: lately, and before that. */
    struct map started[2];
    struct map armed; /* by id */
    struct timer *oldest, *newest;
    ARRAY(struct timers_cpu) cpus;
    ARRAY(struct timers_task) of_slot;
};

struct stage timers_stage(struct timers *timers, const struct pass *pass);
/* `is_fresh` says that the task has armed the timer since it was last woken. */
typedef void timer_visitor(void *context, const struct task *task, const struct timer *timer,
                           bool is_fresh);
/* Visits each timer that has yet to wake the live task that armed it. */
void timers_visit(const struct timers *timers, timer_visitor *visit, void *context);

#endif
