/*
 * The lines of perf script, tracefs and trace-cmd report. In every dialect a line is a task's
 * name, a CPU, a time, ": ", the event's name and its body. The task's name may mimic the rest,
 * so the line is read outwards from a colon that could end the time.
 */
#include "bin/sched/read.h"
#include "bin/sched/text-body.h"

#include <ctype.h>

INLINE const char *back_over_spaces(const char *line, const char *at)
{
    while (at > line && at[-1] == ' ')
        at--;
    return at;
}

INLINE const char *back_over_digits(const char *line, const char *at)
{
    while (at > line && is_digit(at[-1]))
        at--;
    return at;
}

INLINE const char *over_spaces(const char *at)
{
    uint32_t others;
    while ((others = ~scan_bits(scan_equal(at, ' ')) & ((1U << SCAN_WIDTH) - 1)) == 0)
        at += SCAN_WIDTH;
    return at + __builtin_ctz(others);
}

/* "84.101595" with up to nine decimals, or "84101595us" and a mark. Returns its start, or NULL. */
INLINE const char *read_time(const char *line, const char *colon, uint64_t *time)
{
    uint64_t whole = 0, fraction = 0, unit = power_of_ten[9];
    const char *at = back_over_digits(line, colon), *stop = at - 1;
    if (colon - line > 3 && colon[-3] == 'u' && colon[-2] == 's') {
        stop = colon - 3;
        unit = 1000;
    } else if (at > line && *stop == '.' && colon - at <= 9 && take_number(&at, &fraction)) {
        fraction *= power_of_ten[9 - (colon - stop - 1)];
    } else {
        return NULL;
    }
    const char *start = at = back_over_digits(line, stop);
    return take_number(&at, &whole) && !__builtin_mul_overflow(whole, unit, time) &&
                   !__builtin_add_overflow(*time, fraction, time)
               ? start
               : NULL;
}

/* "[002]", "[002] d..2." or "2d..2.", before the time. */
INLINE bool read_cpu(const char *line, const char *time, uint32_t *cpu)
{
    const char *stop = back_over_spaces(line, time), *at = stop;
    uint64_t number = 0;
    while (at > line && at[-1] != ' ' && at[-1] != ']')
        at--;
    if (at < stop && is_digit(*at)) {
        if (!take_number(&at, &number) || (*at != '.' && !isalpha((uint8_t)*at)))
            return false;
    } else {
        stop = back_over_spaces(line, at);
        if (stop == line || stop[-1] != ']')
            return false;
        at = back_over_digits(line, stop - 1);
        if (at == line || at[-1] != '[' || !take_number(&at, &number))
            return false;
    }
    *cpu = (uint32_t)number;
    return number < SCHED_CPUS;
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
        return SCHED_OTHER;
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

enum reading { READ_EVENT, READ_NOTHING, READ_BADLY };

INLINE enum reading read_line(struct slice line, struct sched_body *body, struct sched_event *event)
{
    const char *end = body->end = slice_end(line);
    for (const char *colon = line.at; (colon = scan_far(colon, end, ':')) < end; colon++) {
        const char *time = colon[1] == ' ' ? read_time(line.at, colon, &event->time) : NULL;
        if (!time || !read_cpu(line.at, time, &event->cpu))
            continue;
        body->at = colon + 1;
        event->kind = take_event_name(&body->at, end);
        if (event->kind != SCHED_OTHER && sched_parse_body(body, event))
            return READ_EVENT;
        if (colon - over_spaces(line.at) < SCHED_COMM_MAX)
            continue;
        /* That was too far in to be a task's name, so the rest is a body, whatever it mimics. */
        if (event->kind != SCHED_OTHER)
            return READ_BADLY;
        event->kind = SCHED_LOSS;
        return take_literal(&body->at, "PERF_RECORD_LOST") && *body->at != '_' ? READ_EVENT
                                                                               : READ_NOTHING;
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
    for (struct slice line; input_line(input, &line);) {
        /* An old systrace keeps its lines in a JavaScript string. */
        if (slice_ends(line, SLICE("\\n\\")))
            line.len -= 3;
        while (line.len > 0 && is_space(line.at[line.len - 1]))
            line.len--;
        body.may_be_cut = input->unterminated;
        event.line = input->line;
        const enum reading reading = read_line(line, &body, &event);
        if (reading == READ_EVENT)
            sched_take_event(timeline, &event);
        else if (reading == READ_BADLY)
            tally_add(&unreadable, input->line, slice_trim(line));
    }
    report_tally(input->name, &unreadable,
                 "an event cannot be read, and was passed over; it may be cut short or wrapped, "
                 "or lack its CPU or a time in seconds");
}
