/* The body of an event in a text trace, in the kernel's spelling or libtraceevent's. */
#ifndef TEXT_BODY_H
#define TEXT_BODY_H

#include "bin/trace/text/unusual.h"
#include "common/scan.h"

/* The numbers of a text trace, most of which are short. */

/* take_number for up to 19 digits. A number that ends in the unrolled loop cannot overflow. */
ALWAYS_INLINE bool take_short_number(const char **at, uint64_t *value)
{
    enum { UNROLLED = 4, LONGEST = 19 };
    const char *first = *at;
    uint64_t sum = 0, digit;
    size_t count = 0;
#pragma GCC unroll 4
    for (; count < UNROLLED; count++) {
        if ((digit = (uint64_t)(uint8_t)first[count] - '0') > 9) {
            *at = first + count;
            *value = sum;
            return count > 0;
        }
        sum = sum * 10 + digit;
    }
    for (; (digit = (uint64_t)(uint8_t)first[count] - '0') <= 9; count++)
        sum = sum * 10 + digit;
    *at = first + count;
    *value = sum;
    return count <= LONGEST;
}

/* The six digits before `end`, all at once. Above 999,999 if any is no digit. */
static inline uint64_t six_digits(const char *end)
{
    uint64_t word = (load64(end - 6, LITTLE) ^ EVERY_BYTE('0')) << 16;
    if (((word + EVERY_BYTE(0x76)) | word) & EVERY_BYTE(0x80))
        return UINT32_MAX;
    word = (word * 2561 >> 8) & 0x00ff00ff00ff00ff;
    return ((word * 6553601 >> 16) & 0x0000ffff0000ffff) * 42949672960001 >> 32;
}

/* Eight of 0 to 9 and a to f, all at once. Above UINT32_MAX if any is something else. */
static inline uint64_t eight_hex_digits(const char *at)
{
    const uint64_t word = load64(at, BIG), top = EVERY_BYTE(0x80);
    const uint64_t digits = (word + EVERY_BYTE(0x80 - '0')) & ~(word + EVERY_BYTE(0x7f - '9'));
    const uint64_t letters = (word + EVERY_BYTE(0x80 - 'a')) & ~(word + EVERY_BYTE(0x7f - 'f'));
    if (((digits | letters) & ~word & top) != top)
        return UINT64_MAX;
    uint64_t value = (word & EVERY_BYTE(0x0f)) + 9 * ((letters & top) >> 7);
    value = (value | value >> 4) & 0x00ff00ff00ff00ff;
    value = (value | value >> 8) & 0x0000ffff0000ffff;
    return (uint32_t)(value | value >> 16);
}

/* Up to 16 hex digits. As a rule there are that many. */
static inline bool take_pointer(const char **at, uint64_t *value)
{
    const uint64_t upper = eight_hex_digits(*at), lower = eight_hex_digits(*at + 8);
    if ((upper | lower) > UINT32_MAX)
        return take_hex(at, 16, value) > 0;
    *at += 16;
    *value = upper << 32 | lower;
    return true;
}

/*
 * What the spellings of an event's body have in common. Names are not quoted and may mimic
 * anything, so a name ends at the first delimiter after which the rest parses.
 */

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

/* Makes the event a mark, if what follows the line's time is one. */
bool text_read_mark(struct slice rest, struct event *event);
/* Fills in the event, whose kind is known. False unless the whole body parses. */
bool text_parse_body(struct text_body *body, struct event *event);

#endif
