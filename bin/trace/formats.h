/* The texts in which a kernel says how it lays out its ring pages and each tracepoint's fields. */
#ifndef TRACE_FORMATS_H
#define TRACE_FORMATS_H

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

#endif
