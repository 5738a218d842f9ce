/* What the timeline tells the next stage. */
#ifndef SCHED_LISTENER_H
#define SCHED_LISTENER_H

#include "bin/sched/interval.h"

struct task {
    struct identity id;
    /* No other live task has it, and it is small, so a stage can keep its tasks in an array. */
    uint32_t slot;

    /* The rest is the timeline's own. The open interval is forgotten at the next reset. */
    uint32_t cpu;
    uint64_t since, resets;
    uint8_t state;
    bool waking;        /* its last wake was a sched_waking */
    bool may_be_frozen; /* it left as R with no + */
    /* Its last event was a sched_waking that named this CPU, which has never switched. */
    bool has_unproved_cpu;
    uint32_t unproved_cpu;
};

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

/* What the timeline tells whoever keeps results pending. */
struct guard {
    void *context;
    void (*on_delay)(void *context, const struct task *task, const struct interval *delay);
    void (*on_gap)(void *context, const struct gap *gap);
    void (*on_batch)(void *context); /* after every few hundred events */
};

#endif
