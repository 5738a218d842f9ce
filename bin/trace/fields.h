/* Reading an event's raw data, as perf's samples and the ring's records both have it. */
#ifndef TRACE_FIELDS_H
#define TRACE_FIELDS_H

#include "bin/trace/formats.h"

ALWAYS_INLINE bool decode(const struct tracepoint *row, const struct format *format,
                          struct slice raw, enum byte_order order, struct event *event)
{
    FOR_EACH_FIELD (i) {
        const struct field *field = &row->fields[i];
        const struct raw_field from = format->fields[i];
        if (field_is_text(field)) {
            struct slice *text = field_in(event, field);
            if (!decode_text(from, raw, order, text) ||
                (field->type == FIELD_COMM && text->len > TASK_NAME_MOST))
                return false;
        } else if (field->type != FIELD_NONE &&
                   !field_set(event, field,
                              field_is_long(field) && from.size == 8
                                  ? load64(raw.at + from.offset, order)
                                  : load32(raw.at + from.offset, order))) {
            return false;
        }
    }
    return true;
}

/* Fills in the event, whose kind is known. False if the data is damaged. */
ALWAYS_INLINE bool fields_decode(const struct formats *formats, struct slice raw,
                                 struct event *event)
{
    enum { COMMON_FLAGS_AT = 2 };
    const struct format *format = &formats->of_kind[event->kind];
    if (raw.len < format->size)
        return false;
    event->flags = (uint8_t)raw.at[COMMON_FLAGS_AT];
    if (formats->order == NATIVE && formats->dead_state == 0)
        return WITH_ROW(event->kind, decode, format, raw, NATIVE, event);
    const bool is_sound = decode(&tracepoints[event->kind], format, raw, formats->order, event);
    if (formats->dead_state > 0 && event->kind == EVENT_SWITCH &&
        event->switched.state == formats->dead_state)
        event->switched.state = LEFT_DEAD;
    return is_sound;
}

#endif
