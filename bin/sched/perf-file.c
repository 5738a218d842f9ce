/*
 * The container of a perf.data. A file has a header, attrs, records, and then sections, of which
 * the first holds the tracepoint formats. Pipe mode has a short header, and the rest as records.
 * No size or offset in either is trusted.
 */
#include "bin/sched/perf-events.h"
#include "bin/sched/perf-order.h"
#include "bin/sched/read.h"

#include <inttypes.h>

enum { PIPE_HEADER_SIZE = 16, FILE_HEADER_SIZE = 104, RECORD_HEADER_SIZE = 8, SECTION_SIZE = 16 };

enum record_type {
    RECORD_LOST = 2,
    RECORD_SAMPLE = 9,
    RECORD_FIRST_OF_PERF = 64, /* the lower ones are the kernel's */
    RECORD_ATTR = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE = 71,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED2 = 83,
};

enum feature {
    FEATURE_TRACING_DATA = 1 << 1,
    FEATURE_HOSTNAME = 1 << 3,
    FEATURE_DIRECTORY = 1 << 24,
    FEATURE_COMPRESSED = 1 << 27,
};

struct section {
    uint64_t offset, size;
};

struct recording {
    struct input *input;
    enum byte_order order;
    uint64_t place; /* of what is being read, for messages */
    struct perf_events events;
    struct perf_order queue;
    bool has_rounds, within_round;
};

static bool refuse(struct recording *recording, const char *cause)
{
    return input_fail(recording->input, 0, "cannot read this perf.data: %s", cause);
}

/* A signal may end the input anywhere, which is no fault of the recording's. */
static bool damaged(struct recording *recording, const char *part)
{
    const bool cut = recording->input->state == INPUT_ENDED;
    if (recording->input->state == INPUT_STOPPED)
        return false;
    return input_fail(recording->input, 0, "byte %" PRIu64 ": this perf.data is %s in %s%s; %s",
                      recording->place, cut ? "cut short" : "damaged", part,
                      recording->within_round ? ", so its last delays may be too long" : "",
                      "copy or record it again");
}

static bool refuse_compressed(struct recording *recording)
{
    return refuse(recording, "it is compressed; record without -z, or pipe in perf script --ns "
                             "--show-lost-events");
}

static bool read_formats(struct recording *recording, uint64_t size)
{
    if (!perf_read_formats(&recording->events.formats, recording->input, size))
        return damaged(recording, "its tracepoint formats");
    const char *lack = perf_match_formats(&recording->events);
    return !lack || refuse(recording, lack);
}

/* In pipe mode, an attr states its own size, and its ids follow. */
static bool take_attr_record(struct recording *recording, struct slice body)
{
    const size_t size = body.len >= PERF_ATTR_LEAST ? load32(body.at + 4, recording->order) : 0;
    if (size < PERF_ATTR_LEAST || size > body.len)
        return damaged(recording, "an event's description");
    perf_add_attr(&recording->events, body.at);
    for (size_t i = size; body.len - i >= 8; i += 8)
        perf_add_id(&recording->events, load64(body.at + i, recording->order));
    return true;
}

static bool take_own_record(struct recording *recording, uint32_t type, struct slice body)
{
    switch (type) {
    case RECORD_FINISHED_ROUND:
        perf_order_end_round(&recording->queue);
        recording->has_rounds = true;
        recording->within_round = false;
        return true;
    case RECORD_ATTR:
        return take_attr_record(recording, body);
    case RECORD_COMPRESSED:
    case RECORD_COMPRESSED2:
        return refuse_compressed(recording);
    /* These two are followed by data that their size does not count. */
    case RECORD_TRACING_DATA:
        return read_formats(recording, body.len >= 4 ? load32(body.at, recording->order) : 0);
    case RECORD_AUXTRACE:
        return (body.len >= 8 && input_skip(recording->input, load64(body.at, recording->order))) ||
               damaged(recording, "a hardware trace");
    default:
        return true;
    }
}

/* Up to `end`, or to the input's end if that is UINT64_MAX. */
static bool read_records(struct recording *recording, uint64_t end)
{
    struct input *input = recording->input;
    struct sched_event event = {0};
    while ((recording->place = input_offset(input)) < end) {
        if (!input_need(input, RECORD_HEADER_SIZE))
            return (input_len(input) == 0 && end == UINT64_MAX) || damaged(recording, "a record");
        const uint32_t type = load32(input->at, recording->order);
        const size_t size = load16(input->at + 6, recording->order);
        if (size < RECORD_HEADER_SIZE || size > end - recording->place || !input_need(input, size))
            return damaged(recording, "a record");
        const struct slice body = {input->at + RECORD_HEADER_SIZE, size - RECORD_HEADER_SIZE};
        input->at += size;
        if (type >= RECORD_FIRST_OF_PERF) {
            if (!take_own_record(recording, type, body))
                return false;
            continue;
        }
        if (type == RECORD_SAMPLE && perf_read_sample(&recording->events, body, &event)) {
            recording->within_round = true;
        } else if (type == RECORD_SAMPLE || type == 0) {
            return damaged(recording, "a record");
        } else {
            event.kind = type == RECORD_LOST ? SCHED_LOSS : SCHED_OTHER;
            event.time = perf_trailer_time(&recording->events, body);
        }
        perf_order_add(&recording->queue, &event);
    }
    return true;
}

static struct section section_at(const struct recording *recording, const char *bytes)
{
    return (struct section){load64(bytes, recording->order), load64(bytes + 8, recording->order)};
}

static bool is_inside(const struct recording *recording, struct section section)
{
    return section.offset <= recording->input->size &&
           section.size <= recording->input->size - section.offset;
}

/* Goes to a place in the file, and has `len` bytes ready there. */
static bool go_to(struct recording *recording, uint64_t offset, size_t len)
{
    recording->place = offset;
    if (!is_inside(recording, (struct section){offset, len}))
        return false;
    input_seek(recording->input, offset);
    return input_need(recording->input, len);
}

/* Each entry is an attr, and the section that lists its ids. */
static bool read_attrs(struct recording *recording, struct section attrs, uint64_t entry_size)
{
    struct input *input = recording->input;
    uint64_t room = input->size;
    if (entry_size < PERF_ATTR_LEAST + SECTION_SIZE || entry_size > INPUT_LIMIT ||
        !is_inside(recording, attrs))
        return false;
    for (uint64_t done = 0; attrs.size - done >= entry_size; done += entry_size) {
        if (!go_to(recording, attrs.offset + done, (size_t)entry_size))
            return false;
        perf_add_attr(&recording->events, input->at);
        const struct section ids = section_at(recording, input->at + entry_size - SECTION_SIZE);
        if (ids.size > room || ids.size > INPUT_LIMIT ||
            !go_to(recording, ids.offset, (size_t)ids.size))
            return false;
        room -= ids.size;
        for (size_t i = 0; i + 8 <= ids.size; i += 8)
            perf_add_id(&recording->events, load64(input->at + i, recording->order));
    }
    return true;
}

/* The bitmap is an array of longs, so a 32-bit big-endian machine has the first word first. */
static uint32_t features_at(const struct recording *recording, const char *bytes)
{
    const uint32_t low = (uint32_t)load64(bytes, recording->order);
    return low & (FEATURE_TRACING_DATA | FEATURE_HOSTNAME) ? low : load32(bytes, recording->order);
}

static bool read_file(struct recording *recording)
{
    struct input *input = recording->input;
    if (input->size == 0)
        return refuse(recording, "its formats follow its data, so it cannot come through a pipe; "
                                 "name the file, or record with perf record -o -");
    if (!input_need(input, FILE_HEADER_SIZE))
        return damaged(recording, "its header");
    const uint64_t entry_size = load64(input->at + 16, recording->order);
    const struct section attrs = section_at(recording, input->at + 24);
    const struct section data = section_at(recording, input->at + 40);
    const uint32_t features = features_at(recording, input->at + 72);
    if (features & FEATURE_COMPRESSED)
        return refuse_compressed(recording);
    if (features & FEATURE_DIRECTORY)
        return refuse(recording, "it is one of several files; record without --threads, or pipe in "
                                 "perf script --ns --show-lost-events");
    if (data.size == 0)
        return refuse(recording,
                      "it is unfinished; end perf record with Ctrl-C, and let it finish");
    if (!(features & FEATURE_TRACING_DATA))
        return true;
    if (!is_inside(recording, data) || !go_to(recording, data.offset + data.size, SECTION_SIZE) ||
        !is_inside(recording, section_at(recording, input->at)))
        return input->state != INPUT_STOPPED &&
               refuse(recording, "it is cut short before the end of its formats, which follow the "
                                 "data; copy or record it again");
    const struct section formats = section_at(recording, input->at);
    if (!read_attrs(recording, attrs, entry_size))
        return damaged(recording, "an event's description");
    return go_to(recording, formats.offset, 0) && read_formats(recording, formats.size) &&
           go_to(recording, data.offset, 0) && read_records(recording, data.offset + data.size);
}

static void read_pipe_mode(struct recording *recording)
{
    struct input *input = recording->input;
    input->at += PIPE_HEADER_SIZE;
    if (read_records(recording, UINT64_MAX) && recording->has_rounds && recording->within_round)
        report_warning((struct place){input->name, 0},
                       "this perf.data is cut short within a round, so its last delays may be too "
                       "long; end perf record with Ctrl-C, and let it finish");
}

bool sched_is_perf_data(struct input *input)
{
    const char *at = input_need(input, 8) ? input->at : NULL;
    return at && (take_literal(&at, "PERFILE2") || take_literal(&at, "2ELIFREP"));
}

void sched_read_perf_data(struct sched_timeline *timeline, struct input *input)
{
    struct recording *recording = allocate(1, sizeof *recording);
    recording->input = input;
    recording->order = recording->events.order = *input->at == 'P' ? LITTLE : BIG;
    recording->queue.timeline = timeline;
    if (!input_need(input, PIPE_HEADER_SIZE))
        damaged(recording, "its header");
    else if (load64(input->at + 8, recording->order) == PIPE_HEADER_SIZE)
        read_pipe_mode(recording);
    else
        read_file(recording);
    perf_order_finish(&recording->queue);
    perf_free_events(&recording->events);
    free(recording);
}
