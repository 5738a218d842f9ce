/* The lines of a text trace that are no events in the usual form. */
#include "bin/trace/text/unusual.h"

#include "common/scan.h"

/* The lines of a text trace that are no events, but tell of damage. */

/*
 * "CPU:1 [LOST 78 EVENTS]", "CPU:1 [78 EVENTS DROPPED]", either with no count, or "CPU 1 buffer
 * ..."
 */
static bool read_loss(struct slice line, struct slice label, struct event *event)
{
    const char *at = slice_find(line, label);
    uint64_t cpu = 0;
    if (!at)
        return false;
    at += label.len;
    event->kind = EVENT_LOSS;
    event->cpu = take_number(&at, &cpu) && cpu < CPU_LIMIT ? (uint32_t)cpu : NO_CPU;
    if (!(take_literal(&at, " [LOST ") || take_literal(&at, " [")) ||
        !take_number(&at, &event->loss.count))
        event->loss.count = 0;
    return true;
}

bool text_read_notice(struct slice line, struct event *event)
{
    if (slice_ends(line, SLICE(" EVENTS]")) || slice_ends(line, SLICE("EVENTS DROPPED]")))
        return read_loss(line, SLICE("CPU:"), event);
    if (slice_ends(line, SLICE(" buffer started ####")))
        return read_loss(line, SLICE("CPU "), event);
    /* cat leaves a file's byte-order mark where it joins it on. */
    if (slice_starts(line, SLICE("\xef\xbb\xbf")))
        line = slice_between(line.at + 3, slice_end(line));
    event->kind = EVENT_SEAM;
    event->seam.cause = slice_equal(line, SLICE(ZEROS_NOTICE)) ? SEAM_ZEROS : SEAM_JOINED;
    return event->seam.cause == SEAM_ZEROS || slice_starts(line, SLICE("# tracer:")) ||
           (slice_starts(line, SLICE("cpus=")) &&
            slice_is_digits(slice_between(line.at + strlen("cpus="), slice_end(line))));
}

bool text_read_console_notice(struct slice *line, struct event *event)
{
    const char *at = line->at;
    uint64_t count = 0;
    if (!take_literal(&at, "** ") || !take_number(&at, &count) ||
        !take_literal(&at, CONSOLE_NOTICE))
        return false;
    event->kind = EVENT_SEAM;
    event->seam.cause = SEAM_LINES_LOST;
    event->seam.lines = count;
    *line = slice_between(at, slice_end(*line));
    return true;
}

bool text_read_zeros(struct slice *line, struct event *event)
{
    enum { ZERO_RUN = 16 };
    const char *after = NULL;
    for (size_t i = 0, run = 0; i < line->len; i++)
        if ((run = line->at[i] == '\0' ? run + 1 : 0) >= ZERO_RUN)
            after = line->at + i + 1;
    if (!after)
        return false;
    event->kind = EVENT_SEAM;
    event->seam.cause = SEAM_ZEROS;
    *line = slice_between(after, slice_end(*line));
    return true;
}

enum event_kind text_kind_named(struct slice line, unsigned classes)
{
    const char *end = slice_end(line);
    /* Each of the names has an underscore among its first eleven bytes. */
    for (const char *mark = line.at; *line.at != '#' && (mark = scan_near(mark, end, '_')) < end;
         mark++) {
        const char *name = mark;
        while (name > line.at && mark - name < 11 && !is_space(name[-1]) && name[-1] != ':')
            name--;
        const enum event_kind kind = take_tracepoint_name(&name, classes);
        if (kind != EVENT_OTHER && (name == end || *name == ':' || *name == '/'))
            return kind;
    }
    return EVENT_OTHER;
}

/* The lines of function_graph, and those of tracefs's fields option. */

static struct slice take_all(const char **at, const char *bytes)
{
    const struct slice taken = {*at, strspn(*at, bytes)};
    *at = scan_past_blanks(slice_end(taken));
    return taken;
}

/* "84.101595 |   2)  sh-7  |  |  " and the event in a C comment. Returns where the event starts. */
static const char *add_graph_prefix(struct slice line, struct buffer *usual)
{
    const char *at = scan_past_blanks(line.at), *event = NULL;
    const struct slice time = take_all(&at, "0123456789.");
    take_all(&at, "|");
    const struct slice cpu = take_all(&at, "0123456789");
    if (time.len == 0 || cpu.len == 0 || *at != ')')
        return NULL;
    for (; at < slice_end(line) && !event; at++) {
        const char *opening = scan_past_blanks(at + 1);
        if ((*at == '|' || *at == ')') && opening > at + 1 && take_literal(&opening, "/* "))
            event = opening;
    }
    buffer_add_byte(usual, '[');
    buffer_add(usual, cpu);
    buffer_add(usual, SLICE("] "));
    buffer_add(usual, time);
    buffer_add(usual, SLICE(": "));
    return event;
}

/* "=0x13 (19)" becomes "=19". */
static bool add_in_decimal(struct slice text, struct buffer *usual)
{
    const char *done = text.at, *end = slice_end(text);
    for (const char *at = done;
         at < end && (at = slice_find(slice_between(at, end), SLICE("=0x"))) != NULL;) {
        const char *equals = at;
        uint64_t value = 0;
        at += strlen("=0x");
        if (take_hex(&at, 16, &value) == 0 || !take_literal(&at, " ("))
            continue;
        const struct slice number = {at, strspn(at, "-0123456789")};
        if (*slice_end(number) != ')' || slice_end(number) >= end)
            continue;
        buffer_add(usual, slice_between(done, equals + 1));
        buffer_add(usual, number);
        done = slice_end(number) + 1;
    }
    buffer_add(usual, slice_between(done, end));
    return done > text.at;
}

bool text_rewrite(struct slice line, struct buffer *usual)
{
    usual->len = 0;
    const char *event = slice_ends(line, SLICE(" */")) ? add_graph_prefix(line, usual) : NULL;
    if (!event || slice_end(line) - event < (int)strlen(" */")) {
        usual->len = 0;
        return add_in_decimal(line, usual);
    }
    add_in_decimal(slice_between(event, slice_end(line) - strlen(" */")), usual);
    return true;
}

/* The forms of text that are not read, each by a phrase that only it has. */

const char *text_foreign_form(struct slice line)
{
    static const struct {
        const char *phrase, *cause;
    } forms[] = {
        {"\033[", "it has a terminal's colour codes; turn those off, or pipe it through sed "
                  "'s/\\x1b\\[[0-9;]*m//g'"},
        {"prev_tid = ", "it is LTTng's text; record with sched-record, perf or trace-cmd"},
        {"sched_switch(",
         "it is the text of perf trace; use perf sched record, and give its perf.data"},
        {"sched_switch: task ",
         "it is the form of Linux 2.6.31 and before; record on a later kernel"},
        {" */", "function_graph gives no time or no CPU; turn its options funcgraph-abstime and "
                "funcgraph-cpu on"},
    };
    for (size_t i = 0; i < COUNT(forms) && slice_find(line, SLICE("sched_switch")); i++)
        if (slice_find(line, slice_of(forms[i].phrase)))
            return forms[i].cause;
    return NULL;
}
