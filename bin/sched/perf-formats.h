/* The tracepoint formats of a perf.data, which say where an event keeps each field. */
#ifndef SCHED_PERF_FORMATS_H
#define SCHED_PERF_FORMATS_H

#include "bin/sched/event.h"
#include "common/input.h"

/* A switch's leaving task has the first three, as the task of any other event does. */
enum perf_field_name {
    FIELD_COMM,
    FIELD_PID,
    FIELD_PRIO,
    FIELD_NEXT_COMM,
    FIELD_NEXT_PID,
    FIELD_NEXT_PRIO,
    FIELD_STATE,
    FIELD_TARGET_CPU,
    FIELD_RUNTIME,
    FIELD_NAMES,
};

struct perf_field {
    uint16_t offset, size;
    bool located; /* __data_loc: it holds the length and offset of the text */
};

struct perf_format {
    bool known;
    uint64_t id;
    size_t size; /* that holds all of the fields */
    struct perf_field fields[FIELD_NAMES];
};

struct perf_formats {
    enum byte_order order;
    struct perf_format of_kind[SCHED_LOSS];
};

/* Reads the `size` bytes of tracing data. False, with no message, if they are damaged or cut. */
bool perf_read_formats(struct perf_formats *formats, struct input *input, uint64_t size);
/* The kind of the tracepoint with this id; SCHED_OTHER unless it is one of the five. */
enum sched_kind perf_kind_of(const struct perf_formats *formats, uint64_t id);
/* Fills in the event, whose kind is known, from a sample's raw data. False if that is damaged. */
bool perf_read_fields(const struct perf_formats *formats, struct slice raw,
                      struct sched_event *event);

#endif
