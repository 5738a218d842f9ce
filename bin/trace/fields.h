/* Reading an event's raw data, as perf's samples and the ring's records both hold it. */
#ifndef TRACE_FIELDS_H
#define TRACE_FIELDS_H

#include "bin/trace/formats.h"
#include "common/scan.h"

/* `fields` are a name, a pid and a priority. */
static inline bool fields_subject(const struct field *fields, struct slice raw,
                                  enum byte_order order, struct subject *subject)
{
    size_t offset = fields[FIELD_NAME].offset, size = fields[FIELD_NAME].size;
    if (fields[FIELD_NAME].located) {
        const uint32_t location = load32(raw.at + offset, order);
        offset = location & 0xffff;
        size = location >> 16;
        if (offset + size > raw.len)
            return false;
    }
    const char *name = raw.at + offset;
    /* As a constant, the usual size leaves no loop. */
    subject->name =
        slice_between(name, size == COMM_MOST + 1 ? scan_near(name, name + COMM_MOST + 1, '\0')
                                                  : scan_near(name, name + size, '\0'));
    subject->tid = load32(raw.at + fields[FIELD_PID].offset, order);
    subject->prio = (int32_t)load32(raw.at + fields[FIELD_PRIO].offset, order);
    return true;
}

static inline bool fields_are_of_task(const struct subject *subject)
{
    return subject->name.len <= TASK_NAME_MOST && subject->tid <= INT32_MAX;
}

static inline bool fields_read_in(const struct format *format, struct slice raw,
                                  enum byte_order order, struct event *event)
{
    const enum event_kind kind = event->kind;
    const struct field *field = &format->fields[FIELD_NUMBER];
    if (raw.len < format->size || !fields_subject(format->fields, raw, order, &event->task))
        return false;
    const uint64_t number = field->size == 8 ? load64(raw.at + field->offset, order)
                                             : load32(raw.at + field->offset, order);
    if (kind == EVENT_SWITCH) {
        event->leaving = leaving_of(number);
        return fields_are_of_task(&event->task) &&
               fields_subject(format->fields + FIELD_NEXT_NAME, raw, order, &event->next) &&
               fields_are_of_task(&event->next);
    }
    event->number = number;
    event->target_cpu = (uint32_t)number;
    event->flags = (uint8_t)raw.at[2];
    return kind > EVENT_MOVE ||
           (fields_are_of_task(&event->task) && (number < CPU_LIMIT || kind == EVENT_CHARGE));
}

bool fields_read_foreign(const struct format *format, struct slice raw, struct event *event);

/* Fills in the event, whose kind is known. False if the data is damaged. */
static inline bool fields_read(const struct formats *formats, struct slice raw, struct event *event)
{
    const struct format *format = &formats->of_kind[event->kind];
    return formats->order == NATIVE ? fields_read_in(format, raw, NATIVE, event)
                                    : fields_read_foreign(format, raw, event);
}

#endif
