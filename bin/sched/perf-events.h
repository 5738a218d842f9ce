/* The events that a perf.data was recorded with, and the records that the kernel wrote for them. */
#ifndef SCHED_PERF_EVENTS_H
#define SCHED_PERF_EVENTS_H

#include "bin/sched/perf-formats.h"
#include "common/map.h"
#include "common/memory.h"

enum { PERF_ATTR_LEAST = 48 }; /* the bytes of a perf_event_attr that are read here */

/* Where the records of one event keep things, in bytes from their header's end. */
struct perf_attr {
    enum sched_kind kind;
    bool is_tracepoint;
    uint64_t config, sample_type, read_format;
    size_t time_at, cpu_at, fixed_size; /* of a sample; its parts of varying size follow */
    size_t id_at, id_from_end;          /* in a sample, and in any other record */
    size_t time_from_end;               /* 0 if other records have no time */
};

/* Set the byte order, and leave the rest zero. */
struct perf_events {
    enum byte_order order;
    struct perf_formats formats;
    ARRAY(struct perf_attr) attrs;
    struct map attr_of_id; /* an index into attrs */
};

void perf_add_attr(struct perf_events *events, const char *bytes);
/* The id is of the attr that was added last. */
void perf_add_id(struct perf_events *events, uint64_t id);
/* Gives each attr its kind. Returns what the recording lacks and the remedy, or NULL. */
const char *perf_match_formats(struct perf_events *events);
void perf_free_events(struct perf_events *events);

/* Fills in the event, or only the time of one that is SCHED_OTHER. False if it is damaged. */
bool perf_read_sample(const struct perf_events *events, struct slice body,
                      struct sched_event *event);
/* The time of any other of the kernel's records, or 0 if it has none. */
uint64_t perf_trailer_time(const struct perf_events *events, struct slice body);

#endif
