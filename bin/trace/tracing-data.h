/*
 * The block of formats with which a trace.dat begins, and which a perf.data holds too. Its parts
 * follow in this order, but version 7 of trace.dat keeps each after the first in a section.
 */
#ifndef TRACE_TRACING_DATA_H
#define TRACE_TRACING_DATA_H

#include "bin/trace/cursor.h"
#include "bin/trace/formats.h"

#define TRACING_MAGIC "\x17\x08\x44tracing"

struct tracing_start {
    uint64_t version; /* 0 in a perf.data */
    uint64_t page_size;
};

/* This one sets the cursor's byte order. */
struct tracing_start tracing_read_start(struct cursor *cursor);
void tracing_read_headers(struct cursor *cursor, struct formats *formats);
void tracing_skip_ftrace_events(struct cursor *cursor);
void tracing_read_systems(struct cursor *cursor, struct formats *formats);

#endif
