/*
 * perf-data [word ...]: writes a perf.data from a schedule (see dialect.awk) on standard input.
 *
 *   pipe        pipe mode                    big, 32     the kernel's byte order and word size
 *   located     names as __data_loc          callchain   samples have a call chain
 *   read, group samples have counter values  id          ID and more words, in place of IDENTIFIER
 *   no-cpu      samples lack the CPU         far         the data starts beyond 4 GiB
 *   no-id       records lack IDENTIFIER      single      only sched_switch is recorded
 *   no-trailer  only samples have a time     twice       sched_stat_runtime is asked for twice
 *   overwrite   perf record --overwrite      zstd, sized-zstd  perf record -z, before and from 6.16
 *   half-block  the last compressed block is not whole
 *
 * Records are written in the schedule's order. Its line "round" ends a round.
 */
#include "t/gen/recording.h"

enum { ATTR_SIZE = 128, FIRST_ID = 50, AGAIN = EVENTS };

static struct {
    bool callchain, read, group, id, no_cpu, no_id, single, no_trailer, twice, packed;
} variant;

/* One more than the events, if the charges are asked for twice. */
static unsigned count_attrs(void)
{
    return variant.single ? 1 : variant.twice ? EVENTS + 1 : EVENTS;
}

static size_t identifier_size(void)
{
    return variant.id || variant.no_id ? 0 : 8;
}

static void put_formats(struct bytes *bytes)
{
    const size_t start = bytes->len;
    put_tracing_data(bytes, "0.6", 4096);
    add(bytes, NULL, (8 - (bytes->len - start) % 8) % 8);
}

static void put_attr(struct bytes *bytes, unsigned event)
{
    const size_t at = add(bytes, NULL, ATTR_SIZE);
    /* IP, TID, TIME, PERIOD and RAW; then ADDR, ID and STREAM_ID, or IDENTIFIER. */
    uint64_t type = 0x507 | (variant.id ? 0x248 : 0U) | (identifier_size() ? 0x10000 : 0U);
    type |= (variant.no_cpu ? 0U : 0x80) | (variant.callchain ? 0x20 : 0U);
    type |= variant.read || variant.group ? 0x10 : 0;
    set(bytes, at, 2, 4);
    set(bytes, at + 4, ATTR_SIZE, 4);
    set(bytes, at + 8, FIRST_TRACEPOINT + (event == AGAIN ? STAT_RUNTIME : event), 8);
    set(bytes, at + 16, 1, 8);
    set(bytes, at + 24, type, 8);
    set(bytes, at + 32, variant.group ? 0xd : 0x5, 8); /* the time enabled, and the id */
    if (!variant.no_trailer)
        bytes->at[at + 42] = kernel.big ? 0x20 : 0x04; /* sample_id_all */
    if (has("overwrite"))
        bytes->at[at + 43] = kernel.big ? 0x10 : 0x08; /* write_backward */
}

static size_t begin_record(struct bytes *bytes, uint32_t type)
{
    const size_t start = put(bytes, type, 4);
    put(bytes, 1, 2);
    put(bytes, 0, 2);
    return start;
}

static void end_record(struct bytes *bytes, size_t start)
{
    set(bytes, start + 6, bytes->len - start, 2);
}

/* What the samples and the other records of an event have in common, after the thread. */
static void put_when_and_where(struct bytes *bytes, uint64_t time, uint64_t cpu, uint64_t id,
                               bool is_sample)
{
    put(bytes, 0, 8);
    put(bytes, time, 8);
    if (variant.id) {
        put(bytes, 0, is_sample ? 8 : 0);
        put(bytes, id, 8);
        put(bytes, id, 8);
    }
    if (!variant.no_cpu) {
        put(bytes, cpu, 4);
        put(bytes, 0, 4);
    }
}

static void put_sample(struct bytes *bytes, const struct line *line)
{
    const uint64_t time = line->time;
    const size_t start = begin_record(bytes, 9);
    const uint64_t id = FIRST_ID + line->event;
    put(bytes, id, identifier_size());
    put(bytes, 0x1000, 8);
    put_when_and_where(bytes, time, line->cpu, id, true);
    put(bytes, 1, 8);
    if (variant.read || variant.group) {
        put(bytes, variant.group ? 1 : time, 8);
        put(bytes, time, 8);
        put(bytes, time, variant.group ? 8 : 0);
        put(bytes, id, 8);
    }
    if (variant.callchain) {
        put(bytes, time % 3, 8);
        add(bytes, NULL, time % 3 * 8);
    }
    const size_t size = put(bytes, 0, 4);
    put_raw(bytes, line);
    add(bytes, NULL, (8 - (bytes->len - size) % 8) % 8);
    set(bytes, size, bytes->len - size - 4, 4);
    end_record(bytes, start);
    if (variant.twice && line->event == STAT_RUNTIME) {
        const size_t len = bytes->len - start, again = add(bytes, NULL, len);
        memcpy(bytes->at + again, bytes->at + start, len);
        set(bytes, again + 8, FIRST_ID + AGAIN, 8);
    }
}

static void put_loss(struct bytes *bytes, uint64_t time, uint64_t cpu)
{
    const size_t start = begin_record(bytes, 2);
    put(bytes, FIRST_ID, 8);
    put(bytes, 7, 8);
    if (!variant.no_trailer) {
        put_when_and_where(bytes, time, cpu, FIRST_ID, false);
        put(bytes, FIRST_ID, identifier_size());
    }
    end_record(bytes, start);
}

/* All rounds are one frame. Its blocks end within records, and its payloads within blocks. */
static void put_packed(struct bytes *bytes, const struct bytes *round, bool is_last)
{
    enum { BLOCK = 1000, PAYLOAD = 700 };
    static bool has_begun;
    struct bytes frame = {0};
    add(&frame, ZSTD_FRAME, has_begun || round->len == 0 ? 0 : 6);
    has_begun |= round->len > 0;
    for (size_t done = 0; done < round->len; done += BLOCK)
        put_raw_block(&frame, round->at + done,
                      round->len - done < BLOCK ? round->len - done : BLOCK, false);
    frame.len -= is_last && has("half-block") ? 20 : 0;
    for (size_t done = 0; done < frame.len; done += PAYLOAD) {
        const size_t len = frame.len - done < PAYLOAD ? frame.len - done : PAYLOAD;
        const bool sized = has("sized-zstd");
        const size_t start = begin_record(bytes, sized ? 83 : 81);
        put(bytes, len, sized ? 8 : 0);
        add(bytes, frame.at + done, len);
        add(bytes, NULL, sized ? (8 - len % 8) % 8 : 0);
        end_record(bytes, start);
    }
    free(frame.at);
}

static void end_round(struct bytes *bytes, struct bytes *round, bool is_last)
{
    if (variant.packed)
        put_packed(bytes, round, is_last);
    else if (round->len > 0)
        add(bytes, round->at, round->len);
    round->len = 0;
    end_record(bytes, begin_record(bytes, 68));
}

static void put_records(struct bytes *bytes)
{
    struct bytes round = {0};
    for (struct line line; read_line(&line);) {
        if (line.event == ROUND)
            end_round(bytes, &round, false);
        else if (line.event == LOST)
            put_loss(&round, line.time, line.cpu);
        else if (line.event < count_attrs())
            put_sample(&round, &line);
    }
    end_round(bytes, &round, true);
    free(round.at);
}

static void put_pipe(struct bytes *bytes)
{
    put(bytes, 16, 8);
    for (unsigned event = 0; event < count_attrs(); event++) {
        const size_t start = begin_record(bytes, 64);
        put_attr(bytes, event);
        put(bytes, FIRST_ID + event, 8);
        end_record(bytes, start);
    }
    const size_t start = begin_record(bytes, 66), size = put(bytes, 0, 8);
    end_record(bytes, start);
    put_formats(bytes);
    set(bytes, size, bytes->len - size - 8, 4);
    put_records(bytes);
}

/* Returns where the data starts. The `gap` is left before it as the file is written. */
static size_t put_whole_file(struct bytes *bytes, uint64_t gap)
{
    enum { TRACING_DATA = 1 << 1, HOSTNAME = 1 << 3 };
    put(bytes, 104, 8);
    put(bytes, ATTR_SIZE + 16, 8);
    const size_t sections = add(bytes, NULL, 48);
    set(bytes, add(bytes, NULL, 32), TRACING_DATA | HOSTNAME, kernel.narrow ? 4 : 8);
    const size_t ids = bytes->len;
    for (unsigned event = 0; event < count_attrs(); event++)
        put(bytes, FIRST_ID + event, 8);
    const size_t attrs = bytes->len;
    for (unsigned event = 0; event < count_attrs(); event++) {
        put_attr(bytes, event);
        put(bytes, ids + 8 * (size_t)event, 8);
        put(bytes, 8, 8);
    }
    const size_t data = bytes->len;
    put_records(bytes);
    const size_t features = add(bytes, NULL, 32), formats = bytes->len;
    put_formats(bytes);
    const size_t hostname = put(bytes, 8, 4);
    add(bytes, "board\0\0", 8);
    const uint64_t header[] = {attrs, data - attrs, data + gap, features - data};
    const uint64_t table[] = {formats + gap, hostname - formats, hostname + gap, 12};
    for (size_t i = 0; i < 4; i++) {
        set(bytes, sections + 8 * i, header[i], 8);
        set(bytes, features + 8 * i, table[i], 8);
    }
    return data;
}

int main(int argc, char **argv)
{
    (void)argc;
    choose_kernel(argv);
    variant.callchain = has("callchain");
    variant.read = has("read");
    variant.group = has("group");
    variant.id = has("id");
    variant.no_cpu = has("no-cpu");
    variant.no_id = has("no-id");
    variant.single = has("single");
    variant.no_trailer = has("no-trailer");
    variant.twice = has("twice");
    variant.packed = has("zstd") || has("sized-zstd");
    const uint64_t gap = has("far") ? UINT64_C(5) << 30 : 0;
    struct bytes bytes = {0};
    size_t head = 0;
    put(&bytes, 0x32454c4946524550, 8);
    if (has("pipe"))
        put_pipe(&bytes);
    else
        head = put_whole_file(&bytes, gap);
    fwrite(bytes.at, 1, head, stdout);
    if (gap > 0)
        fseeko(stdout, (off_t)gap, SEEK_CUR);
    fwrite(bytes.at + head, 1, bytes.len - head, stdout);
    free(bytes.at);
    return fflush(stdout) != 0;
}
