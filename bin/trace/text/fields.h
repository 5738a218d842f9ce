/*
 * What the spellings of an event's body have in common. Names are not quoted and may mimic
 * anything, so a name ends at the first delimiter after which the rest parses.
 */
#ifndef TEXT_FIELDS_H
#define TEXT_FIELDS_H

#include "bin/trace/text/marks.h"
#include "bin/trace/text/number.h"
#include "common/scan.h"

struct text_body {
    const char *at, *end;
    const char *limit;                 /* that some line has passed */
    bool may_be_cut;                   /* the input ends with this line, and no newline */
    char names[2][2 * TASK_NAME_MOST]; /* for those that were printed in hex, with slack */
};

ALWAYS_INLINE bool take_tid(const char **at, uint32_t *tid)
{
    uint64_t value = 0;
    const bool taken = take_short_number(at, &value);
    *tid = (uint32_t)value;
    return taken && value <= INT32_MAX;
}

/* A deadline task's -1 is also printed as 4294967295. */
ALWAYS_INLINE bool take_prio(const char **at, int32_t *prio)
{
    const bool negative = take_literal(at, "-");
    uint64_t value = 0;
    const bool taken = take_short_number(at, &value);
    *prio = (int32_t)(uint32_t)(negative ? -value : value);
    return taken && value <= UINT32_MAX;
}

uint64_t state_of_letters(const char *word, const char *end);

ALWAYS_INLINE bool take_state(const char **at, const char *end, uint64_t *state)
{
    const char *word = *at;
    if (word >= end)
        return false;
    if (is_digit(*word)) {
        /* trace-cmd prints a 32-bit kernel's long in hex. */
        const bool taken =
            take_literal(&word, "0x") ? take_hex(&word, 16, state) > 0 : take_number(&word, state);
        *at = word;
        return taken;
    }
    *at = scan_near(word, end, ' ');
    if (*word == 'R')
        *state = (*at)[-1] == '+' ? LEFT_PREEMPTED : LEFT_RUNNABLE;
    else
        *state = *word == 'S' ? LEFT_INTERRUPTIBLY : state_of_letters(word, *at);
    return *at > word;
}

/* Whether the rest of a line may follow a whole body. */
bool may_follow_body(struct slice rest);

static inline bool ends(const struct text_body *body, const char *at)
{
    return at == body->end || (at < body->end && may_follow_body(slice_between(at, body->end)));
}

static inline bool pass_limit(struct text_body *body, const char *limit)
{
    body->limit = limit;
    return false;
}

/* Decodes a name that is longer than the kernel's, if it is in hex. False if it is too long. */
bool decode_long_name(struct text_body *body, struct slice *name, char decoded[TASK_NAME_MOST]);

/* Reads what follows a name, and moves past it. */
typedef bool fields_reader(const char **at, struct text_body *body, struct event *event);

/* Tries each `delimiter` as the end of the name that starts at *at, until `fields` parse there. */
ALWAYS_INLINE bool take_named(const char **at, struct text_body *body, struct event *event,
                              struct slice *name, char delimiter, fields_reader *fields)
{
    enum { LONGEST = 4 * TASK_NAME_MOST + 8 }; /* in hex */
    const char *from = *at, *limit = body->end - from > LONGEST ? from + LONGEST : body->end;
    for (const char *stop = from; (stop = scan_near(stop, limit, delimiter)) < limit; stop++) {
        *at = stop;
        *name = slice_between(from, stop);
        if (fields(at, body, event))
            return name->len <= COMM_MOST ||
                   decode_long_name(body, name, body->names[name == &event->switched.next.name]);
    }
    return false;
}

static inline bool take_unknown_cpu(const char **at, uint32_t *cpu)
{
    *cpu = NO_CPU;
    return take_literal(at, UNKNOWN_CPU);
}

/* The target is the line's last number, so where the line may be cut it is left unknown. */
ALWAYS_INLINE bool target_field(const char **at, struct text_body *body, struct event *event,
                                const char *label)
{
    uint64_t cpu = 0;
    if (take_literal(at, " success=") && !take_number(at, &cpu))
        return false;
    if (!take_literal(at, label))
        return false;
    if (!take_short_number(at, &cpu))
        return take_unknown_cpu(at, &event->wake.target_cpu) && ends(body, *at);
    if (cpu >= CPU_LIMIT)
        return pass_limit(body, CPU_LIMIT_PASSED);
    event->wake.target_cpu = body->may_be_cut ? NO_CPU : (uint32_t)cpu;
    return ends(body, *at);
}

#endif
