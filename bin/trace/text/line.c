/*
 * The lines of perf script, tracefs and trace-cmd report. In every dialect a line is a task's
 * name, a CPU, a time, ": ", the event's name and its body. The task's name may mimic the rest,
 * so it is not read: each ": " is tried as the end of the time, until the whole line parses.
 */
#include "bin/trace/readers.h"
#include "bin/trace/text/body.h"

#include <ctype.h>
#include <stddef.h>
#include <stdio.h>

struct reader {
    struct sink *sink;
    struct text_body body;
    struct event event;
    ptrdiff_t prefix_width;            /* from the CPU to the colon, in the last line */
    const char *flags;                 /* what follows the CPU */
    bool has_counter;                  /* some line had a whole number for its time */
    struct tally unreadable, switches; /* of those */
    const char *foreign;               /* the form of some switch, if it is not read */
};

static inline bool is_blank(char byte)
{
    return byte == ' ' || byte == '\t';
}

static inline const char *word_end(const char *at, const char *end)
{
    const char *stop = scan_near(at, end, ' ');
    return scan_near(at, stop, '\t');
}

/* "[002]", "[002] d..2.", "2d..2." or "2-0x9", and the blanks after it. */
ALWAYS_INLINE bool take_cpu(struct reader *reader, const char **at, const char *end)
{
    const bool bracketed = take_literal(at, "[");
    uint64_t number = 0;
    if (!take_short_number(at, &number) ||
        !(bracketed ? take_literal(at, "]")
                    : **at == '.' || isalpha((uint8_t) * *at) || memcmp(*at, "-0x", 3) == 0))
        return false;
    if (number >= CPU_LIMIT) {
        reader->body.limit = bracketed ? CPU_LIMIT_PASSED : reader->body.limit;
        return false;
    }
    reader->event.cpu = (uint32_t)number;
    reader->flags = *at = scan_past_blanks(*at);
    if (!is_digit(**at))
        *at = scan_past_blanks(word_end(*at, end));
    return true;
}

static uint32_t read_flags(const char *at)
{
    uint64_t bits = 0;
    if (take_literal(&at, "-0x") && take_hex(&at, 2, &bits) > 0)
        return (uint32_t)bits;
    if (is_digit(*at))
        return FLAGS_UNKNOWN;
    for (; (uint8_t)*at > ' '; at++) {
        if ((*at | 0x20) == 'h' || (*at | 0x20) == 'z')
            return FLAGS_HARD;
        bits |= *at == 's' ? FLAGS_SOFT : 0;
    }
    return (uint32_t)bits;
}

/* The decimals of a second as nanoseconds. As a rule there are six. */
ALWAYS_INLINE bool read_decimals(const char *at, const char *end, uint64_t *nsec)
{
    const size_t count = (size_t)(end - at);
    if (count == 6) {
        *nsec = six_digits(end) * 1000;
        return *nsec < 1000000000;
    }
    const bool read = count <= 9 && take_number(&at, nsec) && at == end;
    *nsec *= read ? power_of_ten[9 - count] : 0;
    return read;
}

/* "84.101595" with up to nine decimals, or "84101595us+" with any mark, up to `end`. */
ALWAYS_INLINE bool read_time(struct reader *reader, const char *at, const char *end)
{
    uint64_t whole = 0, fraction = 0, *time = &reader->event.time;
    if (!take_short_number(&at, &whole))
        return false;
    if (!take_literal(&at, ".")) {
        reader->has_counter |= at == end;
        return take_literal(&at, "us") && at + 1 == end &&
               !__builtin_mul_overflow(whole, 1000, time);
    }
    return read_decimals(at, end, &fraction) && !__builtin_mul_overflow(whole, 1000000000, time) &&
           !__builtin_add_overflow(*time, fraction, time);
}

static bool search_prefix(struct reader *reader, const char *line, const char *colon)
{
    enum { WIDEST = 64 };
    for (const char *start = colon - line > WIDEST ? colon - WIDEST : line;
         (start = scan_past_blanks(start)) < colon; start = word_end(start, colon)) {
        const char *at = start;
        if (take_cpu(reader, &at, colon) && read_time(reader, at, colon)) {
            reader->prefix_width = colon - start;
            return true;
        }
    }
    return false;
}

/* The CPU and the time that end at the colon. They are nearly always as wide as the last ones. */
ALWAYS_INLINE bool read_prefix(struct reader *reader, const char *line, const char *colon)
{
    const ptrdiff_t width = reader->prefix_width;
    const char *at = colon - line > width && is_blank(colon[-width - 1]) ? colon - width : colon;
    return (take_cpu(reader, &at, colon) && read_time(reader, at, colon)) ||
           search_prefix(reader, line, colon);
}

ALWAYS_INLINE void take_system(const char **at)
{
    FOR_EACH_KIND (kind) {
        const struct slice system = tracepoints[kind].system;
        if (system.len > 0 && (*at)[system.len] == ':' && take_slice(at, system)) {
            ++*at;
            return;
        }
    }
}

/*
 * "sched_switch:", which perf may dress as "1 sched:sched_switch/k=v/:", and trace-cmd as
 * "(+185) sched_switch:". Moves to the body.
 */
ALWAYS_INLINE enum event_kind take_event_name(const char **at, const char *end, unsigned classes)
{
    *at = scan_past_blanks(*at);
    if (**at <= '9')
        *at = scan_past_blanks(*at + strspn(*at, "(+-0123456789)"));
    take_system(at);
    const enum event_kind kind = take_tracepoint_name(at, classes);
    if (kind == EVENT_OTHER || (**at != ':' && **at != '/'))
        return *at == end ? kind : EVENT_OTHER;
    *at = (*at)[1] == ' ' && (*at)[2] > ' ' ? *at + 2 : scan_past_blanks(word_end(*at, end));
    return kind;
}

static void read_perf_loss(struct reader *reader, const char *line, const char *colon,
                           const char *rest)
{
    struct event *event = &reader->event;
    event->kind = EVENT_LOSS;
    if (!search_prefix(reader, line, colon))
        event->cpu = NO_CPU;
    if (!take_literal(&rest, " lost ") || !take_number(&rest, &event->loss.count))
        event->loss.count = 0;
}

/* Whether the colon ends a time, and one that no task's name can have mimicked. */
static inline bool ends_real_prefix(struct reader *reader, const char *line, const char *colon)
{
    const ptrdiff_t width = reader->prefix_width;
    return colon - scan_past_blanks(line) >= COMM_MOST &&
           ((colon - line > width && colon[-width] == '[' && is_digit(colon[-1])) ||
            search_prefix(reader, line, colon));
}

static inline struct slice trim_end(struct slice line)
{
    if (line.len == 0 || ((uint8_t)slice_end(line)[-1] > ' ' && slice_end(line)[-1] != '\\'))
        return line;
    line = slice_between(line.at, slice_end(slice_trim(line)));
    /* An old systrace keeps its lines in a JavaScript string. */
    line.len -= slice_ends(line, SLICE("\\n\\")) ? 3 : 0;
    return line;
}

enum reading { READ_EVENT, READ_NOTHING, READ_BADLY };

static inline enum reading read_line(struct reader *reader, struct slice line)
{
    struct event *event = &reader->event;
    const unsigned classes = reader->sink->classes;
    const char *end = reader->body.end = slice_end(line);
    for (const char *colon = line.at; (colon = scan_far(colon, end, ':')) < end - 1; colon++) {
        if (!is_blank(colon[1]))
            continue;
        const char *rest = colon + 2;
        event->kind = take_event_name(&rest, end, classes & ~(unsigned)CLASS_MARK);
        reader->body.at = rest;
        if (event->kind != EVENT_OTHER) {
            if (read_prefix(reader, line.at, colon) && text_parse_body(&reader->body, event))
                return READ_EVENT;
        } else if (take_literal(&rest, "PERF_RECORD_LOST") && *rest != '_') {
            read_perf_loss(reader, line.at, colon, rest);
            return READ_EVENT;
        }
        /* What is left is this event's body, whatever that mimics. */
        if (!ends_real_prefix(reader, line.at, colon))
            continue;
        if (event->kind != EVENT_OTHER)
            return READ_BADLY;
        return classes & CLASS_MARK && text_read_mark(slice_between(colon + 1, end), event) &&
                       read_prefix(reader, line.at, colon)
                   ? READ_EVENT
                   : READ_NOTHING;
    }
    if (text_read_notice(line, event))
        return READ_EVENT;
    event->kind = text_kind_named(line, classes & ~(unsigned)CLASS_MARK);
    return event->kind == EVENT_OTHER ? READ_NOTHING : READ_BADLY;
}

static void report_unreadable(const struct reader *reader, struct input *input)
{
    static const char mangled[] = "its CPU, time or fields are missing or mangled; give the "
                                  "recording itself, or print it with the default options";
    char warning[256];
    const char *limit = reader->body.limit;
    const char *cause = reader->has_counter
                            ? "the trace's clock is not a time; record with trace_clock mono"
                        : reader->foreign ? reader->foreign
                        : limit           ? limit
                                          : mangled;
    snprintf(warning, sizeof warning, "an event cannot be read, and was passed over; %s",
             limit ? limit
             : reader->foreign
                 ? reader->foreign
                 : "it may be cut short or wrapped, or lack its CPU or a time in seconds");
    if (!reader->sink->has_seen[EVENT_SWITCH] && reader->switches.count > 0)
        input_fail(input, reader->switches.first_line, "sched_switch cannot be read: %s (\"%s\")",
                   cause, reader->switches.example);
    else
        report_tally(input->name, &reader->unreadable, warning);
}

/* Until a switch has been read, a line that is no event may be one in a foreign form. */
static void note_unread(struct reader *reader, struct slice line, enum reading reading)
{
    const char *foreign = text_foreign_form(line);
    reader->foreign = foreign ? foreign : reader->foreign;
    if (reading == READ_BADLY)
        tally_add(&reader->unreadable, reader->event.line, slice_trim(line));
    if (foreign || (reading == READ_BADLY && reader->event.kind == EVENT_SWITCH))
        tally_add(&reader->switches, reader->event.line, slice_trim(line));
}

/* The search for a line's end can look for NULs at next to no cost. */
ALWAYS_INLINE bool next_line(struct input *input, struct slice *line, bool *may_have_zeros)
{
    const char *stop = input->at;
    while (*(stop = scan_far_unprintable(stop, input->end)) != '\n' && *stop != '\0')
        stop++;
    *may_have_zeros = stop == input->end || *stop == '\0';
    if (*may_have_zeros)
        return input_line(input, line);
    *line = input_take_line(input, stop);
    return true;
}

void trace_read_text(struct input *input, struct sink *sink)
{
    struct reader reader = {.sink = sink};
    struct event *event = &reader.event;
    uint64_t heading = 0; /* the line of one that is a seam if an event follows it */
    struct buffer usual = {0};
    bool has_events = false, may_have_zeros = false;
    for (struct slice line; next_line(input, &line, &may_have_zeros);) {
        reader.body.may_be_cut = input->unterminated;
        event->line = input->line;
        const bool follows_zeros = may_have_zeros && text_read_zeros(&line, event);
        if (follows_zeros)
            sink_put(sink, event);
        if (*line.at == '*' && text_read_console_notice(&line, event))
            sink_put(sink, event);
        line = trim_end(line);
        enum reading reading;
        for (struct slice form = line; (reading = read_line(&reader, form)) == READ_BADLY &&
                                       form.at == line.at && text_rewrite(line, &usual);)
            form = buffer_slice(&usual);
        if (reading == READ_BADLY
                ? !follows_zeros
                : reading == READ_NOTHING && !sink->has_seen[EVENT_SWITCH] && *line.at != '#') {
            note_unread(&reader, line, reading);
        } else if (reading == READ_EVENT && event_joins_traces(event)) {
            heading = has_events ? input->line : 0;
        } else if (reading == READ_EVENT) {
            if (heading > 0)
                sink_put(sink, &(struct event){
                                   .kind = EVENT_SEAM, .line = heading, .seam.cause = SEAM_JOINED});
            heading = 0;
            has_events |= kind_is(event->kind, TIMELINE_CLASSES);
            event->flags = sink->wants_flags && !kind_is(event->kind, CLASS_DAMAGE)
                               ? read_flags(reader.flags)
                               : FLAGS_UNKNOWN;
            sink_put(sink, event);
        }
    }
    free(usual.at);
    report_unreadable(&reader, input);
}
