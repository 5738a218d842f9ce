/* The events of a trace.dat: the pages of all CPUs of all buffers, merged by time. */
#include "bin/trace/dat/dat.h"
#include "bin/trace/merge.h"
#include "bin/trace/readers.h"
#include "bin/trace/ring.h"
#include "bin/trace/seekable.h"

#include <stdio.h>

/* One CPU, at its next event. */
struct stream {
    struct dat_cpu *cpu;
    struct ring_page page;
    const struct format *format; /* NULL at a loss */
    uint32_t cpu_number;
};

struct reader {
    struct dat dat;
    struct sink *sink;
    /* People record events twice, so each kind is taken from the buffer that has it first. */
    const struct dat_cpu *first_source[EVENT_KINDS];
    /* Losses count only in a buffer that supplies events, so they wait until it has. */
    bool supplies[DAT_MOST_PARTS + 1];
    ARRAY(struct dat_loss) deferred;
    bool has_instances, stopped;
    const struct format **formats; /* of the events that are wanted, by id */
    struct stream *streams;
    struct event event;
};

static COLD bool damaged(struct reader *reader, const struct stream *stream, const char *limit)
{
    char part[128];
    snprintf(part, sizeof part, "a page%s%s", limit ? ", where " : "", limit ? limit : "");
    reader->stopped = true;
    return dat_fail(&reader->dat, stream->cpu->page_offset, false, part);
}

/* A power cut leaves pages of zeros. Each is a loss before the CPU's next event, or at the end. */
static bool turn_page(struct reader *reader, struct stream *stream)
{
    struct dat *dat = &reader->dat;
    struct ring_page *page = &stream->page;
    bool follows_zeros = false;
    struct slice piece;
    for (size_t len; dat_next_page(dat, stream->cpu, &piece, &len); follows_zeros = true) {
        if (!ring_open(page, &dat->formats, piece, len))
            return damaged(reader, stream, NULL);
        if (page->time > 0 || page->at < page->end) {
            page->has_loss |= follows_zeros;
            return true;
        }
    }
    if (follows_zeros)
        APPEND(dat->drops) = (struct dat_loss){stream->cpu->number, stream->cpu->buffer, 0};
    reader->stopped = input_is_over(dat->input);
    return false;
}

/* Goes on from a record that is no event. False if the stream ends there. */
static bool read_on(struct reader *reader, struct stream *stream, enum ring_record record)
{
    struct slice piece = slice_between(stream->page.at, stream->page.end);
    if (record != RING_SHORT)
        return record == RING_END ? turn_page(reader, stream) : damaged(reader, stream, NULL);
    reader->stopped = !dat_next_piece(&reader->dat, stream->cpu, &piece, stream->page.beyond);
    ring_go_on(&stream->page, piece);
    return !reader->stopped;
}

/* Moves to the next event that is wanted. False if there is none. */
static bool advance(struct reader *reader, struct stream *stream)
{
    for (;;) {
        const enum ring_record record = ring_next(&stream->page);
        stream->format = record == RING_EVENT ? reader->formats[ring_id(&stream->page)] : NULL;
        if (stream->format || record == RING_LOSS)
            return true;
        if (record != RING_EVENT && !read_on(reader, stream, record))
            return false;
    }
}

static inline uint64_t time_of(const struct dat *dat, uint64_t time)
{
    /* In halves, as the product needs 96 bits. */
    if (dat->multiplier > 0)
        time = ((time >> 32) * dat->multiplier << (32 - dat->shift)) +
               ((time & UINT32_MAX) * dat->multiplier >> dat->shift);
    return time + dat->time_offset;
}

static COLD void put_loss(struct reader *reader, struct dat_loss loss)
{
    if (reader->has_instances && !reader->supplies[loss.buffer])
        APPEND(reader->deferred) = loss;
    else
        sink_put(reader->sink, &(struct event){.kind = EVENT_LOSS,
                                               .cpu = loss.cpu,
                                               .time = reader->event.time,
                                               .loss.count = loss.count});
}

static COLD void choose_source(struct reader *reader, const struct stream *stream,
                               enum event_kind kind)
{
    const size_t count = reader->deferred.len;
    reader->first_source[kind] = stream->cpu;
    reader->supplies[stream->cpu->buffer] = true;
    reader->deferred.len = 0;
    for (size_t i = 0; i < count; i++)
        put_loss(reader, reader->deferred.at[i]);
}

static bool is_first_source(struct reader *reader, const struct stream *stream,
                            enum event_kind kind)
{
    if (!reader->first_source[kind])
        choose_source(reader, stream, kind);
    return reader->first_source[kind]->buffer == stream->cpu->buffer;
}

/*
 * Hands on the stream's event, and the short ones that follow it before the time `until`, while its
 * place is kept in registers. Then moves to the next that is wanted. False if there is none.
 */
ALWAYS_INLINE bool put_events(struct reader *reader, struct stream *stream, uint64_t until)
{
    struct ring_page *page = &stream->page;
    const struct format *format = stream->format;
    struct slice raw = page->raw;
    const char *at = page->at;
    uint64_t time = reader->event.time;
    const uint64_t offset = time - page->time;
    do {
        if (format) {
            reader->event.time = time;
            if (!fields_decode(format, raw, &reader->event))
                return damaged(reader, stream, fields_passed_limit(format, raw));
            sink_put(reader->sink, &reader->event);
        }
        if (!ring_take_short(&at, page->quick_end, &time, &raw)) {
            page->at = at;
            page->time = time - offset;
            return advance(reader, stream);
        }
        format = reader->formats[load16(raw.at, NATIVE)];
    } while (time < until || !format);
    /* With many CPUs, that fetches the rest of the event while it waits for its turn. */
    __builtin_prefetch(at);
    page->at = at;
    page->time = time - offset;
    page->raw = raw;
    stream->format = format;
    return true;
}

static inline bool hand_on(void *context, uint64_t run, uint64_t *time, uint64_t rival)
{
    struct reader *reader = context;
    struct stream *stream = &reader->streams[run];
    /* Events go one by one if each must have its buffer checked, or its time multiplied. */
    const uint64_t until = reader->has_instances || reader->dat.multiplier > 0 ? 0 : rival;
    /* Damage stops every CPU at once, since the others' delays would be false without that one. */
    if (reader->stopped)
        return false;
    reader->event.cpu = stream->cpu_number;
    reader->event.time = *time;
    if (!stream->format)
        put_loss(reader,
                 (struct dat_loss){stream->cpu_number, stream->cpu->buffer, stream->page.lost});
    else if (reader->has_instances && !is_first_source(reader, stream, stream->format->kind))
        stream->format = NULL;
    const bool has_more = put_events(reader, stream, until);
    *time = time_of(&reader->dat, stream->page.time);
    return has_more;
}

/* False if it has no event that is wanted. */
static bool start_stream(struct reader *reader, struct stream *stream, size_t number)
{
    stream->cpu = &reader->dat.cpus.at[number];
    stream->cpu_number = stream->cpu->number;
    reader->has_instances |= stream->cpu->buffer != reader->dat.cpus.at->buffer;
    return turn_page(reader, stream) && advance(reader, stream);
}

static void merge_streams(struct reader *reader)
{
    merge_heap heap = {0};
    for (size_t i = 0; i < reader->dat.cpus.len && !reader->stopped; i++)
        if (start_stream(reader, &reader->streams[i], i))
            merge_add(&heap,
                      (struct merge_entry){time_of(&reader->dat, reader->streams[i].page.time), i});
    merge_until(&heap, UINT64_MAX, hand_on, reader);
    free(heap.at);
    for (size_t i = 0; i < reader->dat.drops.len; i++)
        if (reader->has_instances || (reader->dat.cpus.len > 0 && reader->dat.drops.at[i].buffer ==
                                                                      reader->dat.cpus.at->buffer))
            put_loss(reader, reader->dat.drops.at[i]);
}

void trace_read_dat(struct input *input, struct sink *sink)
{
    struct reader reader = {.dat = {.input = input, .formats.classes = sink->classes},
                            .sink = sink};
    const bool has_headers = dat_read_headers(&reader.dat);
    reader.streams = allocate(reader.dat.cpus.len, sizeof *reader.streams);
    reader.formats = allocate(UINT16_MAX + 1, sizeof(const struct format *));
    for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++) {
        const struct format *format = &reader.dat.formats.of_kind[kind];
        if (format->kind != EVENT_OTHER)
            reader.formats[(uint16_t)format->id] = format;
    }
    if (has_headers)
        merge_streams(&reader);
    dat_free(&reader.dat);
    free(reader.deferred.at);
    free(reader.formats);
    free(reader.streams);
}
