/* The layout of the kernel's records, as <linux/perf_event.h> gives it. */
#include "bin/trace/perf/events.h"

enum read_part { ENABLED = 1, RUNNING_TIME = 2, VALUE_ID = 4, GROUP = 8, VALUE_LOST = 16 };

enum { WORD = 8 };

static size_t size_of(uint64_t type, uint32_t parts)
{
    return WORD * (size_t)__builtin_popcount((uint32_t)type & parts);
}

static bool has_flag(const char *attr, enum attr_flag flag, enum byte_order order)
{
    return attr[ATTR_FLAG_BYTE(flag)] & ATTR_FLAG_MASK(flag, order == BIG);
}

void perf_add_attr(struct perf_events *events, const char *bytes)
{
    const enum byte_order order = events->formats.order;
    const uint64_t type = load64(bytes + ATTR_SAMPLE_TYPE_AT, order);
    const uint64_t trailer = has_flag(bytes, ATTR_SAMPLE_ID_ALL, order) ? type : 0;
    const uint32_t before_id =
        SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID | SAMPLE_TIME | SAMPLE_ADDR;
    const uint32_t ids = SAMPLE_ID | SAMPLE_STREAM_ID, last = SAMPLE_CPU | SAMPLE_IDENTIFIER;
    memset(events->recent, 0, sizeof events->recent); /* as the attrs may move */
    APPEND(events->attrs) = (struct perf_attr){
        .is_tracepoint = load32(bytes, order) == PERF_TYPE_TRACEPOINT,
        .overwrites = has_flag(bytes, ATTR_WRITE_BACKWARD, order),
        .config = load64(bytes + ATTR_CONFIG_AT, order),
        .sample_type = type,
        .read_format = load64(bytes + ATTR_READ_FORMAT_AT, order),
        .time_at = size_of(type, SAMPLE_IDENTIFIER | SAMPLE_IP | SAMPLE_TID),
        .cpu_at = size_of(type, before_id | ids),
        .fixed_size = size_of(type, before_id | ids | SAMPLE_CPU | SAMPLE_PERIOD),
        .id_at = type & SAMPLE_IDENTIFIER ? 0 : size_of(type, before_id),
        .id_from_end = type & SAMPLE_IDENTIFIER ? WORD : size_of(type, ids | SAMPLE_CPU),
        .time_from_end = trailer & SAMPLE_TIME ? size_of(type, SAMPLE_TIME | ids | last) : 0,
        .cpu_from_end = trailer & SAMPLE_CPU ? size_of(type, last) : 0,
    };
}

void perf_add_id(struct perf_events *events, uint64_t id)
{
    *(size_t *)map_get(&events->attr_of_id, id, sizeof(size_t)) = events->attrs.len - 1;
    events->recent[id % COUNT(events->recent)].attr = NULL;
}

const char *perf_match_formats(struct perf_events *events)
{
    bool taken[EVENT_KINDS] = {[EVENT_OTHER] = true};
    for (size_t i = 0; i < events->attrs.len; i++) {
        struct perf_attr *attr = &events->attrs.at[i];
        const enum event_kind kind =
            attr->is_tracepoint ? formats_kind_of(&events->formats, attr->config) : EVENT_OTHER;
        /* An event that was asked for twice has every sample twice. */
        attr->format = taken[kind] ? NULL : &events->formats.of_kind[kind];
        taken[kind] = true;
        events->overwrites |= attr->overwrites && attr->format;
        if (attr->format && ~attr->sample_type & (SAMPLE_TIME | SAMPLE_CPU | SAMPLE_RAW))
            return "its samples lack a time, a CPU or their fields; record with -T --sample-cpu -R";
        if (events->attrs.len > 1 && !(attr->sample_type & (SAMPLE_ID | SAMPLE_IDENTIFIER)))
            return "its samples do not say which event they are of; record it again";
    }
    return NULL;
}

void perf_free_events(struct perf_events *events)
{
    free(events->attrs.at);
    map_clear(&events->attr_of_id);
}

/* What perf writes itself has id 0, and the first attr's layout. */
static COLD const struct perf_attr *look_up_attr(struct perf_events *events, uint64_t id)
{
    const size_t *index = map_find(&events->attr_of_id, id);
    const size_t slot = id % COUNT(events->recent);
    events->recent[slot].id = id;
    return events->recent[slot].attr = index     ? &events->attrs.at[*index]
                                       : id == 0 ? events->attrs.at
                                                 : NULL;
}

/* All events keep the id at one offset. */
static inline const struct perf_attr *find_attr(struct perf_events *events, struct slice body,
                                                size_t id_at, enum byte_order order)
{
    if (events->attrs.len == 1)
        return events->attrs.at;
    if (body.len < WORD || id_at > body.len - WORD)
        return NULL;
    const uint64_t id = load64(body.at + id_at, order);
    const size_t slot = id % COUNT(events->recent);
    return events->recent[slot].id == id && events->recent[slot].attr ? events->recent[slot].attr
                                                                      : look_up_attr(events, id);
}

/* Moves past a count, `extra` bytes, and that many items. */
static bool skip_counted(struct slice *rest, enum byte_order order, size_t extra, size_t item_size)
{
    if (rest->len < WORD + extra ||
        load64(rest->at, order) > (rest->len - WORD - extra) / item_size)
        return false;
    *rest = slice_between(rest->at + WORD + extra + load64(rest->at, order) * item_size,
                          slice_end(*rest));
    return true;
}

static bool skip_counters(struct slice *rest, enum byte_order order, uint64_t format)
{
    const size_t times = size_of(format, ENABLED | RUNNING_TIME);
    const size_t value = WORD + size_of(format, VALUE_ID | VALUE_LOST);
    if (format & GROUP)
        return skip_counted(rest, order, times, value);
    if (rest->len < times + value)
        return false;
    *rest = slice_between(rest->at + times + value, slice_end(*rest));
    return true;
}

/* Moves past the parts of varying size that stand before the raw data. */
static bool skip_to_raw(struct slice *rest, const struct perf_attr *attr, enum byte_order order)
{
    return (!(attr->sample_type & SAMPLE_READ) || skip_counters(rest, order, attr->read_format)) &&
           (!(attr->sample_type & SAMPLE_CALLCHAIN) || skip_counted(rest, order, 0, WORD));
}

/* Fills in the event, or only the time of one that is EVENT_OTHER. False if it is damaged. */
ALWAYS_INLINE bool read_sample(struct perf_events *events, struct slice body, size_t id_at,
                               enum byte_order order, struct event *event)
{
    const struct perf_attr *attr = find_attr(events, body, id_at, order);
    if (!attr || body.len < attr->fixed_size)
        return false;
    event->kind = EVENT_OTHER;
    event->time = attr->sample_type & SAMPLE_TIME ? load64(body.at + attr->time_at, order) : 0;
    if (!attr->format)
        return true;
    event->cpu = load32(body.at + attr->cpu_at, order);
    struct slice rest = slice_between(body.at + attr->fixed_size, slice_end(body));
    if ((attr->sample_type & (SAMPLE_READ | SAMPLE_CALLCHAIN) &&
         !skip_to_raw(&rest, attr, order)) ||
        rest.len < 4)
        return false;
    const struct slice raw = {rest.at + 4, load32(rest.at, order)};
    if (raw.len > rest.len - 4)
        return false;
    if (event->cpu < CPU_LIMIT && fields_decode(attr->format, raw, event))
        return true;
    events->limit =
        event->cpu >= CPU_LIMIT ? CPU_LIMIT_PASSED : fields_passed_limit(attr->format, raw);
    return false;
}

/* Up to the first that is damaged or not whole. */
static size_t read_samples(struct perf_events *events, struct slice records, struct perf_order *to,
                           struct event *event)
{
    if (events->attrs.len == 0)
        return 0;
    const enum byte_order order = events->formats.order;
    const size_t id_at = events->attrs.at->id_at;
    const char *at = records.at, *end = slice_end(records);
    while (end - at >= RECORD_HEADER_SIZE && load32(at, order) == RECORD_SAMPLE) {
        const size_t size = perf_record_size(at, order);
        if (size < RECORD_HEADER_SIZE || size > (size_t)(end - at) ||
            !read_sample(events, perf_record_body(at, size), id_at, order, event))
            break;
        perf_order_add(to, event);
        at += size;
    }
    return (size_t)(at - records.at);
}

/* Its time is 0 if it has none. */
static void read_other(struct perf_events *events, uint32_t type, struct slice body,
                       struct event *event)
{
    const enum byte_order order = events->formats.order;
    *event = (struct event){.kind = type == RECORD_LOST ? EVENT_LOSS : EVENT_OTHER, .cpu = NO_CPU};
    if (type == RECORD_LOST && body.len >= 2 * (size_t)WORD)
        event->loss.count = load64(body.at + WORD, order);
    if (events->attrs.len == 0 || events->attrs.at->time_from_end == 0)
        return;
    const struct perf_attr *attr =
        find_attr(events, body, body.len - events->attrs.at->id_from_end, order);
    if (!attr || attr->time_from_end == 0 || body.len < attr->time_from_end)
        return;
    event->time = load64(slice_end(body) - attr->time_from_end, order);
    if (attr->cpu_from_end > 0 && load32(slice_end(body) - attr->cpu_from_end, order) < CPU_LIMIT)
        event->cpu = load32(slice_end(body) - attr->cpu_from_end, order);
}

size_t perf_read_kernel_records(struct perf_events *events, struct slice records,
                                struct perf_order *to, struct event *event)
{
    const uint32_t type = load32(records.at, events->formats.order);
    if (type == RECORD_SAMPLE || type == 0)
        return read_samples(events, records, to, event);
    const size_t size = perf_record_size(records.at, events->formats.order);
    read_other(events, type, perf_record_body(records.at, size), event);
    perf_order_add(to, event);
    return size;
}
