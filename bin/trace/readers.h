/* Reading a Linux trace of any kind, told by its first bytes, into a sink. */
#ifndef TRACE_READERS_H
#define TRACE_READERS_H

#include "bin/trace/tracepoints.h"
#include "common/input.h"

/* What a reader hands its events to. */
struct sink {
    unsigned classes; /* of the tracepoints that are wanted. Damage always is */
    bool wants_flags; /* which take time to read from text */
    void *context;
    void (*on_event)(void *context, const struct event *event);
    /* The reader sets these. */
    bool has_seen[EVENT_KINDS];
    bool is_perfetto; /* which cannot tell one timer from another, and may lack flags */
};

static inline void sink_put(struct sink *sink, const struct event *event)
{
    sink->has_seen[event->kind] = true;
    sink->on_event(sink->context, event);
}

/* As input_each, but a folder that perf has made is refused by name. */
void trace_each(const char *const *paths, void (*read)(void *context, struct input *input),
                void *context);
/* False, after an error, if the trace has no switch, and so there is nothing to report. */
bool trace_read(struct input *input, struct sink *sink);

#define THREADS_REMEDY "record without --threads, or pipe in perf script --ns --show-lost-events"

/* One reader for each format. */
void trace_read_text(struct input *input, struct sink *sink);
/* A perf.data in pipe mode can be read as it comes. Any other binary trace must be a file. */
bool perf_is_pipe_mode(struct input *input);
void trace_read_perf(struct input *input, struct sink *sink);
void trace_read_dat(struct input *input, struct sink *sink);
void trace_read_perfetto(struct input *input, struct sink *sink);

#endif
