/* Decoding the raw data of any tracepoint, in either byte order. */
#include "bin/trace/fields.h"

const struct tracepoint *const tracepoint_rows = tracepoints;

bool fields_decode_any(const struct format *format, struct slice raw, struct event *event)
{
    const struct field *fields = tracepoint_rows[format->kind].fields;
    if (fields->type == FIELD_MARK) {
        event->mark.text =
            mark_text(slice_between(raw.at + format->fields->offset, slice_end(raw)));
        return true;
    }
    for (size_t i = 0; i < MOST_FIELDS && fields[i].type != FIELD_NONE; i++)
        if (!decode_field(&fields[i], format->fields[i], raw, format->order, event))
            return false;
    if (format->dead_state > 0 && event->switched.state == format->dead_state)
        event->switched.state = LEFT_DEAD;
    return true;
}

const char *fields_passed_limit(const struct format *format, struct slice raw)
{
    for (size_t i = 0; i < MOST_FIELDS && raw.len >= format->size; i++) {
        const enum field_type type = tracepoint_rows[format->kind].fields[i].type;
        struct slice name;
        if (type == FIELD_CPU &&
            load32(raw.at + format->fields[i].offset, format->order) >= CPU_LIMIT)
            return CPU_LIMIT_PASSED;
        if (type == FIELD_COMM && decode_text(format->fields[i], raw, format->order, &name) &&
            name.len > TASK_NAME_MOST)
            return NAME_LIMIT_PASSED;
    }
    return NULL;
}
