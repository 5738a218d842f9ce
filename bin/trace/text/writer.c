/* Writing an event's line, by its row in the table of tracepoints. */
#include "bin/trace/text/writer.h"

#include "bin/trace/text/unusual.h"
#include "common/scan.h"

enum { LONGEST_TEXT = 1024, NAME_WIDTH = COMM_MOST + 1, TID_WIDTH = 7 };

/* How a CPU's lines begin. Viewers take a wake's waker from it. */
struct text_prefix {
    size_t len; /* 0 while the task there is not known */
    char text[NAME_WIDTH + 2 * NUMBER_ROOM];
};

static inline char *put_text(char *to, struct slice text)
{
    return put_bytes(to, text.at, text.len);
}

static inline char *put_name(char *to, struct slice name, size_t most)
{
    name.len = name.len < most ? name.len : most;
    char *end = put_text(to, name);
    if (scan_special(name.at, slice_end(name), "\x7f\x7f\x7f\x7f", ' ') < slice_end(name))
        for (; to < end; to++)
            *to = text_printable(*to);
    return end;
}

static inline char *put_cpu(char *to, uint32_t cpu)
{
    return cpu < 1000 ? put_padded(to, cpu, 3) : put_unsigned(to, cpu);
}

static void set_prefix(struct text_prefix *prefix, struct slice name, uint32_t tid, uint32_t cpu)
{
    const size_t len = name.len < COMM_MOST ? name.len : COMM_MOST;
    memset(prefix->text, ' ', NAME_WIDTH);
    char *to = put_name(prefix->text + NAME_WIDTH - len, name, len);
    char *const padded = to + 1 + TID_WIDTH;
    *to = '-';
    to = put_short(to + 1, tid);
    memset(to, ' ', TID_WIDTH);
    to = put_text(put_cpu(put_text(to < padded ? padded : to, SLICE(" [")), cpu), SLICE("] "));
    prefix->len = (size_t)(to - prefix->text);
}

void text_pass_over(struct text_writer *writer, const struct event *event)
{
    static const char idle[SLACK] = "<idle>";
    const struct subject *next = &event->switched.next;
    if (event->kind == EVENT_SWITCH)
        set_prefix(ITEM(writer->of_cpu, event->cpu), next->tid > 0 ? next->name : slice_of(idle),
                   next->tid, event->cpu);
    else if (event->kind == EVENT_LOSS && event->cpu != NO_CPU)
        ITEM(writer->of_cpu, event->cpu)->len = 0;
    else if (kind_is(event->kind, CLASS_DAMAGE))
        writer->of_cpu.len = 0;
}

static char *put_prefix(struct text_writer *writer, char *to, const struct event *event)
{
    enum { SECOND = 1000000000 };
    static const char unknown[SLACK] = "<...>";
    struct text_prefix *prefix = ITEM(writer->of_cpu, event->cpu);
    if (prefix->len == 0)
        set_prefix(prefix, slice_of(unknown), 0, event->cpu);
    to = put_bytes(to, prefix->text, prefix->len);
    if (!(event->flags & FLAGS_UNKNOWN))
        to = put_text(to, event->flags & FLAGS_HARD   ? SLICE("..h.. ")
                          : event->flags & FLAGS_SOFT ? SLICE("..s.. ")
                                                      : SLICE("..... "));
    to = put_short(to, event->time / SECOND);
    /* The 1 keeps the leading zeros, and the point takes its place. */
    char *end = put_unsigned(to, SECOND + event->time % SECOND);
    *to = '.';
    return put_text(end, SLICE(": "));
}

/* Viewers misread numbers. Of several bits the lowest is written, unless it would end the task. */
static char *put_state(char *to, uint64_t state)
{
    const uint64_t lowest = state & -state;
    if (state == LEFT_RUNNABLE || left_preempted(state))
        return put_bytes(to, "R+", state == LEFT_RUNNABLE ? 1 : 2);
    if (state & LEFT_UNINTERRUPTIBLY)
        *to = state & LEFT_NO_LOAD ? 'I' : 'D';
    else if (lowest > LEFT_IDLE || (lowest != state && lowest & (LEFT_DEAD | LEFT_ZOMBIE)))
        *to = 'S';
    else
        *to = LEAVING_LETTERS[__builtin_ctzll(state)];
    return to + 1;
}

static char *put_pointer(char *to, uint64_t pointer)
{
    if (pointer == 0)
        return put_text(to, SLICE(HIDDEN_POINTER));
    for (int shift = 60; shift >= 0; shift -= 4)
        *to++ = "0123456789abcdef"[pointer >> shift & 15];
    return to;
}

static char *put_value(char *to, const struct event *event, const struct field *field)
{
    const void *value = (const char *)event + field->member;
    const uint32_t number = *(const uint32_t *)value;
    switch (field->type) {
    case FIELD_COMM:
    case FIELD_TEXT:
        return put_name(to, *(const struct slice *)value, LONGEST_TEXT);
    case FIELD_PRIO:
    case FIELD_SIGNED:
        *to = '-';
        return number > INT32_MAX ? put_unsigned(to + 1, 0U - number) : put_unsigned(to, number);
    case FIELD_CPU:
        return number == NO_CPU                   ? put_text(to, SLICE(UNKNOWN_CPU))
               : kind_is(event->kind, CLASS_WAKE) ? put_cpu(to, number)
                                                  : put_unsigned(to, number);
    case FIELD_HANDLED:
        return put_text(to, number ? SLICE("handled") : SLICE("unhandled"));
    case FIELD_MODE:
        return put_text(to, number == MODE_RELATIVE ? SLICE("REL") : SLICE("ABS"));
    case FIELD_LONG:
        to = put_unsigned(to, *(const uint64_t *)value);
        return event->kind == EVENT_CHARGE ? put_text(to, SLICE(" [ns]")) : to;
    case FIELD_STATE:
        return put_text(put_state(to, *(const uint64_t *)value), SLICE(" ==>"));
    case FIELD_POINTER:
        return put_pointer(to, *(const uint64_t *)value);
    default:
        return put_unsigned(to, number);
    }
}

static char *put_damage(char *to, const struct event *event)
{
    if (event->kind == EVENT_LOSS) {
        to = put_text(to, SLICE("CPU:"));
        to = put_text(event->cpu != NO_CPU ? put_unsigned(to, event->cpu) : to, SLICE(" [LOST "));
        if (event->loss.count > 0)
            to = put_text(put_unsigned(to, event->loss.count), SLICE(" "));
        return put_text(to, SLICE("EVENTS]\n"));
    }
    if (event->seam.cause == SEAM_LINES_LOST)
        return put_text(put_unsigned(put_text(to, SLICE("** ")), event->seam.lines),
                        SLICE(CONSOLE_NOTICE "\n"));
    return put_text(to, event->seam.cause == SEAM_ZEROS ? SLICE(ZEROS_NOTICE "\n")
                                                        : SLICE(TEXT_HEADING));
}

char *text_put_event(struct text_writer *writer, char *to, const struct event *event)
{
    const struct tracepoint *row = &tracepoint_rows[event->kind];
    if (row->of_class == CLASS_DAMAGE) {
        to = put_damage(to, event);
    } else if (event->kind == EVENT_MARK) {
        to = put_text(put_prefix(writer, to, event), SLICE(MARK_NAME " "));
        to = put_text(put_name(to, event->mark.text, MARK_MOST), SLICE("\n"));
    } else {
        to = put_text(put_prefix(writer, to, event), row->name);
        *to++ = ':';
        for (size_t i = 0; i < MOST_FIELDS && row->fields[i].type != FIELD_NONE; i++)
            if (row->fields[i].type != FIELD_MODE || event->timer.mode != MODE_UNKNOWN)
                to = put_value(put_text(to, row->fields[i].label), event, &row->fields[i]);
        *to++ = '\n';
    }
    text_pass_over(writer, event);
    return to;
}

void text_writer_free(struct text_writer *writer)
{
    free(writer->of_cpu.at);
    *writer = (struct text_writer){0};
}
