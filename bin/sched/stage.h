/*
 * A stage is one step of an analysis: some state, and the callbacks that keep it up to date. A
 * program adds its stages to the pass, which makes each call to all of them in that order. So a
 * stage can rely on the earlier ones to have seen what it is shown.
 */
#ifndef SCHED_STAGE_H
#define SCHED_STAGE_H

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

/* Any callback may be NULL. Each of the first three is called only for the set that precedes it. */
struct stage {
    void *context;
    /* The event is shown before the timeline acts on it. */
    unsigned classes;
    void (*on_event)(void *context, const struct event *event);
    unsigned changes;
    void (*on_change)(void *context, const struct task *task, enum change change,
                      const struct event *event);
    /* The set has a bit for each state. The wait of a STARVED task comes last of all. */
    unsigned states;
    bool is_filtered; /* it is shown only the intervals that the filters keep */
    void (*on_interval)(void *context, const struct task *task, const struct interval *ended);
    /* The stage must drop whatever it keeps that the gap withdraws. */
    void (*on_gap)(void *context, const struct gap *gap);
    /* The input has ended. The tasks are still there, and results can still be added. */
    void (*on_end)(void *context);
    /* Every result has been released. This is left out if the trace has nothing to report. */
    void (*on_report)(void *context);
    void (*on_free)(void *context);
};

#endif
