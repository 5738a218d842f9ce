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
    struct perf_format of_kind[SCHED_LOSS];
};

/* Reads the `size` bytes of tracing data. False, with no message, if they are damaged or cut. */
bool perf_read_formats(struct perf_formats *formats, struct input *input, uint64_t size);
/* The kind of the tracepoint with this id; SCHED_OTHER unless it is one of the five. */
enum sched_kind perf_kind_of(const struct perf_formats *formats, uint64_t id);

INLINE uint64_t perf_number(const struct perf_field *field, struct slice raw, enum byte_order order)
{
    const char *at = raw.at + field->offset;
    return field->size == 8 ? load64(at, order) : load32(at, order);
}

/* `fields` are a comm, a pid and a priority. */
INLINE bool perf_subject(const struct perf_field *fields, struct slice raw, enum byte_order order,
                         struct sched_subject *subject)
{
    size_t offset = fields[FIELD_COMM].offset, size = fields[FIELD_COMM].size;
    if (fields[FIELD_COMM].located) {
        const uint32_t location = load32(raw.at + offset, order);
        offset = location & 0xffff;
        size = location >> 16;
        if (offset + size > raw.len)
            return false;
    }
    const char *name = raw.at + offset;
    subject->name = slice_between(name, scan_near(name, name + size, '\0'));
    subject->tid = (uint32_t)perf_number(&fields[FIELD_PID], raw, order);
    subject->prio = (int32_t)perf_number(&fields[FIELD_PRIO], raw, order);
    return subject->name.len <= SCHED_NAME_MAX && subject->tid <= INT32_MAX;
}

/* Fills in the event, whose kind is known, from a sample's raw data. False if that is damaged. */
INLINE bool perf_read_fields(const struct perf_format *format, struct slice raw,
                             enum byte_order order, struct sched_event *event)
{
    const struct perf_field *fields = format->fields;
    if (raw.len < format->size || !perf_subject(fields, raw, order, &event->task))
        return false;
    if (event->kind == SCHED_SWITCH) {
        event->leaving = sched_leaving_of(perf_number(&fields[FIELD_STATE], raw, order));
        return perf_subject(fields + FIELD_NEXT_COMM, raw, order, &event->next);
    }
    if (event->kind == SCHED_STAT_RUNTIME) {
        event->runtime = perf_number(&fields[FIELD_RUNTIME], raw, order);
        return true;
    }
    event->target_cpu = (uint32_t)perf_number(&fields[FIELD_TARGET_CPU], raw, order);
    return event->target_cpu < SCHED_CPUS;
}

#endif
