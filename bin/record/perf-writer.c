/* Writing a perf.data in pipe mode. Users store this format: add to it, but never change it. */
#include "bin/record/record.h"
#include "bin/trace/perf/abi.h"
#include "bin/trace/ring.h"
#include "common/output.h"

#include <time.h>

/*
 * perf 6.1 and 6.3 look for an attr's ids after their own size of attr, whatever the record says.
 * That of 6.3 is larger than this, so each id is written three times.
 */
enum { ATTR_SIZE = 128, ID_COPIES = 3, MISC_KERNEL = 1 };

struct record_header {
    uint32_t type;
    uint16_t misc, size;
};

/* The parts of a sample before its raw data. Other records end with the same, but the id last. */
struct when_and_where {
    uint32_t pid, tid;
    uint64_t time;
    uint32_t cpu, unused;
};

bool format_texts_parse(struct format_texts *texts)
{
    texts->parsed = (struct formats){.order = NATIVE, .classes = ~0U};
    for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++)
        if (texts->of_kind[kind].len > 0 &&
            (!formats_read_event(&texts->parsed, buffer_slice(&texts->of_kind[kind])) ||
             texts->parsed.of_kind[kind].kind == EVENT_OTHER))
            return false;
    for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++)
        if (texts->of_kind[kind].len > 0)
            texts->kind_of_id[(uint16_t)texts->parsed.of_kind[kind].id] = (uint8_t)kind;
    return formats_read_header_page(&texts->parsed, buffer_slice(&texts->header_page));
}

static void write_bytes(const void *bytes, size_t len)
{
    output_text((struct slice){bytes, len});
}

static void write_header(enum record_type type, size_t body_size)
{
    const struct record_header header = {type, 0, (uint16_t)(sizeof header + body_size)};
    write_bytes(&header, sizeof header);
}

static uint64_t id_of(enum event_kind kind)
{
    return kind; /* never 0, which is perf's own */
}

static void write_attr(enum event_kind kind, uint64_t tracepoint)
{
    char attr[ATTR_SIZE + 8 * ID_COPIES] = {0};
    memcpy(attr, (uint32_t[]){PERF_TYPE_TRACEPOINT, ATTR_SIZE}, 8);
    store64(attr + ATTR_CONFIG_AT, tracepoint, NATIVE);
    store64(attr + ATTR_PERIOD_AT, 1, NATIVE);
    store64(attr + ATTR_SAMPLE_TYPE_AT,
            SAMPLE_IDENTIFIER | SAMPLE_TID | SAMPLE_TIME | SAMPLE_CPU | SAMPLE_RAW, NATIVE);
    attr[ATTR_FLAG_BYTE(ATTR_SAMPLE_ID_ALL)] = ATTR_FLAG_MASK(ATTR_SAMPLE_ID_ALL, NATIVE == BIG);
    attr[ATTR_FLAG_BYTE(ATTR_USE_CLOCKID)] = ATTR_FLAG_MASK(ATTR_USE_CLOCKID, NATIVE == BIG);
    memcpy(attr + ATTR_CLOCK_AT, &(int32_t){CLOCK_MONOTONIC}, 4);
    for (size_t i = 0; i < ID_COPIES; i++)
        store64(attr + ATTR_SIZE + 8 * i, id_of(kind), NATIVE);
    write_header(RECORD_ATTR, sizeof attr);
    write_bytes(attr, sizeof attr);
}

static void add_count(struct buffer *data, size_t count)
{
    buffer_add(data, (struct slice){(const char *)&(uint32_t){(uint32_t)count}, 4});
}

static void add_string(struct buffer *data, const char *string)
{
    buffer_add(data, (struct slice){string, strlen(string) + 1});
}

static void add_text(struct buffer *data, const struct buffer *text)
{
    buffer_add(data, (struct slice){(const char *)&(uint64_t){text->len}, 8});
    buffer_add(data, buffer_slice(text));
}

/* How many of the kinds below `end` are recorded, and in that system. */
static size_t count_in_system(const struct format_texts *texts, struct slice system,
                              enum event_kind end)
{
    size_t count = 0;
    for (enum event_kind kind = 0; kind < end; kind++)
        count += texts->of_kind[kind].len > 0 && slice_equal(tracepoint_rows[kind].system, system);
    return count;
}

static void add_systems(struct buffer *data, const struct format_texts *texts)
{
    struct buffer systems = {0};
    size_t count = 0;
    for (enum event_kind first = 0; first < EVENT_KINDS; first++) {
        const struct slice system = tracepoint_rows[first].system;
        if (texts->of_kind[first].len == 0 || first == EVENT_MARK ||
            count_in_system(texts, system, first) > 0)
            continue;
        count++;
        add_string(&systems, system.at);
        add_count(&systems, count_in_system(texts, system, EVENT_KINDS));
        for (enum event_kind kind = first; kind < EVENT_KINDS; kind++)
            if (texts->of_kind[kind].len > 0 && slice_equal(tracepoint_rows[kind].system, system))
                add_text(&systems, &texts->of_kind[kind]);
    }
    add_count(data, count);
    buffer_add(data, buffer_slice(&systems));
    free(systems.at);
}

static void write_tracing_data(const struct format_texts *texts)
{
    struct buffer data = {0};
    add_string(&data, TRACING_MAGIC "0.6");
    buffer_add_byte(&data, NATIVE == BIG);
    buffer_add_byte(&data, (char)texts->parsed.long_size);
    add_count(&data, texts->parsed.page_size);
    add_string(&data, "header_page");
    add_text(&data, &texts->header_page);
    add_string(&data, "header_event");
    add_text(&data, &texts->header_event);
    /* ftrace's own events stand apart from the systems. */
    add_count(&data, texts->of_kind[EVENT_MARK].len > 0);
    if (texts->of_kind[EVENT_MARK].len > 0)
        add_text(&data, &texts->of_kind[EVENT_MARK]);
    add_systems(&data, texts);
    /* No symbols, printk formats or names by pid; and padding. */
    for (const size_t end = data.len + 4 + 4 + 8; data.len < end || data.len % 8 != 0;)
        buffer_add_byte(&data, '\0');
    write_header(RECORD_TRACING_DATA, 8);
    write_bytes((uint32_t[]){(uint32_t)data.len, 0}, 8);
    output_text(buffer_slice(&data));
    free(data.at);
}

void perf_write_start(const struct format_texts *texts)
{
    write_bytes((uint64_t[]){PERF_MAGIC, PERF_PIPE_HEADER_SIZE}, PERF_PIPE_HEADER_SIZE);
    for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++)
        if (texts->parsed.of_kind[kind].kind != EVENT_OTHER)
            write_attr(kind, texts->parsed.of_kind[kind].id);
    write_tracing_data(texts);
    /* An empty round tells a reader that a first one without its end was cut. */
    perf_write_round();
}

static void write_sample(enum event_kind kind, uint32_t cpu, const struct ring_page *page)
{
    enum { COMMON_PID_AT = 4 };
    const uint32_t tid = load32(page->raw.at + COMMON_PID_AT, NATIVE);
    /* The raw data and its size are padded to a multiple of 8 together. */
    const uint32_t raw_size = (uint32_t)page->raw.len | 4;
    const struct {
        struct record_header header;
        uint64_t id;
        struct when_and_where origin;
    } head = {{RECORD_SAMPLE, MISC_KERNEL, (uint16_t)(sizeof head + 4 + raw_size)},
              id_of(kind),
              {tid, tid, page->time, cpu, 0}};
    char *to = output_room(head.header.size);
    memset(to + head.header.size - 4, 0, 4);
    memcpy(to, &head, sizeof head);
    memcpy(to + sizeof head, &raw_size, 4);
    put_bytes(to + sizeof head + 4, page->raw.at, page->raw.len);
    output_commit(to + head.header.size);
}

static void write_loss(uint32_t cpu, uint64_t time, uint64_t count)
{
    const struct {
        uint64_t id, count;
        struct when_and_where origin;
        uint64_t identifier;
    } body = {id_of(EVENT_SWITCH), count, {0, 0, time, cpu, 0}, id_of(EVENT_SWITCH)};
    write_header(RECORD_LOST, sizeof body);
    write_bytes(&body, sizeof body);
}

void perf_write_page(const struct format_texts *texts, struct ring_reading *reading,
                     struct slice bytes)
{
    enum { LONGEST_EVENT = 1 << 15 };
    struct ring_page page = {0};
    enum ring_record record =
        ring_open(&page, &texts->parsed, bytes, bytes.len) ? ring_next(&page) : RING_DAMAGE;
    for (; record == RING_EVENT || record == RING_LOSS; record = ring_next(&page)) {
        const enum event_kind kind =
            record == RING_LOSS ? EVENT_LOSS : (enum event_kind)texts->kind_of_id[ring_id(&page)];
        /* Marks that were lost before the end may be told of only after it. */
        if (kind == EVENT_LOSS && page.time >= reading->from && reading->last_event < reading->to)
            write_loss(reading->cpu, reading->last_loss = page.time, page.lost);
        else if (kind != EVENT_LOSS && tracepoint_rows[kind].of_class & reading->classes &&
                 page.time >= reading->from && page.time < reading->to && page.raw.len >= 8 &&
                 page.raw.len <= LONGEST_EVENT)
            write_sample(kind, reading->cpu, &page);
    }
    /* What cannot be decoded is as good as lost. */
    if (record == RING_DAMAGE)
        write_loss(reading->cpu, reading->last_loss = page.time, 0);
    reading->last_event = page.time;
}

void perf_write_round(void)
{
    write_header(RECORD_FINISHED_ROUND, 0);
}
