/* A scheduler event: what the readers make, and the timeline takes. */
#ifndef SCHED_EVENT_H
#define SCHED_EVENT_H

#include "common/number.h"

enum {
    SCHED_COMM_MAX = 15, /* the longest name that the kernel keeps */
    SCHED_NAME_MAX = 48, /* which grows if an editor replaces bytes that are not UTF-8 */
    SCHED_CPUS = 1 << 16,
    SCHED_NO_CPU = SCHED_CPUS,
};

enum sched_kind {
    SCHED_SWITCH,
    SCHED_WAKING,
    SCHED_WAKEUP,
    SCHED_WAKEUP_NEW,
    SCHED_STAT_RUNTIME,
    SCHED_LOSS,
    SCHED_OTHER,
};

enum sched_leaving {
    LEAVES_PREEMPTED,
    LEAVES_INTERRUPTIBLY,
    LEAVES_UNINTERRUPTIBLY,
    LEAVES_OTHERWISE,
    LEAVES_FOR_GOOD,
};

struct sched_subject {
    uint32_t tid;
    int32_t prio;
    struct slice name;
};

struct sched_event {
    enum sched_kind kind;
    uint32_t cpu;
    uint64_t time;              /* nanoseconds */
    uint64_t line;              /* 0 in a perf.data */
    struct sched_subject task;  /* leaving, woken or charged; a charge tells no priority */
    struct sched_subject next;  /* of a switch */
    enum sched_leaving leaving; /* of a switch */
    uint32_t target_cpu;        /* of a wake, or SCHED_NO_CPU */
    uint64_t runtime;           /* of a charge */
};

/* The kernel's number for a leaving state. The bit that marks a preemption varies by version. */
INLINE enum sched_leaving sched_leaving_of(uint64_t state)
{
    enum { INTERRUPTIBLE = 1, UNINTERRUPTIBLE = 2, DEAD = 16, ZOMBIE = 32, NO_LOAD = 1024 };
    if (state == 0 || state == 256 || state == 1024 || state == 2048 || state == 4096)
        return LEAVES_PREEMPTED;
    if (state & UNINTERRUPTIBLE && !(state & NO_LOAD))
        return LEAVES_UNINTERRUPTIBLY;
    if (state == DEAD || state == ZOMBIE)
        return LEAVES_FOR_GOOD;
    return state == INTERRUPTIBLE ? LEAVES_INTERRUPTIBLY : LEAVES_OTHERWISE;
}

/* Moves past the name of one of the five events and gives its kind, or else SCHED_OTHER. */
INLINE enum sched_kind sched_take_kind(const char **at)
{
    if (!take_literal(at, "sched_"))
        return SCHED_OTHER;
    if (take_literal(at, "switch"))
        return SCHED_SWITCH;
    if (take_literal(at, "stat_runtime"))
        return SCHED_STAT_RUNTIME;
    if (take_literal(at, "waking"))
        return SCHED_WAKING;
    if (take_literal(at, "wakeup"))
        return take_literal(at, "_new") ? SCHED_WAKEUP_NEW : SCHED_WAKEUP;
    return SCHED_OTHER;
}

#endif
