/*
 * The one table of tracepoints, from which every reader, the queue and the recorder work. A new
 * tracepoint is a row here, and a kind and a member in event.h.
 */
#ifndef TRACE_TRACEPOINTS_H
#define TRACE_TRACEPOINTS_H

#include "bin/trace/event.h"

#include <stddef.h>

/* Each is a bit, so that several make a set. */
enum event_class {
    CLASS_SWITCH = 1 << 0,
    CLASS_WAKE = 1 << 1,
    CLASS_CHARGE = 1 << 2,
    CLASS_SCHEDULING = 1 << 3, /* what else the scheduler does to a task */
    CLASS_INTERRUPT = 1 << 4,
    CLASS_TIMER = 1 << 5,
    CLASS_DAMAGE = 1 << 6, /* no tracepoints, but what a reader finds among them */
    /* The five events from which the timeline is made. */
    TIMELINE_CLASSES = CLASS_SWITCH | CLASS_WAKE | CLASS_CHARGE,
    ALL_CLASSES = INT32_MAX,
};

enum field_type {
    FIELD_NONE,
    /* The members of a struct subject, which always stand in this order. */
    FIELD_COMM,
    FIELD_TID,
    FIELD_PRIO,
    FIELD_TEXT,   /* a struct slice */
    FIELD_SIGNED, /* an int32_t */
    /* A uint32_t. */
    FIELD_NUMBER,
    FIELD_CPU,
    FIELD_HANDLED, /* which text spells as a word */
    /* A uint64_t. */
    FIELD_LONG,
    FIELD_STATE,
    FIELD_POINTER,
};

enum { MOST_FIELDS = 7 };

struct field {
    struct slice label; /* as text has it: a space, the field's name, and = */
    enum field_type type;
    uint32_t member; /* its offset in struct event */
};

struct tracepoint {
    struct slice system, name; /* empty for what is no tracepoint */
    enum event_class of_class;
    bool is_optional;                 /* some kernels lack it, and a recording can do without */
    struct field fields[MOST_FIELDS]; /* in the order of the text */
};

/* clang-format off */
#define FIELD(name, type, member) {SLICE_INIT(" " name "="), FIELD_##type, offsetof(struct event, member)}
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a member takes none */
#define TASK_FIELDS(prefix, subject) FIELD(prefix "comm", COMM, subject.name), FIELD(prefix "pid", TID, subject.tid)
#define WAKE_FIELDS TASK_FIELDS("", wake.task), FIELD("prio", PRIO, wake.task.prio), FIELD("target_cpu", CPU, wake.target_cpu)
#define TRACEPOINT(system, name, of_class, ...) {SLICE_INIT(system), SLICE_INIT(name), CLASS_##of_class, false, {__VA_ARGS__}}
#define OPTIONAL(system, name, of_class, ...) {SLICE_INIT(system), SLICE_INIT(name), CLASS_##of_class, true, {__VA_ARGS__}}

/* It stands in a header so that the compiler can make straight code of a row. */
static const struct tracepoint tracepoints[EVENT_KINDS] = {
    [EVENT_SWITCH] = TRACEPOINT("sched", "sched_switch", SWITCH,
        TASK_FIELDS("prev_", switched.prev), FIELD("prev_prio", PRIO, switched.prev.prio),
        FIELD("prev_state", STATE, switched.state),
        TASK_FIELDS("next_", switched.next), FIELD("next_prio", PRIO, switched.next.prio)),
    [EVENT_CHARGE] = TRACEPOINT("sched", "sched_stat_runtime", CHARGE,
        TASK_FIELDS("", charge.task), FIELD("runtime", LONG, charge.nsec)),
    [EVENT_WAKING] = OPTIONAL("sched", "sched_waking", WAKE, WAKE_FIELDS),
    [EVENT_WAKEUP] = TRACEPOINT("sched", "sched_wakeup", WAKE, WAKE_FIELDS),
    [EVENT_WAKEUP_NEW] = TRACEPOINT("sched", "sched_wakeup_new", WAKE, WAKE_FIELDS),
    [EVENT_MOVE] = TRACEPOINT("sched", "sched_migrate_task", SCHEDULING,
        TASK_FIELDS("", move.task), FIELD("prio", PRIO, move.task.prio),
        FIELD("orig_cpu", CPU, move.from_cpu), FIELD("dest_cpu", CPU, move.to_cpu)),
    [EVENT_SET_PRIO] = OPTIONAL("sched", "sched_pi_setprio", SCHEDULING,
        TASK_FIELDS("", set_prio.task), FIELD("oldprio", PRIO, set_prio.task.prio),
        FIELD("newprio", SIGNED, set_prio.prio)),
    [EVENT_HARD_ENTRY] = TRACEPOINT("irq", "irq_handler_entry", INTERRUPT,
        FIELD("irq", NUMBER, hardirq.number), FIELD("name", TEXT, hardirq.name)),
    [EVENT_HARD_EXIT] = TRACEPOINT("irq", "irq_handler_exit", INTERRUPT,
        FIELD("irq", NUMBER, hardirq.number), FIELD("ret", HANDLED, hardirq.handled)),
    [EVENT_SOFT_ENTRY] = TRACEPOINT("irq", "softirq_entry", INTERRUPT,
        FIELD("vec", NUMBER, softirq.vector)),
    [EVENT_SOFT_EXIT] = TRACEPOINT("irq", "softirq_exit", INTERRUPT,
        FIELD("vec", NUMBER, softirq.vector)),
    [EVENT_TIMER_START] = TRACEPOINT("timer", "hrtimer_start", TIMER,
        FIELD("hrtimer", POINTER, timer.id), FIELD("expires", LONG, timer.expires),
        FIELD("softexpires", LONG, timer.soft_expires)),
    [EVENT_TIMER_ENTRY] = TRACEPOINT("timer", "hrtimer_expire_entry", TIMER,
        FIELD("hrtimer", POINTER, timer.id), FIELD("now", LONG, timer.now)),
    [EVENT_TIMER_EXIT] = TRACEPOINT("timer", "hrtimer_expire_exit", TIMER,
        FIELD("hrtimer", POINTER, timer.id)),
    [EVENT_TIMER_EXPIRED] = OPTIONAL("timer", "hrtimer_start_expired", TIMER,
        FIELD("hrtimer", POINTER, timer.id)),
    [EVENT_MARKER] = TRACEPOINT("", "", DAMAGE, FIELD("", LONG, marker.lost)),
    [EVENT_SEAM] = TRACEPOINT("", "", DAMAGE, FIELD("", NUMBER, seam.cause), FIELD("", LONG, seam.lines)),
};
/* clang-format on */

_Static_assert(EVENT_KINDS <= 32, "a set of kinds is a uint32_t");

/* These loops are unrolled, so that nothing is left of them where the row is a constant. */
#define FOR_EACH_KIND(kind) \
    _Pragma("GCC unroll 32") for (enum event_kind kind = 0; (kind) < EVENT_KINDS; (kind)++)
#define FOR_EACH_FIELD(i) _Pragma("GCC unroll 7") for (size_t i = 0; (i) < MOST_FIELDS; (i)++)

/*
 * Calls function(row, ...). Each frequent kind gets a copy of it, in which the row is a constant.
 */
#define WITH_ROW(kind, function, ...) \
    ((kind) == EVENT_SWITCH      ? function(&tracepoints[EVENT_SWITCH], __VA_ARGS__) \
     : (kind) == EVENT_CHARGE    ? function(&tracepoints[EVENT_CHARGE], __VA_ARGS__) \
     : kind_is(kind, CLASS_WAKE) ? function(&tracepoints[EVENT_WAKING], __VA_ARGS__) \
                                 : function(&tracepoints[kind], __VA_ARGS__))

/* Of classes that are a constant, the compiler makes a constant of the kinds. */
ALWAYS_INLINE bool kind_is(enum event_kind kind, unsigned classes)
{
    uint32_t kinds = 0;
    FOR_EACH_KIND (other)
        kinds |= tracepoints[other].of_class & classes ? 1U << other : 0;
    return kinds >> kind & 1;
}

static inline struct slice field_name(const struct field *field)
{
    return slice_between(field->label.at + 1, slice_end(field->label) - 1);
}

static inline bool field_is_text(const struct field *field)
{
    return field->type == FIELD_COMM || field->type == FIELD_TEXT;
}

static inline bool field_is_long(const struct field *field)
{
    return field->type == FIELD_LONG || field->type == FIELD_STATE || field->type == FIELD_POINTER;
}

static inline void *field_in(struct event *event, const struct field *field)
{
    return (char *)event + field->member;
}

/* Sets a field that is no text. False if the value is too large for what the field means. */
static inline bool field_set(struct event *event, const struct field *field, uint64_t value)
{
    if (field_is_long(field))
        *(uint64_t *)field_in(event, field) = value;
    else
        *(uint32_t *)field_in(event, field) = (uint32_t)value;
    return field->type == FIELD_TID ? value <= INT32_MAX
                                    : field->type != FIELD_CPU || value < CPU_LIMIT;
}

/* Moves past the name of a tracepoint of these classes and gives its kind, or else EVENT_OTHER.
 * What follows is for the caller to check. */
ALWAYS_INLINE enum event_kind take_tracepoint_name(const char **at, unsigned classes)
{
    FOR_EACH_KIND (kind) {
        const char *end = *at;
        if (tracepoints[kind].of_class & classes & ~(unsigned)CLASS_DAMAGE &&
            take_slice(&end, tracepoints[kind].name) && *end != '_') {
            *at = end;
            return kind;
        }
    }
    return EVENT_OTHER;
}

#endif
