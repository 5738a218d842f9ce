/* What a reader hands its events to. */
#ifndef TRACE_SINK_H
#define TRACE_SINK_H

#include "bin/trace/tracepoints.h"

struct sink {
    unsigned classes; /* of the tracepoints that are wanted. Damage always is */
    bool wants_flags; /* which take time to read from text */
    void *context;
    void (*on_event)(void *context, const struct event *event);
    /* The reader sets these. */
    bool has_seen[EVENT_KINDS];
    bool hides_timers; /* the format cannot tell one timer from another */
};

static inline void sink_put(struct sink *sink, const struct event *event)
{
    sink->has_seen[event->kind] = true;
    sink->on_event(sink->context, event);
}

#endif
