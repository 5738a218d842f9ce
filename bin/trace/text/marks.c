/* The lines of a text trace that are no events, but tell of damage. */
#include "bin/trace/text/marks.h"

#include "common/scan.h"

/* "CPU:1 [LOST 78 EVENTS]", "CPU:1 [78 EVENTS DROPPED]", either with no count, or "CPU 1 buffer
 * ..." */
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
    /* Each of the names has an underscore among its first eight bytes. */
    for (const char *mark = line.at; *line.at != '#' && (mark = scan_near(mark, end, '_')) < end;
         mark++) {
        const char *name = mark;
        while (name > line.at && mark - name < 8 && !is_space(name[-1]) && name[-1] != ':')
            name--;
        const enum event_kind kind = take_tracepoint_name(&name, classes);
        if (kind != EVENT_OTHER && (name == end || *name == ':' || *name == '/'))
            return kind;
    }
    return EVENT_OTHER;
}
