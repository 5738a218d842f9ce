/* What the timeline tells the next stage. */
#ifndef SCHED_LISTENER_H
#define SCHED_LISTENER_H

#include "bin/sched/roster.h"

/* Each is a bit, so that several make a set. */
enum change {
    TASK_LEFT = 1 << 0, /* its CPU */
    TASK_WOKEN = 1 << 1,
    TASK_WOKEN_EARLY = 1 << 2, /* while it still ran */
    TASK_WAKE_CONFIRMED = 1 << 3,
    TASK_CHARGED = 1 << 4,
    TASK_ENDED = 1 << 5, /* or the input has. There is no event, and its slot will serve another */
};

struct listener {
    void *context;
    unsigned states; /* a bit for each that on_interval is called for */
    void (*on_interval)(void *context, const struct task *task, const struct interval *ended);
    unsigned changes; /* that on_change is called for */
    void (*on_change)(void *context, const struct task *task, enum change change,
                      const struct event *event);
    /* If set, it is shown each event before the timeline acts on it. */
    void (*on_event)(void *context, const struct event *event);
};

#endif
