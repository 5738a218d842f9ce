/* The spelling of libtraceevent's plugin: name:tid [prio]. */
#include "bin/trace/text/plugin.h"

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

bool text_parse_plugin(struct text_body *body, struct event *event)
{
    const char *at = body->at;
    if (event->kind == EVENT_SWITCH)
        return take_plugin_named(&at, body, event, &event->switched.prev.name,
                                 plugin_prev_fields) &&
               take_plugin_named(&at, body, event, &event->switched.next.name, plugin_next_fields);
    return take_plugin_named(&at, body, event, &event->wake.task.name, plugin_wake_fields);
}
