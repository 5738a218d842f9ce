/*
 * The lines of perf script, tracefs and trace-cmd report. In every dialect a line is a task's
 * name, a CPU, a time, ": ", the event's name and its body. The task's name may mimic the rest,
 * so it is not read: each ": " is tried as the end of the time, until the whole line parses.
 */
#include "bin/sched/read.h"
#include "bin/sched/text-body.h"

#include <ctype.h>
#include <stddef.h>

INLINE const char *over_spaces(const char *at)
{
    for (;; at += SCAN_WIDTH) {
        const uint32_t others = scan_bits(scan_equal(at, ' ')) ^ SCAN_ALL;
        if (others != 0)
            return at + __builtin_ctz(others);
    }
}

/* "[002]", "[002] d..2." or "2d..2.", and the spaces after it. */
INLINE bool take_cpu(const char **at, const char *end, uint32_t *cpu)
{
    const bool bracketed = take_literal(at, "[");
    uint64_t number = 0;
    if (!take_number(at, &number) || number >= SCHED_CPUS ||
        !(bracketed ? take_literal(at, "]") : **at == '.' || isalpha((uint8_t) * *at)))
        return false;
    *cpu = (uint32_t)number;
    *at = over_spaces(*at);
    if (!is_digit(**at))
        *at = over_spaces(scan_near(*at, end, ' '));
    return true;
}

/* "84.101595" with up to nine decimals, or "84101595us+" with any mark, up to the colon. */
INLINE bool read_time(const char *at, const char *colon, uint64_t *time)
{
    uint64_t whole = 0, fraction = 0;
    if (!take_number(&at, &whole))
        return false;
    if (!take_literal(&at, "."))
        return take_literal(&at, "us") && at + 1 == colon &&
               !__builtin_mul_overflow(whole, 1000, time);
    const struct slice decimals = slice_between(at, colon);
    return decimals.len <= 9 && parse_digits(decimals, &fraction) &&
           !__builtin_mul_overflow(whole, 1000000000, time) &&
           !__builtin_add_overflow(*time, fraction * power_of_ten[9 - decimals.len], time);
}

/* "sched_switch:", which perf may dress as "1 sched:sched_switch/k=v/:". Moves to the body. */
INLINE enum sched_kind take_event_name(const char **at, const char *end)
{
    uint64_t period = 0;
    *at = over_spaces(*at);
    if (is_digit(**at) && take_number(at, &period))
        *at = over_spaces(*at);
    take_literal(at, "sched:");
    const enum sched_kind kind = sched_take_kind(at);
    if (kind == SCHED_OTHER || (**at != ':' && **at != '/'))
        return *at == end ? kind : SCHED_OTHER;
    *at = over_spaces((*at)[1] == ' ' ? *at + 1 : scan_near(*at, end, ' '));
    return kind;
}

static bool tells_of_loss(struct slice line)
{
    if (slice_ends(line, SLICE(" EVENTS]")) || slice_ends(line, SLICE("EVENTS DROPPED]")))
        return slice_find(line, SLICE("CPU:")) != NULL;
    return slice_ends(line, SLICE(" buffer started ####"));
}

/* Whether a line that did not parse was meant to be one of the five events. */
static bool names_an_event(struct slice line)
{
    const char *end = slice_end(line);
    for (const char *at = line.at; (at = scan_near(at, end, '_')) < end; at++) {
        const char *name = at - strlen("sched");
        if (name >= line.at && (name == line.at || name[-1] == ' ' || name[-1] == ':') &&
            sched_take_kind(&name) != SCHED_OTHER && (name == end || *name == ':' || *name == '/'))
            return *line.at != '#';
    }
    return false;
}

INLINE bool is_past_name(const char *line, const char *at)
{
    return at - over_spaces(line) >= SCHED_COMM_MAX;
}

/* The CPU and the time that end at the colon. They are nearly always as wide as the last ones. */
INLINE bool read_prefix(const char *line, const char *colon, ptrdiff_t *width,
                        struct sched_event *event)
{
    enum { WIDEST = 64 };
    const char *start = colon - line > *width && colon[-*width - 1] == ' ' ? colon - *width : colon;
    const char *untried = colon - line > WIDEST ? colon - WIDEST : line;
    for (const char *at = start;
         !take_cpu(&at, colon, &event->cpu) || !read_time(at, colon, &event->time); at = start) {
        if ((start = over_spaces(untried)) >= colon)
            return false;
        untried = scan_near(start, colon, ' ');
        *width = colon - start;
    }
    return true;
}

/* The first ": ", or `end`. */
INLINE const char *next_colon(const char *at, const char *end)
{
    for (; at < end; at += SCAN_SPAN)
        for (uint64_t bits = scan_span(at, ':'); bits != 0; bits &= bits - 1)
            if (at[__builtin_ctzll(bits) + 1] == ' ')
                return at + __builtin_ctzll(bits);
    return end;
}

enum reading { READ_EVENT, READ_NOTHING, READ_BADLY };

INLINE enum reading read_line(struct slice line, ptrdiff_t *width, struct sched_body *body,
                              struct sched_event *event)
{
    const char *end = body->end = slice_end(line);
    for (const char *colon = line.at; (colon = next_colon(colon, end)) < end - 1; colon++) {
        const char *rest = colon + 2;
        event->kind = take_event_name(&rest, end);
        body->at = rest;
        if (event->kind != SCHED_OTHER) {
            if (read_prefix(line.at, colon, width, event) && sched_parse_body(body, event))
                return READ_EVENT;
            if (is_past_name(line.at, colon))
                break;
        } else if (take_literal(&rest, "PERF_RECORD_LOST") && *rest != '_') {
            event->kind = SCHED_LOSS;
            return READ_EVENT;
        } else if (is_digit(colon[-1]) && is_past_name(line.at, colon)) {
            /* This is another event, and the rest is its body, whatever that mimics. */
            return READ_NOTHING;
        }
    }
    event->kind = SCHED_LOSS;
    if (tells_of_loss(line))
        return READ_EVENT;
    return names_an_event(line) ? READ_BADLY : READ_NOTHING;
}

void sched_read_text(struct sched_timeline *timeline, struct input *input)
{
    struct tally unreadable = {0};
    struct sched_body body = {0};
    struct sched_event event = {0};
    ptrdiff_t prefix_width = 0;
    for (struct slice line; input_line(input, &line);) {
        if (line.len > 0 && (uint8_t)line.at[line.len - 1] <= ' ')
            line.len = (size_t)(slice_end(slice_trim(line)) - line.at);
        /* An old systrace keeps its lines in a JavaScript string. */
        if (slice_ends(line, SLICE("\\n\\")))
            line.len -= 3;
        body.may_be_cut = input->unterminated;
        event.line = input->line;
        const enum reading reading = read_line(line, &prefix_width, &body, &event);
        if (reading == READ_EVENT)
            sched_take_event(timeline, &event);
        else if (reading == READ_BADLY)
            tally_add(&unreadable, input->line, slice_trim(line));
    }
    report_tally(input->name, &unreadable,
                 "an event cannot be read, and was passed over; it may be cut short or wrapped, "
                 "or lack its CPU or a time in seconds");
}
