/* Reading an event's raw data by its format. */
#include "bin/trace/fields.h"

#include "common/scan.h"

static inline uint64_t read_number(const struct field *field, struct slice raw,
                                   enum byte_order order)
{
    const char *at = raw.at + field->offset;
    return field->size == 8 ? load64(at, order) : load32(at, order);
}

/* `fields` are a name, a pid and a priority. */
ALWAYS_INLINE bool read_subject(const struct field *fields, struct slice raw, enum byte_order order,
                                struct subject *subject)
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
    subject->name = slice_between(name, scan_near(name, name + size, '\0'));
    subject->tid = (uint32_t)read_number(&fields[FIELD_PID], raw, order);
    subject->prio = (int32_t)read_number(&fields[FIELD_PRIO], raw, order);
    return true;
}

static inline bool is_task(const struct subject *subject)
{
    return subject->name.len <= TASK_NAME_MOST && subject->tid <= INT32_MAX;
}

bool fields_read(const struct formats *formats, struct slice raw, struct event *event)
{
    const struct format *format = &formats->of_kind[event->kind];
    const enum byte_order order = formats->order;
    if (raw.len < format->size || !read_subject(format->fields, raw, order, &event->task))
        return false;
    event->number = read_number(&format->fields[FIELD_NUMBER], raw, order);
    if (event->kind == EVENT_SWITCH) {
        event->leaving = leaving_of(event->number);
        return is_task(&event->task) &&
               read_subject(format->fields + FIELD_NEXT_NAME, raw, order, &event->next) &&
               is_task(&event->next);
    }
    if (event->kind > EVENT_MOVE)
        return true;
    event->context = context_of((uint8_t)raw.at[2]);
    event->target_cpu = (uint32_t)event->number;
    return is_task(&event->task) && (event->kind == EVENT_CHARGE || event->number < CPU_LIMIT);
}
