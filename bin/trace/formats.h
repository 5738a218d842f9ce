/* The texts in which a kernel says how it lays out its ring pages and each tracepoint's fields. */
#ifndef TRACE_FORMATS_H
#define TRACE_FORMATS_H

#include "bin/trace/tracepoints.h"
#include "common/scan.h"

/* Where an event's raw data has a field. */
struct raw_field {
    uint16_t offset, size;
    bool located; /* __data_loc: it gives the length and offset of the text */
};

struct format {
    bool known;
    uint64_t id;
    size_t size; /* that holds all of the fields */
    struct raw_field fields[MOST_FIELDS];
};

/* Set the byte order and the classes, and leave the rest zero. */
struct formats {
    enum byte_order order;
    unsigned classes;    /* of the tracepoints that are wanted */
    size_t long_size;    /* the kernel's, which need not be its programs' */
    uint64_t dead_state; /* a leaving state that this kernel alone prints as x, or 0 */
    size_t page_size, page_data_at;
    struct format of_kind[EVENT_KINDS];
};

/* These take the text of events/header_page, and of an event's format. False if it is damaged. */
bool formats_read_header_page(struct formats *formats, struct slice text);
bool formats_read_event(struct formats *formats, struct slice text);

/* False if the text lies outside the data. */
static inline bool decode_text(struct raw_field field, struct slice raw, enum byte_order order,
                               struct slice *text)
{
    size_t offset = field.offset, size = field.size;
    if (field.located) {
        const uint32_t location = load32(raw.at + offset, order);
        offset = location & 0xffff;
        size = location >> 16;
        if (offset + size > raw.len)
            return false;
    }
    const char *at = raw.at + offset;
    *text =
        (struct slice){at, size == COMM_MOST + 1 ? scan_short_string(at)
                                                 : (size_t)(scan_near(at, at + size, '\0') - at)};
    return true;
}

/* The limit that the raw data of such an event passes, or NULL. */
const char *formats_passed_limit(const struct formats *formats, enum event_kind kind,
                                 struct slice raw);

/* The kind of the tracepoint with this id; EVENT_OTHER unless it is wanted. */
static inline enum event_kind formats_kind_of(const struct formats *formats, uint64_t id)
{
    for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++)
        if (formats->of_kind[kind].id == id && formats->of_kind[kind].known)
            return kind;
    return EVENT_OTHER;
}

#endif
