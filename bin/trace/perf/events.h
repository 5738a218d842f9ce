/* The events that a perf.data was recorded with, and the records that the kernel wrote for them. */
#ifndef PERF_EVENTS_H
#define PERF_EVENTS_H

#include "bin/trace/formats.h"
#include "bin/trace/perf/abi.h"
#include "bin/trace/perf/order.h"
#include "common/map.h"

/* Where the records of one event keep things, in bytes from their header's end. */
struct perf_attr {
    const struct format *format; /* NULL for an event that is not read */
    bool is_tracepoint, overwrites;
    uint64_t config, sample_type, read_format;
    size_t time_at, cpu_at, fixed_size; /* of a sample; its parts of varying size follow */
    size_t id_at, id_from_end;          /* in a sample, and in any other record */
    size_t time_from_end, cpu_from_end; /* 0 if other records do not have it */
};

/* Set up the formats, and leave the rest zero. */
struct perf_events {
    struct formats formats;
    ARRAY(struct perf_attr) attrs;
    struct map attr_of_id; /* an index into attrs */
    /* By id, to spare most records the map: the next steps all wait for this one. */
    struct {
        uint64_t id;
        const struct perf_attr *attr;
    } recent[256];
    const char *limit; /* that a sample has passed */
    bool overwrites;   /* perf record --overwrite, whose rings keep only their newest events */
};

void perf_add_attr(struct perf_events *events, const char *bytes);
/* The id is of the attr that was added last. */
void perf_add_id(struct perf_events *events, uint64_t id);
/* Gives each attr its format. Returns what the recording lacks and the remedy, or NULL. */
const char *perf_match_formats(struct perf_events *events);
void perf_free_events(struct perf_events *events);

/* With its header. */
static inline size_t perf_record_size(const char *record, enum byte_order order)
{
    return load16(record + 6, order);
}

static inline struct slice perf_record_body(const char *record, size_t size)
{
    return slice_between(record + RECORD_HEADER_SIZE, record + size);
}

/*
 * Adds the first record, which must be whole and the kernel's, and perhaps more. Returns their
 * length, or 0 if the first is damaged. `event` is left as the last of them.
 */
size_t perf_read_kernel_records(struct perf_events *events, struct slice records,
                                struct perf_order *to, struct event *event);

#endif
