/* Passing the compressed records of a perf.data through zstd, and reading what comes back. */
#include "bin/trace/perf/perf.h"

#include <inttypes.h>

/* Finding the ends of the blocks of zstd's frames, without unpacking them. */

/* zstd drops the tail of a frame that does not end. This empty block ends it. */
#define ZSTD_LAST_BLOCK SLICE("\1\0\0")

/* The magic, a byte of flags, and then a window, a dictionary and a size if the flags say so. */
static size_t frame_header_size(uint8_t flags)
{
    const bool is_single = flags & 0x20;
    const unsigned dictionary = flags & 3, content = flags >> 6;
    return 5U + !is_single + (1U << dictionary >> 1) + (content > 0 ? 1U << content : is_single);
}

/* How many of the next bytes are whole headers and blocks. The rest must be given again. */
static size_t zstd_count_whole(struct zstd_blocks *blocks, struct slice bytes)
{
    enum { BLOCK_HEADER = 3, REPEATED_BYTE = 1, CHECKSUM = 4 };
    for (size_t done = 0, size;; done += size) {
        const uint8_t *at = (const uint8_t *)bytes.at + done;
        const size_t left = bytes.len - done;
        if (!blocks->in_frame) {
            if (left < 5 || (size = frame_header_size(at[4])) > left)
                return done;
            *blocks = (struct zstd_blocks){true, at[4] & 4};
            continue;
        }
        if (left < BLOCK_HEADER)
            return done;
        const uint32_t header = at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16;
        const bool is_last = header & 1;
        size = BLOCK_HEADER + ((header >> 1 & 3) == REPEATED_BYTE ? 1 : header >> 3) +
               (is_last && blocks->has_checksum ? CHECKSUM : 0);
        if (size > left)
            return done;
        blocks->in_frame = !is_last;
    }
}

/* zstd's output lags behind its input, so the byte and the round at hand are not the record's. */
static void refuse_unpacked(struct perf *perf)
{
    const char *limit = perf->events.limit;
    if (perf->input->state != INPUT_STOPPED)
        input_fail(perf->input, 0,
                   "before byte %" PRIu64 ": this perf.data is damaged in a compressed record%s%s; "
                   "copy or record it again",
                   perf->offset, limit ? ", where " : "", limit ? limit : "");
}

/* perf reads the CPUs in rising order, so a lower one shows that a round has ended. */
static void note_unpacked_cpu(struct perf *perf, uint32_t cpu, uint64_t newest_before)
{
    if (cpu < perf->last_cpu) {
        perf->settled = perf->round_newest;
        perf->round_newest = newest_before;
    }
    perf->last_cpu = cpu;
    perf->highest_cpu = cpu > perf->highest_cpu ? cpu : perf->highest_cpu;
}

static void add_unpacked(void *context, struct slice bytes)
{
    struct perf *perf = context;
    const enum byte_order order = perf->events.formats.order;
    buffer_add(&perf->unpacked, bytes);
    struct slice rest = buffer_slice(&perf->unpacked);
    for (size_t size;
         rest.len >= RECORD_HEADER_SIZE && (size = perf_record_size(rest.at, order)) <= rest.len;
         rest = slice_between(rest.at + size, slice_end(rest))) {
        const uint64_t newest = perf->order.newest;
        struct event event = {.kind = EVENT_OTHER};
        if (size < RECORD_HEADER_SIZE ||
            (load32(rest.at, order) < RECORD_FIRST_OF_PERF &&
             perf_read_kernel_records(&perf->events, (struct slice){rest.at, size}, &perf->order,
                                      &event) == 0)) {
            refuse_unpacked(perf);
            break;
        }
        if (event.kind != EVENT_OTHER && event.cpu != NO_CPU)
            note_unpacked_cpu(perf, event.cpu, newest);
    }
    memmove(perf->unpacked.at, rest.at, rest.len);
    perf->unpacked.len = rest.len;
}

void perf_unpack_add(struct perf *perf, struct slice payload)
{
    if (!perf->compressed)
        perf->zstd = (struct zstd){.input = perf->input,
                                   .way_round = "record without -z",
                                   .on_output = add_unpacked,
                                   .context = perf};
    perf->compressed = true;
    buffer_add(&perf->packed, payload);
}

bool perf_unpack_blocks(struct perf *perf)
{
    const struct slice packed = buffer_slice(&perf->packed);
    const size_t whole = zstd_count_whole(&perf->blocks, packed);
    const bool is_sound = whole == 0 || zstd_feed(&perf->zstd, (struct slice){packed.at, whole});
    perf->round_start = perf->packed.len -= whole;
    if (whole > 0)
        memmove(perf->packed.at, packed.at + whole, perf->packed.len);
    return is_sound;
}

/* The CPU that perf was at, and those above, have lost their last events. */
static void note_lost_tail(struct perf *perf)
{
    report_warning((struct place){perf->input->name, 0},
                   "the compressed data is cut short within a block, as perf now and "
                   "then leaves it; the whole blocks were read");
    for (uint32_t cpu = perf->last_cpu; cpu <= perf->highest_cpu; cpu++)
        perf_order_add(&perf->order,
                       &(struct event){.kind = EVENT_LOSS, .cpu = cpu, .time = perf->order.newest});
}

/* perf never ends its frame. */
void perf_unpack_rest(struct perf *perf, bool drops_round)
{
    if (drops_round)
        perf->packed.len = perf->round_start;
    if (perf_unpack_blocks(perf) && perf->blocks.in_frame)
        zstd_feed(&perf->zstd, ZSTD_LAST_BLOCK);
    perf->is_unpacked = zstd_finish(&perf->zstd, perf->offset);
    if (perf->is_unpacked && perf->packed.len + perf->unpacked.len > 0)
        note_lost_tail(perf);
}
