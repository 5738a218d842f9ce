/*
 * The container of a perf.data. A file has a header, attrs, records, and then sections, of which
 * the first holds the tracepoint formats. Pipe mode has a short header, and the rest as records.
 * No size or offset in either is trusted.
 */
#include "bin/trace/perf/perf.h"
#include "bin/trace/seekable.h"

#include <inttypes.h>

enum { FILE_HEADER_SIZE = 104, EXTENT_SIZE = 16 };

enum feature {
    FEATURE_TRACING_DATA = 1 << 1,
    FEATURE_HOSTNAME = 1 << 3,
    FEATURE_DIRECTORY = 1 << 24,
};

struct extent {
    uint64_t offset, size;
};

static struct extent read_extent(struct cursor *cursor)
{
    const uint64_t offset = cursor_number(cursor, 8);
    return (struct extent){offset, cursor_number(cursor, 8)};
}

static bool go_to(struct perf *perf, struct cursor *cursor, struct extent extent)
{
    perf->offset = extent.offset;
    cursor_seek(cursor, extent.offset, extent.size);
    return !cursor->failed;
}

/* Each entry is an attr, and the extent that lists its ids. */
static bool read_attrs(struct perf *perf, struct cursor *cursor, struct extent attrs,
                       uint64_t entry_size)
{
    uint64_t room = perf->input->size;
    if (entry_size < ATTR_LEAST + EXTENT_SIZE || !cursor_check(cursor, attrs.offset, attrs.size))
        return false;
    for (uint64_t done = 0; attrs.size - done >= entry_size; done += entry_size) {
        go_to(perf, cursor, (struct extent){attrs.offset + done, entry_size});
        const char *attr = cursor_bytes(cursor, entry_size - EXTENT_SIZE).at;
        if (cursor->failed)
            return false;
        perf_add_attr(&perf->events, attr);
        const struct extent ids = read_extent(cursor);
        if (ids.size > room || ids.size > INPUT_LIMIT || !go_to(perf, cursor, ids))
            return false;
        room -= ids.size;
        while (cursor->left >= 8 && !cursor->failed)
            perf_add_id(&perf->events, cursor_number(cursor, 8));
    }
    return !cursor->failed;
}

/* The bitmap is an array of longs, so a 32-bit big-endian machine has the first word first. */
static uint32_t features_at(const char *bytes, enum byte_order order)
{
    const uint32_t low = (uint32_t)load64(bytes, order);
    return low & (FEATURE_TRACING_DATA | FEATURE_HOSTNAME) ? low : load32(bytes, order);
}

static bool read_file(struct perf *perf, struct cursor *cursor)
{
    const uint64_t entry_size = cursor_number(cursor, 8);
    const struct extent attrs = read_extent(cursor), data = read_extent(cursor);
    cursor_skip(cursor, EXTENT_SIZE);
    const char *bitmap = cursor_bytes(cursor, 32).at;
    if (cursor->failed)
        return perf_damaged(perf, "its header");
    const uint32_t features = features_at(bitmap, cursor->order);
    /* simpleperf numbers its own features from 128. */
    if (load64(bitmap + 16, cursor->order) != 0 && !(features & FEATURE_TRACING_DATA))
        return perf_refuse(
            perf, "it is simpleperf's variant; record with sched-record, or with atrace sched");
    if (features & FEATURE_DIRECTORY)
        return perf_refuse(perf, "it is one of several files; " THREADS_REMEDY);
    if (data.size == 0)
        return perf_refuse(perf,
                           "it is unfinished; end perf record with Ctrl-C, and let it finish");
    if (!(features & FEATURE_TRACING_DATA))
        return true;
    cursor_check(cursor, data.offset, data.size);
    go_to(perf, cursor, (struct extent){data.offset + data.size, EXTENT_SIZE});
    const struct extent formats = read_extent(cursor);
    if (!cursor_check(cursor, formats.offset, formats.size))
        return perf->input->state != INPUT_STOPPED &&
               perf_refuse(perf, "it is cut short before the end of its formats, which follow the "
                                 "data; copy or record it again");
    if (!read_attrs(perf, cursor, attrs, entry_size))
        return perf_damaged(perf, "an event's description");
    if (!go_to(perf, cursor, formats) || !perf_read_formats(perf, formats.size) ||
        !go_to(perf, cursor, data))
        return false;
    perf_read_records(perf, data.offset + data.size);
    return true;
}

bool perf_is_pipe_mode(struct input *input)
{
    const int order = perf_magic_order(input);
    return order >= 0 && input_need(input, PERF_PIPE_HEADER_SIZE) &&
           load64(input->at + 8, (enum byte_order)order) == PERF_PIPE_HEADER_SIZE;
}

static void read_recording(struct input *input, struct sink *sink)
{
    struct perf *perf = allocate(1, sizeof *perf);
    struct cursor cursor = {.input = input,
                            .left = FILE_HEADER_SIZE,
                            .order = perf_magic_order(input) == BIG ? BIG : LITTLE};
    perf->input = input;
    perf->events.formats = (struct formats){.order = cursor.order, .classes = sink->classes};
    perf->order.sink = sink;
    cursor_skip(&cursor, 8);
    const uint64_t header_size = cursor_number(&cursor, 8);
    if (cursor.failed)
        perf_damaged(perf, "its header");
    else if (header_size == PERF_PIPE_HEADER_SIZE)
        perf_read_records(perf, UINT64_MAX);
    else
        read_file(perf, &cursor);
    perf_free_events(&perf->events);
    free(perf);
}

/* Passes over text, which it counts, and tells whether another recording in pipe mode follows. */
static bool finds_next_recording(struct input *input, struct tally *texts)
{
    if (input_is_over(input) || perf_is_pipe_mode(input))
        return !input_is_over(input);
    if (input_len(input) > 0)
        tally_add(texts, 0, slice_between(input->at, scan_near(input->at, input->end, '\n')));
    while (input_need(input, 1) && !perf_is_pipe_mode(input) && *input->at != '\0')
        input_take(input, 1);
    if (input_len(input) > 0 && *input->at == '\0')
        return input_fail(
            input, 0,
            "byte %" PRIu64
            ": this perf.data has text among its records; keep perf's standard error apart",
            input_offset(input));
    return input_len(input) > 0;
}

void trace_read_perf(struct input *input, struct sink *sink)
{
    const bool may_be_joined = perf_is_pipe_mode(input);
    struct tally texts = {0};
    read_recording(input, sink);
    while (may_be_joined && finds_next_recording(input, &texts)) {
        sink_put(sink, &(struct event){.kind = EVENT_SEAM, .seam.cause = SEAM_JOINED});
        read_recording(input, sink);
    }
    report_tally(input->name, &texts,
                 "text follows the recording, and was passed over as perf's standard error");
}
