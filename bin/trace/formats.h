/* The texts in which a kernel says how it lays out its ring pages and each tracepoint's fields. */
#ifndef TRACE_FORMATS_H
#define TRACE_FORMATS_H

#include "bin/trace/cursor.h"
#include "bin/trace/fields.h"

/* Set the byte order and the classes, and leave the rest zero. */
struct formats {
    enum byte_order order;
    unsigned classes; /* of the tracepoints that are wanted */
    size_t long_size; /* the kernel's, which need not be its programs' */
    size_t page_size, page_data_at;
    struct format of_kind[EVENT_KINDS];
};

/* The number that follows the label's first place in the kernel's text. False if there is none. */
bool number_after(struct slice text, const char *label, uint64_t *value);
/* These take the text of events/header_page, and of an event's format. False if it is damaged. */
bool formats_read_header_page(struct formats *formats, struct slice text);
bool formats_read_event(struct formats *formats, struct slice text);

/* The kind of the tracepoint with this id; EVENT_OTHER unless it is wanted. */
static inline enum event_kind formats_kind_of(const struct formats *formats, uint64_t id)
{
    for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++)
        if (formats->of_kind[kind].id == id && formats->of_kind[kind].kind != EVENT_OTHER)
            return kind;
    return EVENT_OTHER;
}

/*
 * The block of formats with which a trace.dat begins, and which a perf.data holds too. Its parts
 * follow in this order, but version 7 of trace.dat keeps each after the first in a section.
 */

#define TRACING_MAGIC "\x17\x08\x44tracing"

struct tracing_start {
    uint64_t version; /* 0 in a perf.data */
    uint64_t page_size;
};

/* This one sets the cursor's byte order. */
struct tracing_start tracing_read_start(struct cursor *cursor);
void tracing_read_headers(struct cursor *cursor, struct formats *formats);
void tracing_read_ftrace_events(struct cursor *cursor, struct formats *formats);
void tracing_read_systems(struct cursor *cursor, struct formats *formats);

#endif
