/* An event of a Linux trace: what every reader makes, and hands to a sink. */
#ifndef TRACE_EVENT_H
#define TRACE_EVENT_H

#include "common/number.h"

enum {
    COMM_MOST = 15,      /* the longest name that the kernel keeps for a task */
    TASK_NAME_MOST = 48, /* which grows if an editor replaces bytes that are not UTF-8 */
    CPU_LIMIT = 1 << 16,
    NO_CPU = CPU_LIMIT,
};

enum event_kind {
    /* What tasks do. */
    EVENT_SWITCH,
    EVENT_WAKING,
    EVENT_WAKEUP,
    EVENT_WAKEUP_NEW,
    EVENT_CHARGE,
    /* The causes of a wait, which are read only for a sink that wants them. */
    EVENT_MOVE,
    EVENT_HARD_ENTRY,
    EVENT_HARD_EXIT,
    EVENT_SOFT_ENTRY,
    EVENT_SOFT_EXIT,
    /* Marks of damage. */
    EVENT_GAP,       /* its CPU has lost events, up to here */
    EVENT_JOIN,      /* another trace begins */
    EVENT_LINES_CUT, /* the console dropped lines of every CPU */
    EVENT_RING_FULL, /* a ring stopped, at a place that nothing marks */
    EVENT_OTHER,

    FIRST_CAUSE = EVENT_MOVE,
    TRACEPOINTS = EVENT_GAP,
};

enum leaving {
    LEAVES_PREEMPTED,
    LEAVES_RUNNABLE, /* R with no +, as some kernels log a frozen task too */
    LEAVES_INTERRUPTIBLY,
    LEAVES_UNINTERRUPTIBLY,
    LEAVES_OTHERWISE,
    LEAVES_FOR_GOOD,
};

/* Bits of an event's common_flags, which say what its CPU was doing. Text may lack them. */
enum { FLAGS_HARD = 0x48, FLAGS_SOFT = 0x10, FLAGS_UNKNOWN = 0x100 };

struct subject {
    uint32_t tid;
    int32_t prio;
    struct slice name;
};

/* A reader sets only the members that the kind has. Names are valid during the call. */
struct event {
    enum event_kind kind;
    uint32_t cpu;         /* NO_CPU for a gap that names none */
    uint64_t time;        /* nanoseconds */
    uint64_t line;        /* 0 in a binary file */
    struct subject task;  /* leaving, woken, moved, or charged (no priority); a hard entry's name */
    struct subject next;  /* of a switch */
    enum leaving leaving; /* of a switch */
    uint32_t flags;       /* of a wake, if causes are wanted */
    uint32_t target_cpu;  /* of a wake or a move, or NO_CPU */
    uint64_t number; /* nanoseconds charged, a softirq's vector, or events lost (0 if unknown) */
};

struct sink {
    void *context;
    void (*take)(void *context, const struct event *event);
    void (*pause)(void *context); /* a live input is about to be waited for */
    bool wants_causes;
    const bool *has_switches; /* the sink's own note of whether one has come */
};

static inline void sink_take(const struct sink *sink, const struct event *event)
{
    sink->take(sink->context, event);
}

static inline bool event_is_wake(enum event_kind kind)
{
    return kind >= EVENT_WAKING && kind <= EVENT_WAKEUP_NEW;
}

/* The kernel's number for a leaving state. The bit that marks a preemption varies by version. */
static inline enum leaving leaving_of(uint64_t state)
{
    enum { INTERRUPTIBLE = 1, UNINTERRUPTIBLE = 2, DEAD = 16, ZOMBIE = 32, NO_LOAD = 1024 };
    if (state <= INTERRUPTIBLE)
        return state == 0 ? LEAVES_RUNNABLE : LEAVES_INTERRUPTIBLY;
    if (state == 256 || state == 1024 || state == 2048 || state == 4096)
        return LEAVES_PREEMPTED;
    if (state & UNINTERRUPTIBLE && !(state & NO_LOAD))
        return LEAVES_UNINTERRUPTIBLY;
    return state == DEAD || state == ZOMBIE ? LEAVES_FOR_GOOD : LEAVES_OTHERWISE;
}

static inline enum event_kind take_interrupt_name(const char **at)
{
    const bool is_hard = take_literal(at, "irq_handler_");
    if (!is_hard && !take_literal(at, "softirq_"))
        return EVENT_OTHER;
    if (take_literal(at, "entry"))
        return is_hard ? EVENT_HARD_ENTRY : EVENT_SOFT_ENTRY;
    return !take_literal(at, "exit") ? EVENT_OTHER : is_hard ? EVENT_HARD_EXIT : EVENT_SOFT_EXIT;
}

/* Moves past the name of a tracepoint that is wanted and gives its kind, or else EVENT_OTHER. */
static inline enum event_kind take_tracepoint_name(const char **at, bool wants_causes)
{
    if (!take_literal(at, "sched_"))
        return wants_causes ? take_interrupt_name(at) : EVENT_OTHER;
    if (take_literal(at, "switch"))
        return EVENT_SWITCH;
    if (take_literal(at, "stat_runtime"))
        return EVENT_CHARGE;
    if (take_literal(at, "waking"))
        return EVENT_WAKING;
    if (take_literal(at, "wakeup"))
        return take_literal(at, "_new") ? EVENT_WAKEUP_NEW : EVENT_WAKEUP;
    return wants_causes && take_literal(at, "migrate_task") ? EVENT_MOVE : EVENT_OTHER;
}

#endif
