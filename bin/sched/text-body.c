/*
 * The body of an event in a text trace. Names are not quoted and may mimic anything, so a name
 * ends at the first delimiter after which the rest parses.
 */
#include "bin/sched/text-body.h"

#include "common/scan.h"

#include <ctype.h>
#include <stdlib.h>

INLINE bool take_tid(const char **at, uint32_t *tid)
{
    uint64_t value = 0;
    const bool taken = take_number(at, &value);
    *tid = (uint32_t)value;
    return taken && value <= INT32_MAX;
}

/* A deadline task's -1 is also printed as 4294967295. */
INLINE bool take_prio(const char **at, int32_t *prio)
{
    const bool negative = take_literal(at, "-");
    uint64_t value = 0;
    const bool taken = take_number(at, &value);
    *prio = (int32_t)(uint32_t)(negative ? -value : value);
    return taken && value <= UINT32_MAX;
}

/* Whether a priority at the end of the input could be the start of a longer one. */
static bool may_be_partial(int32_t prio)
{
    enum { LOWEST = 139 };
    return (prio > 0 && prio <= LOWEST / 10) || prio == 42 || prio > LOWEST;
}

static bool read_state_number(struct slice word, enum sched_leaving *leaving)
{
    const char *at = word.at;
    char *stop = NULL;
    uint64_t number = 0;
    /* trace-cmd prints a 32-bit kernel's long in hex. */
    if (take_literal(&at, "0x"))
        number = strtoull(word.at, &stop, 16);
    else if (!take_number(&at, &number))
        return false;
    *leaving = sched_leaving_of(number);
    return (stop ? stop : at) == slice_end(word);
}

INLINE bool take_state(const char **at, const char *end, enum sched_leaving *leaving)
{
    if (*at >= end)
        return false;
    const struct slice word = slice_between(*at, scan_near(*at, end, ' '));
    *at = slice_end(word);
    if (is_digit(*word.at))
        return read_state_number(word, leaving);
    if (*word.at == 'R')
        *leaving = LEAVES_PREEMPTED;
    else if (*word.at == 'S')
        *leaving = LEAVES_INTERRUPTIBLY;
    else if (*word.at == 'D' && scan_near(word.at, *at, 'N') == *at)
        *leaving = LEAVES_UNINTERRUPTIBLY;
    else if (*word.at == 'X' || *word.at == 'Z' || *word.at == 'x')
        *leaving = LEAVES_FOR_GOOD;
    else
        *leaving = LEAVES_OTHERWISE;
    return word.len > 0;
}

/* Vendors' kernels add fields of their own. */
static bool is_only_fields(const char *at, const char *end)
{
    while (at < end && take_literal(&at, " ")) {
        const char *stop = scan_near(at, end, ' ');
        if (scan_near(at, stop, '=') == stop)
            return false;
        at = stop;
    }
    return at == end;
}

INLINE bool ends(const struct sched_body *body, const char *at)
{
    return at == body->end || is_only_fields(at, body->end);
}

/* ARRAY[69, 6e, 00, ...], as trace-cmd report -R prints a name that is not plain ASCII. */
static bool decode_name(struct slice *name, char decoded[SCHED_NAME_MAX])
{
    const char *at = name->at;
    size_t len = 0;
    if (!take_literal(&at, "ARRAY["))
        return name->len <= SCHED_NAME_MAX;
    do {
        if (!isxdigit((uint8_t)at[0]) || !isxdigit((uint8_t)at[1]) || len == SCHED_NAME_MAX)
            return false;
        decoded[len++] = (char)strtoul((char[]){at[0], at[1], '\0'}, NULL, 16);
        at += 2;
    } while (take_literal(&at, ", "));
    if (!take_literal(&at, "]") || at != slice_end(*name))
        return false;
    *name = (struct slice){decoded, strnlen(decoded, len)};
    return true;
}

/* Reads what follows a name, and moves past it. */
typedef bool fields_reader(const char **at, const struct sched_body *body,
                           struct sched_event *event);

/* Tries each `delimiter` as the end of the name that starts at *at, until `fields` parse there. */
INLINE bool take_named(const char **at, struct sched_body *body, struct sched_event *event,
                       struct slice *name, char delimiter, fields_reader *fields)
{
    enum { LONGEST = 4 * SCHED_NAME_MAX + 8 }; /* in hex */
    const char *from = *at, *limit = body->end - from > LONGEST ? from + LONGEST : body->end;
    for (const char *stop = from; (stop = scan_near(stop, limit, delimiter)) < limit; stop++) {
        *at = stop;
        *name = slice_between(from, stop);
        if (fields(at, body, event))
            return name->len <= SCHED_COMM_MAX ||
                   decode_name(name, body->names[name == &event->next.name]);
    }
    return false;
}

/* The kernel's spelling: key=value. */

INLINE bool prev_fields(const char **at, const struct sched_body *body, struct sched_event *event)
{
    return take_literal(at, " prev_pid=") && take_tid(at, &event->task.tid) &&
           take_literal(at, " prev_prio=") && take_prio(at, &event->task.prio) &&
           take_literal(at, " prev_state=") && take_state(at, body->end, &event->leaving) &&
           (take_literal(at, " ==> next_comm=") || take_literal(at, " next_comm="));
}

INLINE bool next_fields(const char **at, const struct sched_body *body, struct sched_event *event)
{
    return take_literal(at, " next_pid=") && take_tid(at, &event->next.tid) &&
           take_literal(at, " next_prio=") && take_prio(at, &event->next.prio) && ends(body, *at) &&
           !(body->may_be_cut && *at == body->end && may_be_partial(event->next.prio));
}

/* The target is the line's last number, so where the line may be cut it is left unknown. */
INLINE bool target_field(const char **at, const struct sched_body *body, struct sched_event *event,
                         const char *key)
{
    uint64_t cpu = 0;
    if (take_literal(at, " success=") && !take_number(at, &cpu))
        return false;
    if (!take_literal(at, key) || !take_number(at, &cpu) || cpu >= SCHED_CPUS)
        return false;
    event->target_cpu = body->may_be_cut ? SCHED_NO_CPU : (uint32_t)cpu;
    return ends(body, *at);
}

INLINE bool wake_fields(const char **at, const struct sched_body *body, struct sched_event *event)
{
    return take_literal(at, " pid=") && take_tid(at, &event->task.tid) &&
           take_literal(at, " prio=") && take_prio(at, &event->task.prio) &&
           target_field(at, body, event, " target_cpu=");
}

/* trace-cmd report -R leaves the units out. */
INLINE bool charge_fields(const char **at, const struct sched_body *body, struct sched_event *event)
{
    uint64_t vruntime = 0;
    if (!take_literal(at, " pid=") || !take_tid(at, &event->task.tid) ||
        !take_literal(at, " runtime=") || !take_number(at, &event->runtime) ||
        (body->may_be_cut && *at == body->end))
        return false;
    take_literal(at, " [ns]");
    if (take_literal(at, " vruntime=") && take_number(at, &vruntime))
        take_literal(at, " [ns]");
    return ends(body, *at);
}

/* The spelling of libtraceevent's plugin: name:tid [prio]. */

INLINE bool take_tid_and_prio(const char **at, struct sched_subject *subject)
{
    return take_literal(at, ":") && take_tid(at, &subject->tid) && take_literal(at, " [") &&
           take_prio(at, &subject->prio) && take_literal(at, "]");
}

static bool plugin_next_fields(const char **at, const struct sched_body *body,
                               struct sched_event *event)
{
    return take_tid_and_prio(at, &event->next) && *at == body->end;
}

/* A name can just hold all of these, but then the rest is too long to be the other name. */
static bool plugin_prev_fields(const char **at, const struct sched_body *body,
                               struct sched_event *event)
{
    if (!take_tid_and_prio(at, &event->task) || !take_literal(at, " ") ||
        !take_state(at, body->end, &event->leaving) || !take_literal(at, " ==> "))
        return false;
    if (*at - body->at > SCHED_COMM_MAX + 1)
        return true;
    const char *colon = body->end;
    while (colon > *at && *colon != ':')
        colon--;
    return colon - *at <= SCHED_COMM_MAX || !slice_find(slice_between(*at, colon), SLICE(" ==> "));
}

/* Some versions of the plugin complain that the kernel no longer has a success field. */
static bool plugin_wake_fields(const char **at, const struct sched_body *body,
                               struct sched_event *event)
{
    if (!take_tid_and_prio(at, &event->task))
        return false;
    take_literal(at, "<CANT FIND FIELD success>");
    return target_field(at, body, event, " CPU:");
}

static bool take_plugin_named(const char **at, struct sched_body *body, struct sched_event *event,
                              struct slice *name, fields_reader *fields)
{
    return take_named(at, body, event, name, ':', fields);
}

static bool parse_plugin(struct sched_body *body, struct sched_event *event)
{
    const char *at = body->at;
    if (event->kind == SCHED_SWITCH)
        return take_plugin_named(&at, body, event, &event->task.name, plugin_prev_fields) &&
               take_plugin_named(&at, body, event, &event->next.name, plugin_next_fields);
    return take_plugin_named(&at, body, event, &event->task.name, plugin_wake_fields);
}

bool sched_parse_body(struct sched_body *body, struct sched_event *event)
{
    const char *at = body->at;
    if (event->kind == SCHED_STAT_RUNTIME)
        return take_literal(&at, "comm=") &&
               take_named(&at, body, event, &event->task.name, ' ', charge_fields);
    if (event->kind == SCHED_SWITCH)
        return (take_literal(&at, "prev_comm=") &&
                take_named(&at, body, event, &event->task.name, ' ', prev_fields) &&
                take_named(&at, body, event, &event->next.name, ' ', next_fields)) ||
               parse_plugin(body, event);
    return (take_literal(&at, "comm=") &&
            take_named(&at, body, event, &event->task.name, ' ', wake_fields)) ||
           parse_plugin(body, event);
}
