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
    CLASS_HARDIRQ = 1 << 4,
    CLASS_SOFTIRQ = 1 << 5,
    CLASS_TIMER = 1 << 6,
    CLASS_MARK = 1 << 7,
    CLASS_DAMAGE = 1 << 8, /* no tracepoints, but what a reader finds among them */
    CLASS_INTERRUPT = CLASS_HARDIRQ | CLASS_SOFTIRQ,
    /* The five events from which the timeline is made. */
    TIMELINE_CLASSES = CLASS_SWITCH | CLASS_WAKE | CLASS_CHARGE,
    ALL_CLASSES = INT32_MAX,
};

enum field_type {
    FIELD_NONE,
    /* A task's name, tid and priority, as a struct subject has them. */
    FIELD_COMM,
    FIELD_TID,
    FIELD_PRIO,
    FIELD_TEXT,   /* a struct slice */
    FIELD_MARK,   /* the same, but it runs to the end of its event */
    FIELD_SIGNED, /* an int32_t */
    /* A uint32_t. */
    FIELD_NUMBER,
    FIELD_CPU,
    FIELD_HANDLED, /* which text spells as a word */
    FIELD_MODE,    /* of a timer, which older kernels and some texts leave out */
    /* A uint64_t. */
    FIELD_LONG,
    FIELD_STATE,
    FIELD_POINTER,
};

enum { MOST_FIELDS = 7 };

struct field {
    struct slice label; /* as text has it: a space, the field's name, and = */
    enum field_type type;
    uint16_t member;      /* its offset in struct event */
    uint16_t in_perfetto; /* its number in the message */
};

struct tracepoint {
    struct slice system, name; /* empty for what is no tracepoint */
    enum event_class of_class;
    uint16_t in_perfetto;             /* the number of its message, or 0 if that is not read */
    bool is_optional;                 /* some kernels lack it, and a recording can do without */
    struct field fields[MOST_FIELDS]; /* in the order of the text */
};

/* clang-format off */
#define FIELD(name, number, type, member) {SLICE_INIT(" " name "="), FIELD_##type, offsetof(struct event, member), number}
/* NOLINTNEXTLINE(bugprone-macro-parentheses): a member takes none */
#define TASK_FIELDS(prefix, comm, pid, subject) FIELD(prefix "comm", comm, COMM, subject.name), FIELD(prefix "pid", pid, TID, subject.tid)
#define WAKE_FIELDS TASK_FIELDS("", 1, 2, wake.task), FIELD("prio", 3, PRIO, wake.task.prio), FIELD("target_cpu", 5, CPU, wake.target_cpu)
#define TRACEPOINT(system, name, number, of_class, ...) {SLICE_INIT(system), SLICE_INIT(name), CLASS_##of_class, number, false, {__VA_ARGS__}}
#define OPTIONAL(system, name, number, of_class, ...) {SLICE_INIT(system), SLICE_INIT(name), CLASS_##of_class, number, true, {__VA_ARGS__}}
#define VECTOR(name, message) OPTIONAL("irq_vectors", name, message, HARDIRQ, FIELD("vector", 1, NUMBER, hardirq.number))

/* The numbers are Perfetto's. It stands in a header so that the compiler can make straight code of a row. */
static const struct tracepoint tracepoints[EVENT_KINDS] = {
    [EVENT_SWITCH] = TRACEPOINT("sched", "sched_switch", 4, SWITCH,
        TASK_FIELDS("prev_", 1, 2, switched.prev), FIELD("prev_prio", 3, PRIO, switched.prev.prio),
        FIELD("prev_state", 4, STATE, switched.state),
        TASK_FIELDS("next_", 5, 6, switched.next), FIELD("next_prio", 7, PRIO, switched.next.prio)),
    [EVENT_CHARGE] = TRACEPOINT("sched", "sched_stat_runtime", 0, CHARGE,
        TASK_FIELDS("", 0, 0, charge.task), FIELD("runtime", 0, LONG, charge.nsec)),
    [EVENT_WAKING] = OPTIONAL("sched", "sched_waking", 20, WAKE, WAKE_FIELDS),
    [EVENT_WAKEUP] = TRACEPOINT("sched", "sched_wakeup", 17, WAKE, WAKE_FIELDS),
    [EVENT_WAKEUP_NEW] = TRACEPOINT("sched", "sched_wakeup_new", 114, WAKE, WAKE_FIELDS),
    [EVENT_MOVE] = TRACEPOINT("sched", "sched_migrate_task", 491, SCHEDULING,
        TASK_FIELDS("", 1, 2, move.task), FIELD("prio", 3, PRIO, move.task.prio),
        FIELD("orig_cpu", 4, CPU, move.from_cpu), FIELD("dest_cpu", 5, CPU, move.to_cpu)),
    [EVENT_SET_PRIO] = OPTIONAL("sched", "sched_pi_setprio", 353, SCHEDULING,
        TASK_FIELDS("", 1, 4, set_prio.task), FIELD("oldprio", 3, PRIO, set_prio.task.prio),
        FIELD("newprio", 2, SIGNED, set_prio.prio)),
    [EVENT_HARD_ENTRY] = TRACEPOINT("irq", "irq_handler_entry", 36, HARDIRQ,
        FIELD("irq", 1, NUMBER, hardirq.number), FIELD("name", 2, TEXT, hardirq.name)),
    [EVENT_HARD_EXIT] = TRACEPOINT("irq", "irq_handler_exit", 37, HARDIRQ,
        FIELD("irq", 1, NUMBER, hardirq.number), FIELD("ret", 2, HANDLED, hardirq.handled)),
    [EVENT_TICK_ENTRY] = VECTOR("local_timer_entry", 559),
    [EVENT_TICK_EXIT] = VECTOR("local_timer_exit", 560),
    [EVENT_RESCHEDULE_ENTRY] = VECTOR("reschedule_entry", 0),
    [EVENT_RESCHEDULE_EXIT] = VECTOR("reschedule_exit", 0),
    [EVENT_CALL_ENTRY] = VECTOR("call_function_entry", 0),
    [EVENT_CALL_EXIT] = VECTOR("call_function_exit", 0),
    [EVENT_SINGLE_CALL_ENTRY] = VECTOR("call_function_single_entry", 0),
    [EVENT_SINGLE_CALL_EXIT] = VECTOR("call_function_single_exit", 0),
    [EVENT_IRQ_WORK_ENTRY] = VECTOR("irq_work_entry", 0),
    [EVENT_IRQ_WORK_EXIT] = VECTOR("irq_work_exit", 0),
    [EVENT_SOFT_ENTRY] = TRACEPOINT("irq", "softirq_entry", 24, SOFTIRQ,
        FIELD("vec", 1, NUMBER, softirq.vector)),
    [EVENT_SOFT_EXIT] = TRACEPOINT("irq", "softirq_exit", 25, SOFTIRQ,
        FIELD("vec", 1, NUMBER, softirq.vector)),
    [EVENT_TIMER_START] = TRACEPOINT("timer", "hrtimer_start", 0, TIMER,
        FIELD("hrtimer", 0, POINTER, timer.id), FIELD("expires", 0, LONG, timer.expires),
        FIELD("softexpires", 0, LONG, timer.soft_expires), FIELD("mode", 0, MODE, timer.mode)),
    [EVENT_TIMER_ENTRY] = TRACEPOINT("timer", "hrtimer_expire_entry", 0, TIMER,
        FIELD("hrtimer", 0, POINTER, timer.id), FIELD("now", 0, LONG, timer.now)),
    [EVENT_TIMER_EXIT] = TRACEPOINT("timer", "hrtimer_expire_exit", 0, TIMER,
        FIELD("hrtimer", 0, POINTER, timer.id)),
    [EVENT_TIMER_EXPIRED] = OPTIONAL("timer", "hrtimer_start_expired", 0, TIMER,
        FIELD("hrtimer", 0, POINTER, timer.id)),
    [EVENT_MARK] = TRACEPOINT("ftrace", "print", 3, MARK, FIELD("buf", 2, MARK, mark.text)),
    [EVENT_LOSS] = TRACEPOINT("", "", 0, DAMAGE, FIELD("", 0, LONG, loss.count)),
    [EVENT_SEAM] = TRACEPOINT("", "", 0, DAMAGE, FIELD("", 0, NUMBER, seam.cause), FIELD("", 0, LONG, seam.lines)),
};
/* clang-format on */

/* The same, for a kind that is no constant: a file that so indexes the above gets a copy of it. */
extern const struct tracepoint *const tracepoint_rows;

_Static_assert(EVENT_KINDS <= 32, "a set of kinds is a uint32_t");

/* These loops are unrolled, so that nothing is left of them where the row is a constant. */
#define FOR_EACH_KIND(kind) \
    _Pragma("GCC unroll 32") for (enum event_kind kind = 0; (kind) < EVENT_KINDS; (kind)++)
#define FOR_EACH_FIELD(i) _Pragma("GCC unroll 7") for (size_t i = 0; (i) < MOST_FIELDS; (i)++)

/* Calls function(row, ...). Each frequent kind gets a copy, in which the row is a constant. */
#define WITH_ROW(kind, function, ...) \
    ((kind) == EVENT_SWITCH        ? function(&tracepoints[EVENT_SWITCH], __VA_ARGS__) \
     : (kind) == EVENT_CHARGE      ? function(&tracepoints[EVENT_CHARGE], __VA_ARGS__) \
     : kind_is(kind, CLASS_WAKE)   ? function(&tracepoints[EVENT_WAKING], __VA_ARGS__) \
     : (kind) == EVENT_TIMER_START ? function(&tracepoints[EVENT_TIMER_START], __VA_ARGS__) \
     : (kind) == EVENT_TIMER_ENTRY ? function(&tracepoints[EVENT_TIMER_ENTRY], __VA_ARGS__) \
     : (kind) == EVENT_TIMER_EXIT  ? function(&tracepoints[EVENT_TIMER_EXIT], __VA_ARGS__) \
                                   : function(&tracepoint_rows[kind], __VA_ARGS__))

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
    return field->type == FIELD_COMM || field->type == FIELD_TEXT || field->type == FIELD_MARK;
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

/*
 * Moves past the name of a tracepoint of these classes and gives its kind, or else EVENT_OTHER.
 * What follows is for the caller to check.
 */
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
