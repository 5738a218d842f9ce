/* Reading an event's raw data, as perf's samples and the ring's records both have it. */
#ifndef TRACE_FIELDS_H
#define TRACE_FIELDS_H

#include "bin/trace/tracepoints.h"
#include "common/scan.h"

/* Where an event's raw data has a field. */
struct raw_field {
    uint16_t offset, size;
    bool located; /* __data_loc: it gives the length and offset of the text */
};

/* How one kernel lays out one tracepoint. All zeros is one that the recording does not have. */
struct format {
    enum event_kind kind;
    enum byte_order order;
    uint64_t id;
    size_t size;         /* that holds all of the fields */
    uint64_t dead_state; /* a leaving state that this kernel alone prints as x, or 0 */
    struct raw_field fields[MOST_FIELDS];
    enum event_kind quick_as; /* the frequent kind whose straight code reads it, or EVENT_OTHER */
};

/*
 * Whether straight code expects the field where a task's usually are: a name of 16 bytes, and right
 * after it a tid and a priority of 4 each. Newer kernels locate the name of a charge.
 */
static inline bool is_usually_fixed(enum event_kind kind, const struct field *field)
{
    return kind != EVENT_CHARGE &&
           (field->type == FIELD_COMM || field->type == FIELD_TID || field->type == FIELD_PRIO);
}

/* The name in a field of the kernel's usual size. */
static inline struct slice comm_at(const char *at)
{
    uint32_t ends = 1U << (COMM_MOST + 1);
    for (size_t i = 0; i <= COMM_MOST; i += SCAN_WIDTH)
        ends |= block_bits(block_equal(at + i, '\0')) << i;
    return (struct slice){at, (size_t)__builtin_ctz(ends)};
}

/* False if the text lies outside the data. */
ALWAYS_INLINE bool decode_text(struct raw_field field, struct slice raw, enum byte_order order,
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
    /* A size that is known takes one step. */
    *text = size == COMM_MOST + 1 ? comm_at(at) : slice_between(at, scan_near(at, at + size, '\0'));
    return true;
}

ALWAYS_INLINE bool decode_field(const struct field *field, struct raw_field from, struct slice raw,
                                enum byte_order order, struct event *event)
{
    struct slice *text = field_in(event, field);
    if (field_is_text(field))
        return decode_text(from, raw, order, text) &&
               (field->type != FIELD_COMM || text->len <= TASK_NAME_MOST);
    if (field->type == FIELD_NONE)
        return true;
    const char *at = raw.at + from.offset;
    if (field->type == FIELD_MODE)
        return field_set(event, field,
                         from.size > 0 ? timer_mode_of(load32(at, order)) : MODE_UNKNOWN);
    const bool is_wide = field_is_long(field) && from.size == 8;
    return field_set(event, field, is_wide ? load64(at, order) : load32(at, order));
}

static inline bool decode_usual_subject(const char *at, struct subject *subject)
{
    _Static_assert(offsetof(struct subject, prio) == offsetof(struct subject, tid) + 4,
                   "one copy takes both");
    subject->name = comm_at(at);
    memcpy((char *)subject + offsetof(struct subject, tid), at + COMM_MOST + 1, 8);
    return subject->tid <= INT32_MAX;
}

ALWAYS_INLINE bool decode_as(enum event_kind kind, const struct format *format, struct slice raw,
                             struct event *event)
{
    FOR_EACH_FIELD (i) {
        const struct field *field = &tracepoints[kind].fields[i];
        const struct raw_field from = format->fields[i];
        bool is_sound = true;
        if (!is_usually_fixed(kind, field))
            is_sound = decode_field(field, from, raw, NATIVE, event);
        else if (field->type == FIELD_COMM) /* which takes the tid and the priority along */
            is_sound = decode_usual_subject(raw.at + from.offset, field_in(event, field));
        if (!is_sound)
            return false;
    }
    return true;
}

bool fields_decode_any(const struct format *format, struct slice raw, struct event *event);

/* Fills in the event's kind, flags and fields. False if the data is damaged. */
ALWAYS_INLINE bool fields_decode(const struct format *format, struct slice raw, struct event *event)
{
    enum { COMMON_FLAGS_AT = 2 };
    event->kind = format->kind;
    event->flags = (uint8_t)raw.at[COMMON_FLAGS_AT];
    if (raw.len < format->size)
        return false;
    if (format->quick_as == EVENT_SWITCH)
        return decode_as(EVENT_SWITCH, format, raw, event);
    if (format->quick_as == EVENT_WAKING)
        return decode_as(EVENT_WAKING, format, raw, event);
    if (format->quick_as == EVENT_CHARGE)
        return decode_as(EVENT_CHARGE, format, raw, event);
    return fields_decode_any(format, raw, event);
}

/* The limit that the raw data passes, or NULL. */
const char *fields_passed_limit(const struct format *format, struct slice raw);

#endif
