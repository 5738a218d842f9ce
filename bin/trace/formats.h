/* The texts in which a kernel says how it lays out its ring pages and each tracepoint's fields. */
#ifndef TRACE_FORMATS_H
#define TRACE_FORMATS_H

#include "bin/trace/event.h"

/* A switch's leaving task has the first three, as the task of any other event does. */
enum field_role {
    FIELD_NAME,
    FIELD_PID,
    FIELD_PRIO,
    FIELD_NEXT_NAME,
    FIELD_NEXT_PID,
    FIELD_NEXT_PRIO,
    FIELD_NUMBER, /* a leaving state, a target CPU, a runtime or a vector */
    FIELD_ROLES,
};

struct field {
    uint16_t offset, size;
    bool located; /* __data_loc: it holds the length and offset of the text */
};

struct format {
    bool known;
    uint64_t id;
    size_t size; /* that holds all of the fields */
    struct field fields[FIELD_ROLES];
};

/* Set the byte order and wants_causes, and leave the rest zero. */
struct formats {
    enum byte_order order;
    bool wants_causes;
    size_t long_size; /* the kernel's, which need not be its programs' */
    size_t page_size, page_data_at;
    struct format of_kind[TRACEPOINTS];
};

/* These take the text of events/header_page, and of an event's format. False if it is damaged. */
bool formats_read_header_page(struct formats *formats, struct slice text);
bool formats_read_event(struct formats *formats, struct slice text);

/* The kind of the tracepoint with this id; EVENT_OTHER unless it is wanted. */
static inline enum event_kind formats_kind_of(const struct formats *formats, uint64_t id)
{
    for (enum event_kind kind = 0; kind < TRACEPOINTS; kind++)
        if (formats->of_kind[kind].id == id && formats->of_kind[kind].known)
            return kind;
    return EVENT_OTHER;
}

#endif
