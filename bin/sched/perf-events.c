/* The layout of the kernel's records, as <linux/perf_event.h> gives it. */
#include "bin/sched/perf-events.h"

/* A sample has an 8-byte word for each of these up to PERIOD, in this order, then the others. */
enum sample_part {
    IDENTIFIER = 1 << 16,
    IP = 1 << 0,
    TID = 1 << 1,
    TIME = 1 << 2,
    ADDR = 1 << 3,
    ID = 1 << 6,
    STREAM_ID = 1 << 9,
    CPU = 1 << 7,
    PERIOD = 1 << 8,
    READ = 1 << 4,
    CALLCHAIN = 1 << 5,
    RAW = 1 << 10,
};

enum read_part { ENABLED = 1, RUNNING_TIME = 2, VALUE_ID = 4, GROUP = 8, VALUE_LOST = 16 };

enum { WORD = 8 };

static size_t size_of(uint64_t type, uint32_t parts)
{
    return WORD * (size_t)__builtin_popcount((uint32_t)type & parts);
}

void perf_add_attr(struct perf_events *events, const char *bytes)
{
    enum { TYPE_TRACEPOINT = 2 };
    const uint64_t type = load64(bytes + 24, events->order);
    /* sample_id_all is bit 18 of a bit-field, which a big-endian compiler fills from the top. */
    const bool has_trailer = bytes[42] & (events->order == LITTLE ? 0x04 : 0x20);
    const uint32_t before_id = IDENTIFIER | IP | TID | TIME | ADDR;
    APPEND(events->attrs) = (struct perf_attr){
        .kind = SCHED_OTHER,
        .is_tracepoint = load32(bytes, events->order) == TYPE_TRACEPOINT,
        .config = load64(bytes + 8, events->order),
        .sample_type = type,
        .read_format = load64(bytes + 32, events->order),
        .time_at = size_of(type, IDENTIFIER | IP | TID),
        .cpu_at = size_of(type, before_id | ID | STREAM_ID),
        .fixed_size = size_of(type, before_id | ID | STREAM_ID | CPU | PERIOD),
        .id_at = type & IDENTIFIER ? 0 : size_of(type, before_id),
        .id_from_end = type & IDENTIFIER ? WORD : size_of(type, ID | STREAM_ID | CPU),
        .time_from_end = has_trailer && type & TIME
                             ? size_of(type, TIME | ID | STREAM_ID | CPU | IDENTIFIER)
                             : 0,
    };
}

void perf_add_id(struct perf_events *events, uint64_t id)
{
    *(size_t *)map_get(&events->attr_of_id, id, sizeof(size_t)) = events->attrs.len - 1;
}

const char *perf_match_formats(struct perf_events *events)
{
    for (size_t i = 0; i < events->attrs.len; i++) {
        struct perf_attr *attr = &events->attrs.at[i];
        if (attr->is_tracepoint)
            attr->kind = perf_kind_of(&events->formats, attr->config);
        if (attr->kind != SCHED_OTHER && ~attr->sample_type & (TIME | CPU | RAW))
            return "its samples lack a time, a CPU or their fields; record with -T --sample-cpu -R";
        if (events->attrs.len > 1 && !(attr->sample_type & (ID | IDENTIFIER)))
            return "its samples do not say which event they are of; record it again";
    }
    return NULL;
}

void perf_free_events(struct perf_events *events)
{
    free(events->attrs.at);
    map_clear(&events->attr_of_id);
}

/* All events keep the id in one place. What perf writes itself has id 0, and the first's layout. */
INLINE const struct perf_attr *find_attr(const struct perf_events *events, struct slice body,
                                         size_t id_at, enum byte_order order)
{
    if (events->attrs.len == 1)
        return events->attrs.at;
    if (body.len < WORD || id_at > body.len - WORD)
        return NULL;
    const uint64_t id = load64(body.at + id_at, order);
    const size_t *index = map_find(&events->attr_of_id, id);
    return index ? &events->attrs.at[*index] : id == 0 ? events->attrs.at : NULL;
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
    return (!(attr->sample_type & READ) || skip_counters(rest, order, attr->read_format)) &&
           (!(attr->sample_type & CALLCHAIN) || skip_counted(rest, order, 0, WORD));
}

INLINE bool read_sample(const struct perf_events *events, struct slice body,
                        struct sched_event *event, enum byte_order order)
{
    const struct perf_attr *attr =
        events->attrs.len > 0 ? find_attr(events, body, events->attrs.at->id_at, order) : NULL;
    if (!attr || body.len < attr->fixed_size)
        return false;
    event->kind = attr->kind;
    event->time = attr->sample_type & TIME ? load64(body.at + attr->time_at, order) : 0;
    if (attr->kind == SCHED_OTHER)
        return true;
    event->cpu = load32(body.at + attr->cpu_at, order);
    struct slice rest = slice_between(body.at + attr->fixed_size, slice_end(body));
    if ((attr->sample_type & (READ | CALLCHAIN) && !skip_to_raw(&rest, attr, order)) ||
        rest.len < 4)
        return false;
    const struct slice raw = {rest.at + 4, load32(rest.at, order)};
    return raw.len <= rest.len - 4 && event->cpu < SCHED_CPUS &&
           perf_read_fields(&events->formats.of_kind[attr->kind], raw, order, event);
}

bool perf_read_sample(const struct perf_events *events, struct slice body,
                      struct sched_event *event)
{
    /* Each byte order gets a copy that need not ask which it is. */
    return events->order == LITTLE ? read_sample(events, body, event, LITTLE)
                                   : read_sample(events, body, event, BIG);
}

uint64_t perf_trailer_time(const struct perf_events *events, struct slice body)
{
    if (events->attrs.len == 0 || events->attrs.at->time_from_end == 0)
        return 0;
    const struct perf_attr *attr =
        find_attr(events, body, body.len - events->attrs.at->id_from_end, events->order);
    if (!attr || attr->time_from_end == 0 || body.len < attr->time_from_end)
        return 0;
    return load64(slice_end(body) - attr->time_from_end, events->order);
}
