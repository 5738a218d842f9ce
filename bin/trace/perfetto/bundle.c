/* Decoding a bundle: plain events by the table of tracepoints, and compact ones by their arrays. */
#include "bin/trace/perfetto/bundle.h"

enum bundle_field {
    CPU = 1,
    EVENT = 2,
    LOST = 3,
    COMPACT = 4,
    CLOCK = 5,
    PARSE_ERROR = 8,
    PREVIOUS_END = 10
};

enum compact_field {
    SWITCH_TIME = 1,
    SWITCH_STATE,
    SWITCH_TID,
    SWITCH_PRIO,
    NAME,
    SWITCH_NAME,
    WAKING_TIME,
    WAKING_TID,
    WAKING_TARGET,
    WAKING_PRIO,
    WAKING_NAME,
    WAKING_FLAGS,
};

/* An event has its time, a few numbers, and one message, whose own number says what it is. */
enum { EVENT_TIME = 1, RENAME = 236, RENAME_TID = 1, OLD_NAME = 2, NEW_NAME = 3 };

static const char damaged[] = "a bundle of events is damaged; copy or record it again";

static COLD bool fail(struct bundle *bundle, const char *fault)
{
    bundle->fault = bundle->fault ? bundle->fault : fault;
    return false;
}

static void find_plain_event(struct bundle *bundle)
{
    struct pb_field field;
    struct pb_reader reader = bundle->fields;
    uint64_t time = 0;
    bundle->times[LIST_PLAIN] = UINT64_MAX;
    do
        if (!pb_next_inline(&reader, &field))
            return;
    while (field.number != EVENT);
    bundle->fields.at = reader.at;
    bundle->message.number = 0;
    for (reader = pb_open(field.bytes); pb_next_inline(&reader, &field);) {
        if (field.has_bytes) {
            bundle->message.number = field.number;
            bundle->message.bytes = field.bytes;
        } else if (field.number == EVENT_TIME) {
            time = field.value;
        }
    }
    bundle->times[LIST_PLAIN] = time;
    if (reader.is_damaged || time == UINT64_MAX)
        fail(bundle, damaged);
}

/* The first time of an array is absolute, and the others are steps. */
static inline void step_time(struct bundle *bundle, enum bundle_list list)
{
    struct pb_reader *steps = &bundle->arrays[list == LIST_SWITCHES ? SWITCH_TIME : WAKING_TIME];
    bundle->times[list] = pb_has_more(steps) ? bundle->times[list] + pb_varint(steps) : UINT64_MAX;
}

static size_t count_of(const struct bundle *bundle, enum compact_field field)
{
    return pb_count(slice_between(bundle->arrays[field].at, bundle->arrays[field].end));
}

static void open_compact(struct bundle *bundle, struct slice compact)
{
    struct pb_reader reader = pb_open(compact);
    for (struct pb_field field; pb_next(&reader, &field);) {
        if (field.number == NAME && field.bytes.len > TASK_NAME_MOST)
            fail(bundle, NAME_LIMIT_PASSED);
        if (field.number == NAME)
            APPEND(bundle->names) = field.bytes;
        else if (field.number < COMPACT_FIELDS)
            bundle->arrays[field.number] = pb_open(field.bytes);
    }
    if (reader.is_damaged)
        fail(bundle, damaged);
    bundle->has_flags = pb_has_more(&bundle->arrays[WAKING_FLAGS]);
    size_t wanted = 0;
    for (enum compact_field field = SWITCH_TIME;
         field <= (bundle->has_flags ? WAKING_FLAGS : WAKING_NAME); field++) {
        const size_t count = field == NAME ? wanted : count_of(bundle, field);
        wanted = field == SWITCH_TIME || field == WAKING_TIME ? count : wanted;
        if (count != wanted || count == SIZE_MAX)
            fail(bundle, "the arrays of a bundle differ in length; copy or record it again");
    }
}

bool bundle_open(struct bundle *bundle, struct slice bytes)
{
    struct pb_reader reader = pb_open(bytes);
    *bundle =
        (struct bundle){.fields = reader, .names = {bundle->names.at, 0, bundle->names.capacity}};
    for (struct pb_field field; pb_next_inline(&reader, &field);) {
        if (field.number == EVENT) {
            bundle->last_plain = field.bytes;
            continue;
        }
        if (field.number == COMPACT)
            open_compact(bundle, field.bytes);
        bundle->cpu = field.number == CPU ? field.value : bundle->cpu;
        bundle->clock = field.number == CLOCK ? field.value : bundle->clock;
        bundle->previous_end = field.number == PREVIOUS_END ? field.value : bundle->previous_end;
        bundle->has_previous_end |= field.number == PREVIOUS_END;
        bundle->has_loss |= field.number == LOST && field.value > 0;
        bundle->has_parse_error |= field.number == PARSE_ERROR;
    }
    if (reader.is_damaged || bundle->cpu >= CPU_LIMIT)
        fail(bundle, reader.is_damaged ? damaged : CPU_LIMIT_PASSED);
    find_plain_event(bundle);
    step_time(bundle, LIST_WAKINGS);
    step_time(bundle, LIST_SWITCHES);
    return !bundle->fault;
}

bool bundle_has_switch(const struct bundle *bundle)
{
    struct bundle rest = *bundle;
    while (rest.times[LIST_PLAIN] < UINT64_MAX &&
           rest.message.number != tracepoints[EVENT_SWITCH].in_perfetto)
        find_plain_event(&rest);
    return rest.times[LIST_PLAIN] < UINT64_MAX || rest.times[LIST_SWITCHES] < UINT64_MAX;
}

uint64_t bundle_last_time(struct bundle *bundle)
{
    uint64_t last = bundle->last_plain.len > 0 ? pb_find(bundle->last_plain, EVENT_TIME).value : 0;
    for (enum bundle_list list = LIST_WAKINGS; list <= LIST_SWITCHES; list++)
        for (; bundle->times[list] < UINT64_MAX; step_time(bundle, list))
            last = bundle->times[list] > last ? bundle->times[list] : last;
    return last;
}

static enum event_kind kind_of(uint64_t number, unsigned classes)
{
    FOR_EACH_KIND (kind)
        if (tracepoints[kind].in_perfetto > 0 && tracepoints[kind].in_perfetto == number)
            return tracepoints[kind].of_class & classes ? kind : EVENT_OTHER;
    return EVENT_OTHER;
}

static void set_field(struct bundle *bundle, struct event *event, const struct field *field,
                      const struct pb_field *from)
{
    if (field->type == FIELD_COMM && from->bytes.len > TASK_NAME_MOST)
        fail(bundle, NAME_LIMIT_PASSED);
    if (field_is_text(field))
        *(struct slice *)field_in(event, field) =
            field->type == FIELD_MARK ? mark_text(from->bytes) : from->bytes;
    else if (!field_set(event, field, from->value))
        fail(bundle, field->type == FIELD_CPU ? CPU_LIMIT_PASSED : damaged);
}

/* As a rule they come in the row's order. False if they do not, or if anything is amiss. */
ALWAYS_INLINE bool read_in_order(enum event_kind kind, struct slice message, struct event *event)
{
    enum { WAKE_SUCCESS = 4 };
    struct pb_reader reader = pb_open(message);
    FOR_EACH_FIELD (i) {
        const struct field *field = &tracepoints[kind].fields[i];
        if (field->type == FIELD_NONE)
            continue;
        if (field->type == FIELD_CPU && pb_take_key(&reader, WAKE_SUCCESS, false))
            pb_varint(&reader);
        if (!pb_take_key(&reader, field->in_perfetto, field_is_text(field)))
            return false;
        const uint64_t value = pb_varint(&reader);
        if (field_is_text(field)
                ? value > TASK_NAME_MOST || value > (size_t)(reader.end - reader.at)
                : !field_set(event, field, value))
            return false;
        if (field_is_text(field)) {
            *(struct slice *)field_in(event, field) = (struct slice){reader.at, (size_t)value};
            reader.at += value;
        }
    }
    return !reader.is_damaged;
}

/* Fields come in any order, and an absent one is 0. */
static void read_plain(struct bundle *bundle, struct event *event)
{
    const struct field *fields = tracepoint_rows[event->kind].fields;
    struct pb_reader reader = pb_open(bundle->message.bytes);
    unsigned absent = 0;
    for (size_t i = 0; i < MOST_FIELDS && fields[i].type != FIELD_NONE; i++)
        absent |= 1U << i;
    for (struct pb_field from; pb_next(&reader, &from);) {
        for (unsigned left = absent; left != 0; left &= left - 1) {
            const int i = __builtin_ctz(left);
            if (fields[i].in_perfetto == from.number) {
                set_field(bundle, event, &fields[i], &from);
                absent &= ~(1U << i);
                break;
            }
        }
    }
    for (; absent != 0; absent &= absent - 1)
        set_field(bundle, event, &fields[__builtin_ctz(absent)],
                  &(struct pb_field){.bytes.at = reader.end});
    if (reader.is_damaged)
        fail(bundle, damaged);
}

static enum bundle_form read_plain_event(struct bundle *bundle, unsigned classes,
                                         struct event *event)
{
    const struct slice message = bundle->message.bytes;
    const bool is_rename = bundle->message.number == RENAME;
    event->kind = kind_of(bundle->message.number, classes);
    const bool is_read =
        event->kind == EVENT_SWITCH
            ? read_in_order(EVENT_SWITCH, message, event)
            : kind_is(event->kind, CLASS_WAKE) && read_in_order(EVENT_WAKING, message, event);
    if (!is_read && event->kind != EVENT_OTHER)
        read_plain(bundle, event);
    if (is_rename) {
        event->switched.prev = (struct subject){pb_find(message, OLD_NAME).bytes,
                                                (uint32_t)pb_find(message, RENAME_TID).value, 0};
        event->switched.next.name = pb_find(message, NEW_NAME).bytes;
    }
    find_plain_event(bundle);
    return is_rename ? FORM_RENAME : FORM_WHOLE;
}

ALWAYS_INLINE void read_subject(struct bundle *bundle, struct subject *subject,
                                enum compact_field name, enum compact_field tid,
                                enum compact_field prio)
{
    const uint64_t index = pb_varint(&bundle->arrays[name]),
                   number = pb_varint(&bundle->arrays[tid]);
    subject->tid = (uint32_t)number;
    subject->prio = (int32_t)(uint32_t)pb_varint(&bundle->arrays[prio]);
    if (index < bundle->names.len && number <= INT32_MAX)
        subject->name = bundle->names.at[index];
    else
        fail(bundle, number > INT32_MAX
                         ? damaged
                         : "a name's index is out of range; copy or record it again");
}

enum bundle_form bundle_read(struct bundle *bundle, unsigned classes, struct event *event)
{
    const enum bundle_list list = bundle_next_list(bundle);
    event->time = bundle->times[list];
    event->flags = FLAGS_UNKNOWN;
    if (list == LIST_PLAIN)
        return read_plain_event(bundle, classes, event);
    if (list == LIST_SWITCHES) {
        step_time(bundle, LIST_SWITCHES);
        event->kind = EVENT_SWITCH;
        event->switched.state = pb_varint(&bundle->arrays[SWITCH_STATE]);
        read_subject(bundle, &event->switched.next, SWITCH_NAME, SWITCH_TID, SWITCH_PRIO);
        return FORM_COMPACT_SWITCH;
    }
    step_time(bundle, LIST_WAKINGS);
    const uint64_t target = pb_varint(&bundle->arrays[WAKING_TARGET]);
    event->kind = EVENT_WAKING;
    event->wake.target_cpu = (uint32_t)target;
    read_subject(bundle, &event->wake.task, WAKING_NAME, WAKING_TID, WAKING_PRIO);
    if (bundle->has_flags)
        event->flags = (uint8_t)pb_varint(&bundle->arrays[WAKING_FLAGS]);
    if (target >= CPU_LIMIT)
        fail(bundle, CPU_LIMIT_PASSED);
    return FORM_WHOLE;
}

void bundle_free(struct bundle *bundle)
{
    free(bundle->names.at);
}
