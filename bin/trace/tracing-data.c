/* The block of formats in a trace.dat or a perf.data. */
#include "bin/trace/tracing-data.h"

struct tracing_start tracing_read_start(struct cursor *cursor)
{
    struct tracing_start start = {0};
    if (!slice_equal(cursor_bytes(cursor, strlen(TRACING_MAGIC)), SLICE(TRACING_MAGIC)))
        cursor->failed = true;
    const char *version = cursor_string(cursor).at;
    take_number(&version, &start.version);
    cursor->order = cursor_number(cursor, 1) ? BIG : LITTLE;
    /* The size of the recorder's long. header_page gives the kernel's. */
    cursor_skip(cursor, 1);
    start.page_size = cursor_number(cursor, 4);
    return start;
}

void tracing_read_headers(struct cursor *cursor, struct formats *formats)
{
    cursor_string(cursor);
    /* A perf.data has no pages, so it is for their reader to mind if this fails. */
    formats_read_header_page(formats, cursor_bytes(cursor, cursor_number(cursor, 8)));
    cursor_string(cursor);
    cursor_skip(cursor, cursor_number(cursor, 8));
}

/* A count of formats, and those. They are passed over if `formats` is NULL. */
static void read_events(struct cursor *cursor, struct formats *formats)
{
    for (uint64_t count = cursor_number(cursor, 4); count > 0 && !cursor->failed; count--) {
        const uint64_t size = cursor_number(cursor, 8);
        if (!formats)
            cursor_skip(cursor, size);
        else if (!formats_read_event(formats, cursor_bytes(cursor, size)))
            cursor->failed = true;
    }
}

void tracing_skip_ftrace_events(struct cursor *cursor)
{
    read_events(cursor, NULL);
}

void tracing_read_systems(struct cursor *cursor, struct formats *formats)
{
    for (uint64_t count = cursor_number(cursor, 4); count > 0 && !cursor->failed; count--) {
        const struct slice system = cursor_string(cursor);
        bool wanted = false;
        for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++)
            wanted |= kind_is(kind, formats->classes) &&
                      slice_equal(system, tracepoint_rows[kind].system);
        read_events(cursor, wanted ? formats : NULL);
    }
}
