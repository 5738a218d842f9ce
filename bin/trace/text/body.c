/* Parsing the body of an event in a text trace. */
#include "bin/trace/text/body.h"

/* The rare parts of an event's body. */

uint64_t state_of_letters(const char *word, const char *end)
{
    const char *letter = *word ? strchr(LEAVING_LETTERS, *word == 'x' ? 'X' : *word) : NULL;
    const bool has_no_load = *word == 'D' && scan_near(word, end, 'N') < end;
    return letter && !has_no_load ? 1U << (letter - LEAVING_LETTERS) : LEFT_IDLE;
}

/*
 * perf's address, trace-cmd's latency and vendors' fields may follow a body. Another event may not:
 * then a line's end was lost, and perhaps some digits with it.
 */
bool may_follow_body(struct slice rest)
{
    return *rest.at == ' ' &&
           (scan_near(rest.at, slice_end(rest), ':') == slice_end(rest) ||
            (!slice_find(rest, SLICE(": sched_")) && !slice_find(rest, SLICE(" sched:"))));
}

/* ARRAY[69, 6e, 00, ...], as trace-cmd report -R prints a name that is not plain ASCII. */
bool decode_long_name(struct text_body *body, struct slice *name, char decoded[TASK_NAME_MOST])
{
    const char *at = name->at;
    size_t len = 0;
    if (!take_literal(&at, "ARRAY["))
        return name->len <= TASK_NAME_MOST || pass_limit(body, NAME_LIMIT_PASSED);
    do {
        uint64_t byte = 0;
        if (take_hex(&at, 2, &byte) != 2 || len == TASK_NAME_MOST)
            return false;
        decoded[len++] = (char)byte;
    } while (take_literal(&at, ", "));
    if (!take_literal(&at, "]") || at != slice_end(*name))
        return false;
    *name = (struct slice){decoded, strnlen(decoded, len)};
    return true;
}

/* The body of a switch or a wake as libtraceevent's plugin spells it: name:tid [prio]. */

static inline bool take_tid_and_prio(const char **at, struct subject *subject)
{
    return take_literal(at, ":") && take_tid(at, &subject->tid) && take_literal(at, " [") &&
           take_prio(at, &subject->prio) && take_literal(at, "]");
}

/* A name can just hold all of a body's fields, and then the real ones follow within its length. */
static bool has_fields_ahead(const char *at, const char *end)
{
    struct subject subject;
    for (const char *colon = at; colon < end && colon - at < COMM_MOST; colon++)
        if (*colon == ':' && take_tid_and_prio(&(const char *){colon}, &subject))
            return true;
    return false;
}

static bool plugin_next_fields(const char **at, struct text_body *body, struct event *event)
{
    return take_tid_and_prio(at, &event->switched.next) && ends(body, *at) &&
           !has_fields_ahead(*at, body->end);
}

/* A name can just hold all of these, but then the rest is too long to be the other name. */
static bool plugin_prev_fields(const char **at, struct text_body *body, struct event *event)
{
    /* Linux 2.6.31 has the state in brackets, and a word before the name. */
    if (!take_tid_and_prio(at, &event->switched.prev) || !take_literal(at, " ") || **at == '(' ||
        !take_state(at, body->end, &event->switched.state) || !take_literal(at, " ==> "))
        return false;
    /* The plugin drops the +, so its R says nothing of a frozen task. */
    if (event->switched.state == LEFT_RUNNABLE)
        event->switched.state = LEFT_PREEMPTED;
    if (*at - body->at > COMM_MOST + 1)
        return true;
    const char *colon = body->end;
    while (colon > *at && *colon != ':')
        colon--;
    return colon - *at <= COMM_MOST || !slice_find(slice_between(*at, colon), SLICE(" ==> "));
}

/* Some versions of the plugin complain that the kernel no longer has a success field. */
static bool plugin_wake_fields(const char **at, struct text_body *body, struct event *event)
{
    if (!take_tid_and_prio(at, &event->wake.task))
        return false;
    take_literal(at, "<CANT FIND FIELD success>");
    return target_field(at, body, event, " CPU:") && !has_fields_ahead(*at, body->end);
}

static bool take_plugin_named(const char **at, struct text_body *body, struct event *event,
                              struct slice *name, fields_reader *fields)
{
    return take_named(at, body, event, name, ':', fields);
}

/* Fills in the event, whose kind is known. False unless the whole body parses. */
static bool text_parse_plugin(struct text_body *body, struct event *event)
{
    const char *at = body->at;
    if (event->kind == EVENT_SWITCH)
        return take_plugin_named(&at, body, event, &event->switched.prev.name,
                                 plugin_prev_fields) &&
               take_plugin_named(&at, body, event, &event->switched.next.name, plugin_next_fields);
    return take_plugin_named(&at, body, event, &event->wake.task.name, plugin_wake_fields);
}

/* The body of an event in the kernel's spelling, name=value. */

/* Whether a priority at the end of the input could be the start of a longer one. */
static bool may_be_partial(int32_t prio)
{
    enum { LOWEST = 139 };
    return (prio > 0 && prio <= LOWEST / 10) || prio == 42 || prio > LOWEST;
}

/* The frequent classes. */

ALWAYS_INLINE bool prev_fields(const char **at, struct text_body *body, struct event *event)
{
    return take_literal(at, " prev_pid=") && take_tid(at, &event->switched.prev.tid) &&
           take_literal(at, " prev_prio=") && take_prio(at, &event->switched.prev.prio) &&
           take_literal(at, " prev_state=") && take_state(at, body->end, &event->switched.state) &&
           (take_literal(at, " ==> next_comm=") || take_literal(at, " next_comm="));
}

ALWAYS_INLINE bool next_fields(const char **at, struct text_body *body, struct event *event)
{
    return take_literal(at, " next_pid=") && take_tid(at, &event->switched.next.tid) &&
           take_literal(at, " next_prio=") && take_prio(at, &event->switched.next.prio) &&
           ends(body, *at) &&
           !(body->may_be_cut && *at == body->end && may_be_partial(event->switched.next.prio));
}

ALWAYS_INLINE bool wake_fields(const char **at, struct text_body *body, struct event *event)
{
    return take_literal(at, " pid=") && take_tid(at, &event->wake.task.tid) &&
           take_literal(at, " prio=") && take_prio(at, &event->wake.task.prio) &&
           target_field(at, body, event, " target_cpu=");
}

/* An interrupt's name may hold spaces, so it runs to the line's end or to perf's address. */
static struct slice interrupt_name(const char *name, const char *end)
{
    for (const char *stop = name; (stop = scan_near(stop, end, ' ')) < end; stop++) {
        const char *word = scan_past_blanks(stop);
        uint64_t address = 0;
        if (take_hex(&word, 16, &address) >= 8 && address >> 31 != 0 &&
            (word == end || *word == ' '))
            return slice_between(name, stop);
    }
    return slice_between(name, end);
}

/* Any other tracepoint, by its row. */

ALWAYS_INLINE bool take_value(const char **at, struct text_body *body, struct event *event,
                              const struct field *field)
{
    uint64_t value = 0;
    switch (field->type) {
    case FIELD_TID:
        return take_tid(at, field_in(event, field));
    case FIELD_PRIO:
    case FIELD_SIGNED:
        return take_prio(at, field_in(event, field));
    case FIELD_TEXT:
        if (*at > body->end)
            return false;
        *(struct slice *)field_in(event, field) = interrupt_name(*at, body->end);
        *at = body->end;
        return true;
    case FIELD_HANDLED:
        field_set(event, field, **at != 'u' && **at != '0');
        *at = scan_near(*at, body->end, ' ');
        return true;
    case FIELD_POINTER:
        take_literal(at, "0x");
        if (!take_pointer(at, &value) && !take_literal(at, HIDDEN_POINTER) &&
            !take_literal(at, "(ptrval)"))
            return false;
        return field_set(event, field, value);
    default:
        if (!take_number(at, &value))
            return field->type == FIELD_CPU && take_unknown_cpu(at, field_in(event, field));
        if (!field_set(event, field, value))
            return pass_limit(body, CPU_LIMIT_PASSED);
        if (body->may_be_cut && field->type == FIELD_CPU)
            field_set(event, field, NO_CPU);
        /* trace-cmd report -R leaves the unit out. */
        return field->type != FIELD_LONG || take_literal(at, " [ns]") || !body->may_be_cut ||
               *at < body->end;
    }
}

ALWAYS_INLINE bool take_field(const struct field *field, const char **at, struct text_body *body,
                              struct event *event)
{
    return take_slice(at, field->label) && take_value(at, body, event, field);
}

static bool take_any_value(const char **at, struct text_body *body, struct event *event,
                           const struct field *field)
{
    return take_value(at, body, event, field);
}

ALWAYS_INLINE bool charge_fields(const char **at, struct text_body *body, struct event *event)
{
    const struct field *fields = tracepoints[EVENT_CHARGE].fields;
    return take_field(&fields[1], at, body, event) && take_field(&fields[2], at, body, event) &&
           ends(body, *at);
}

/* All of the fields, but for a task's name, which comes first if there is one. */
static bool row_fields(const char **at, struct text_body *body, struct event *event)
{
    const struct field *fields = tracepoint_rows[event->kind].fields;
    for (size_t i = fields->type == FIELD_COMM; i < MOST_FIELDS && fields[i].type != FIELD_NONE;
         i++)
        if (!take_slice(at,
                        slice_between(fields[i].label.at + (i == 0), slice_end(fields[i].label))) ||
            !take_any_value(at, body, event, &fields[i]))
            return false;
    return ends(body, *at);
}

/* "ABS|PINNED", "REL" or a number, if the rest of a timer's start has one. */
static enum timer_mode find_mode(const char *at, const char *end)
{
    uint64_t number = 0;
    while (at < end && !take_literal(&at, " mode="))
        at = scan_near(at + 1, end, ' ');
    if (at >= end)
        return MODE_UNKNOWN;
    if (take_literal(&at, "0x") ? take_hex(&at, 16, &number) > 0 : take_number(&at, &number))
        return timer_mode_of(number);
    const struct slice word = slice_between(at, scan_near(at, end, ' '));
    return slice_starts(word, SLICE("ABS")) ? MODE_ABSOLUTE
           : slice_find(word, SLICE("REL")) ? MODE_RELATIVE
                                            : MODE_UNKNOWN;
}

/* The fields of a timer come in any order, and among others. */
static bool parse_by_keys(struct text_body *body, struct event *event)
{
    const struct field *fields = tracepoint_rows[event->kind].fields;
    const char *at = body->at;
    unsigned missing = 0;
    for (size_t i = 0; i < MOST_FIELDS && fields[i].type != FIELD_NONE; i++)
        missing |= (unsigned)(fields[i].type != FIELD_MODE) << i;
    for (; at < body->end; at = scan_near(at, body->end, ' ') + 1) {
        for (size_t i = 0; missing >> i; i++) {
            const struct slice key =
                slice_between(fields[i].label.at + 1, slice_end(fields[i].label));
            if (*at != *key.at || !slice_starts(slice_between(at, body->end), key))
                continue;
            /* A 32-bit kernel pads a hidden pointer. */
            at = scan_past_blanks(at + key.len);
            if (!take_any_value(&at, body, event, &fields[i]) || (at < body->end && *at != ' '))
                return false;
            if ((missing &= ~(1U << i)) == 0) {
                event->timer.mode =
                    event->kind == EVENT_TIMER_START ? find_mode(at, body->end) : MODE_UNKNOWN;
                return ends(body, at);
            }
            break;
        }
    }
    return false;
}

static bool parse_by_row(struct text_body *body, struct event *event)
{
    const struct field *first = tracepoint_rows[event->kind].fields;
    const char *at = body->at;
    if (first->type == FIELD_POINTER)
        return parse_by_keys(body, event);
    if (first->type != FIELD_COMM)
        return row_fields(&at, body, event);
    return take_literal(&at, "comm=") &&
           take_named(&at, body, event, field_in(event, first), ' ', row_fields);
}

bool text_parse_body(struct text_body *body, struct event *event)
{
    const char *at = body->at;
    if (event->kind == EVENT_CHARGE)
        return take_literal(&at, "comm=") &&
               take_named(&at, body, event, &event->charge.task.name, ' ', charge_fields);
    if (!kind_is(event->kind, CLASS_SWITCH | CLASS_WAKE))
        return parse_by_row(body, event);
    if (event->kind == EVENT_SWITCH)
        return (take_literal(&at, "prev_comm=") &&
                take_named(&at, body, event, &event->switched.prev.name, ' ', prev_fields) &&
                take_named(&at, body, event, &event->switched.next.name, ' ', next_fields)) ||
               text_parse_plugin(body, event);
    return (take_literal(&at, "comm=") &&
            take_named(&at, body, event, &event->wake.task.name, ' ', wake_fields)) ||
           text_parse_plugin(body, event);
}

/* The kernel names a mark by the function that wrote it. perf and trace-cmd put print first. */
bool text_read_mark(struct slice rest, struct event *event)
{
    const char *at = scan_past_blanks(rest.at), *end = slice_end(rest);
    if (!take_literal(&at, MARK_NAME) && !take_literal(&at, "0:")) {
        at = scan_past_blanks(at + strspn(at, "(+-0123456789)"));
        take_literal(&at, "ftrace:");
        if (!take_literal(&at, "print:") || at >= end)
            return false;
        const char *symbol = scan_past_blanks(at);
        at = scan_near(symbol, end, ':') + 1;
        if (scan_near(symbol, end, ' ') < at - 1)
            return false;
    }
    if (at > end || (at < end && !take_literal(&at, " ")))
        return false;
    event->kind = EVENT_MARK;
    event->mark.text = mark_text(slice_between(at, end));
    return true;
}
