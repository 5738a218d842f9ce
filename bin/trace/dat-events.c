/* The events of a trace.dat: the pages of all CPUs of all buffers, merged by time. */
#include "bin/trace/dat.h"
#include "bin/trace/fields.h"
#include "bin/trace/merge.h"
#include "bin/trace/read.h"
#include "bin/trace/ring.h"

/* One CPU, at its next event. */
struct stream {
    struct dat_cpu *cpu;
    struct buffer bytes;
    struct ring_page page;
    enum event_kind kind;
};

struct reader {
    struct dat dat;
    struct sink *sink;
    /* People record the same events twice, so each kind is taken from the buffer that has it first.
     */
    const struct dat_cpu *first_source[TRACEPOINTS];
    bool stopped;
};

static COLD bool damaged(struct reader *reader, const struct stream *stream)
{
    reader->stopped = true;
    return dat_fail(&reader->dat, dat_page_offset(stream->cpu, stream->bytes.len), false, "a page");
}

static COLD bool turn_page(struct reader *reader, struct stream *stream)
{
    if (dat_next_page(&reader->dat, stream->cpu, &stream->bytes))
        return ring_open(&stream->page, &reader->dat.formats, buffer_slice(&stream->bytes)) ||
               damaged(reader, stream);
    reader->stopped = reader->dat.input->state >= INPUT_STOPPED;
    return false;
}

/* Moves to the next event that is wanted. False if there is none. */
static inline bool advance(struct reader *reader, struct stream *stream)
{
    for (;;) {
        const enum ring_record record = ring_next(&stream->page);
        if (record == RING_DAMAGE)
            return damaged(reader, stream);
        if (record == RING_END) {
            if (!turn_page(reader, stream))
                return false;
            continue;
        }
        stream->kind =
            record == RING_GAP ? EVENT_GAP : ring_kind(&stream->page, &reader->dat.formats);
        if (stream->kind != EVENT_OTHER)
            return true;
    }
}

static inline uint64_t time_of(const struct dat *dat, const struct stream *stream)
{
    uint64_t time = stream->page.time;
    /* In halves, as the product needs 96 bits. */
    if (dat->multiplier > 0)
        time = ((time >> 32) * dat->multiplier << (32 - dat->shift)) +
               ((time & UINT32_MAX) * dat->multiplier >> dat->shift);
    return time + dat->time_offset;
}

static inline bool deliver(struct reader *reader, const struct stream *stream, struct event *event)
{
    event->kind = stream->kind;
    event->cpu = stream->cpu->number;
    if (event->kind == EVENT_GAP) {
        event->number = stream->page.lost;
    } else {
        if (!reader->first_source[event->kind])
            reader->first_source[event->kind] = stream->cpu;
        if (reader->first_source[event->kind]->buffer != stream->cpu->buffer)
            return true;
        if (!fields_read(&reader->dat.formats, stream->page.raw, event))
            return damaged(reader, stream);
    }
    sink_take(reader->sink, event);
    return true;
}

/* Damage stops every CPU at once, since the others' delays would be false without that one. */
static void merge_streams(struct reader *reader, struct stream *streams)
{
    merge_heap heap = {0};
    struct event event = {0};
    for (size_t i = 0; i < reader->dat.cpus.len && !reader->stopped; i++) {
        streams[i].cpu = &reader->dat.cpus.at[i];
        if (advance(reader, &streams[i]))
            merge_add(&heap, (struct merge_entry){time_of(&reader->dat, &streams[i]), i});
    }
    while (heap.len > 0 && !reader->stopped) {
        struct stream *stream = &streams[heap.at->run];
        const uint64_t rival = merge_rival(&heap);
        bool has_more;
        event.time = heap.at->time;
        do
            has_more = deliver(reader, stream, &event) && advance(reader, stream);
        while (has_more && (event.time = time_of(&reader->dat, stream)) < rival);
        merge_advance(&heap, has_more, event.time);
    }
    free(heap.at);
}

void trace_read_dat(struct input *input, struct sink *sink)
{
    struct reader reader = {.dat = {.input = input, .formats.wants_causes = sink->wants_causes},
                            .sink = sink};
    const bool has_headers = dat_read_headers(&reader.dat);
    struct stream *streams = allocate(reader.dat.cpus.len, sizeof *streams);
    if (has_headers && reader.dat.ring_was_full)
        sink_take(sink, &(struct event){.kind = EVENT_RING_FULL});
    if (has_headers)
        merge_streams(&reader, streams);
    for (size_t i = 0; i < reader.dat.cpus.len; i++) {
        free(streams[i].bytes.at);
        free(reader.dat.cpus.at[i].window.at);
    }
    free(streams);
    free(reader.dat.cpus.at);
}
