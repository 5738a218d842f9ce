/* The states of a task, and their names. */
#ifndef SCHED_STATE_H
#define SCHED_STATE_H

#include "common/slice.h"

enum state {
    UNKNOWN,
    RUNNING,
    WOKEN,
    PREEMPTED,
    STARVED,
    SLEEPING,
    SLEEPING_UNINTERRUPTIBLY,
    INTERRUPTED, /* a part of a RUNNING interval, of which only sched-blame knows */
};

/* Sets of states. A wait is STARVED if it never ends, so that is not among those that do. */
enum {
    DELAYS = 1 << WOKEN | 1 << PREEMPTED,
    SLEEPS = 1 << SLEEPING | 1 << SLEEPING_UNINTERRUPTIBLY,
    ENDED_STATES = 1 << RUNNING | DELAYS | SLEEPS,
};

static inline bool is_delay(enum state state)
{
    return state == WOKEN || state == PREEMPTED;
}

static inline bool is_sleep(enum state state)
{
    return state == SLEEPING || state == SLEEPING_UNINTERRUPTIBLY;
}

static const struct slice state_names[] = {
    [RUNNING] = SLICE_INIT("RUNNING"),
    [WOKEN] = SLICE_INIT("WOKEN"),
    [PREEMPTED] = SLICE_INIT("PREEMPTED"),
    [STARVED] = SLICE_INIT("STARVED"),
    [SLEEPING] = SLICE_INIT("SLEEPING"),
    [SLEEPING_UNINTERRUPTIBLY] = SLICE_INIT("SLEEPING_UNINTERRUPTIBLY"),
    [INTERRUPTED] = SLICE_INIT("INTERRUPTED"),
};

static inline struct slice state_name(enum state state)
{
    return state_names[state];
}

/* The states that the value of --state names, a bit for each; or a usage error. */
unsigned option_states(char *list);

#endif
