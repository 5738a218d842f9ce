/* An event of a Linux trace, as every reader makes it. tracepoints.h describes each kind. */
#ifndef TRACE_EVENT_H
#define TRACE_EVENT_H

#include "common/number.h"

enum {
    COMM_MOST = 15,      /* the longest name that the kernel keeps for a task */
    TASK_NAME_MOST = 48, /* which grows if an editor replaces bytes that are not UTF-8 */
    MARK_MOST = 4096,
    CPU_LIMIT = 1 << 16,
    NO_CPU = CPU_LIMIT,
    UNNAMED_TID = 1 << 22, /* Linux gives no task a tid this high */
};

#define CPU_LIMIT_PASSED "a CPU's number is past the limit of 65,535"
#define NAME_LIMIT_PASSED "a task's name is longer than the limit of 48 bytes"

/* Their order means nothing. */
enum event_kind {
    EVENT_OTHER, /* one that is not read */
    EVENT_SWITCH,
    EVENT_CHARGE,
    EVENT_WAKING,
    EVENT_WAKEUP,
    EVENT_WAKEUP_NEW,
    EVENT_MOVE,
    EVENT_SET_PRIO,
    EVENT_HARD_ENTRY,
    EVENT_HARD_EXIT,
    /* On x86 most interrupts have no handler of their own, but these events. */
    EVENT_TICK_ENTRY,
    EVENT_TICK_EXIT,
    EVENT_RESCHEDULE_ENTRY,
    EVENT_RESCHEDULE_EXIT,
    EVENT_CALL_ENTRY,
    EVENT_CALL_EXIT,
    EVENT_SINGLE_CALL_ENTRY,
    EVENT_SINGLE_CALL_EXIT,
    EVENT_IRQ_WORK_ENTRY,
    EVENT_IRQ_WORK_EXIT,
    EVENT_SOFT_ENTRY,
    EVENT_SOFT_EXIT,
    EVENT_TIMER_START,
    EVENT_TIMER_ENTRY,
    EVENT_TIMER_EXIT,
    EVENT_TIMER_EXPIRED, /* it was due already when it was started, and will not fire */
    EVENT_MARK,          /* what a program has written to trace_marker */
    EVENT_LOSS,          /* stands at the end of a gap, in which its CPU has lost events */
    EVENT_SEAM,          /* on every CPU, what follows does not go on from what came before */
    EVENT_KINDS,
};

/* Bits of an event's common_flags, which say what its CPU was doing. Text may lack them. */
enum { FLAGS_HARD = 0x08, FLAGS_SOFT = 0x10, FLAGS_UNKNOWN = 0x100 };

/* The states in which a task leaves its CPU, as Linux has numbered them since 4.14. */
#define LEAVING_LETTERS "SDTtXZPI" /* one for each bit */
enum {
    LEFT_RUNNABLE = 0,
    LEFT_INTERRUPTIBLY = 1,
    LEFT_UNINTERRUPTIBLY = 2,
    LEFT_DEAD = 16,
    LEFT_ZOMBIE = 32,
    LEFT_IDLE = 128,
    LEFT_PREEMPTED = 256,
    LEFT_NO_LOAD = 1024, /* with LEFT_UNINTERRUPTIBLY, what later kernels call LEFT_IDLE */
};

/* The bit that marks a preemption varies by version. */
static inline bool left_preempted(uint64_t state)
{
    return state == LEFT_PREEMPTED || state == 1024 || state == 2048 || state == 4096;
}

enum timer_mode { MODE_UNKNOWN, MODE_ABSOLUTE, MODE_RELATIVE };

/* The kernel's number for a mode is odd if that is relative. */
static inline enum timer_mode timer_mode_of(uint64_t number)
{
    return number % 2 == 1 ? MODE_RELATIVE : MODE_ABSOLUTE;
}

enum { HRTIMER_SOFTIRQ = 8 }; /* the vector in which soft timers fire */

enum seam_cause { SEAM_JOINED, SEAM_LINES_LOST, SEAM_ZEROS, SEAM_CAUSES };

/* A task that an event speaks of. */
struct subject {
    struct slice name;
    uint32_t tid;
    int32_t prio;
};

/* Its slices are valid only during the call that hands it on. */
struct event {
    enum event_kind kind;
    uint32_t cpu;  /* NO_CPU for a loss that names none */
    uint64_t time; /* nanoseconds */
    uint64_t line; /* 0 in a binary file */
    uint32_t flags;
    union {
        struct {
            struct subject prev, next;
            uint64_t state; /* in which `prev` leaves */
        } switched;
        struct {
            struct subject task;
            uint32_t target_cpu; /* NO_CPU where the line may be cut */
        } wake;
        struct {
            struct subject task; /* without a priority */
            uint64_t nsec;
        } charge;
        struct {
            struct subject task;
            uint32_t from_cpu, to_cpu; /* NO_CPU where the line may be cut */
        } move;
        struct {
            struct subject task; /* with its old priority */
            int32_t prio;
        } set_prio;
        struct {
            uint32_t number;
            struct slice name; /* of an entry */
            uint32_t handled;  /* of an exit */
        } hardirq;
        struct {
            uint32_t vector;
        } softirq;
        struct {
            uint64_t id; /* its pointer, or 0 where text hides that */
            /* On the timer's own clock: two times of a start, and one of an entry. */
            uint64_t expires, soft_expires, now;
            uint32_t mode; /* of a start: an enum timer_mode */
        } timer;
        struct {
            struct slice text; /* any bytes */
        } mark;
        struct {
            uint64_t count; /* how many events, or 0 if it does not say */
        } loss;
        struct {
            uint32_t cause; /* an enum seam_cause */
            uint64_t lines; /* that the console lost */
        } seam;
    };
};

/* The kernel ends a mark with a newline, which is no part of it. */
static inline struct slice mark_text(struct slice written)
{
    written.len = strnlen(written.at, written.len < MARK_MOST ? written.len : MARK_MOST);
    while (written.len > 0 && slice_end(written)[-1] == '\n')
        written.len--;
    return written;
}

/* A switch that does not say who leaves has a task of UNNAMED_TID plus the CPU end. */
static inline bool event_names_leaver(const struct event *event)
{
    return event->switched.prev.tid != UNNAMED_TID + event->cpu ||
           event->switched.state != LEFT_DEAD;
}

static inline bool event_joins_traces(const struct event *event)
{
    return event->kind == EVENT_SEAM && event->seam.cause == SEAM_JOINED;
}

#endif
