/* A perf.data that is being read: what its container and its records share. */
#ifndef PERF_PERF_H
#define PERF_PERF_H

#include "bin/trace/perf/events.h"
#include "bin/trace/zstd.h"

/* Where in a stream of frames the bytes so far have ended. All zeros is its start. */
struct zstd_blocks {
    bool in_frame, has_checksum;
};

struct perf {
    struct input *input;
    uint64_t offset; /* of what is being read, for messages */
    struct perf_events events;
    struct perf_order order;
    bool has_rounds, within_round;
    /* Under perf record -z. */
    bool compressed, is_unpacked;
    uint32_t last_cpu, highest_cpu; /* of the events that were unpacked */
    uint64_t round_newest;          /* the newest time when their last round ended */
    uint64_t settled;               /* the same of the round before: nothing older is to come */
    struct zstd zstd;
    struct zstd_blocks blocks;
    struct buffer packed;   /* the payloads that zstd has not had */
    size_t round_start;     /* in those, of the round that is being read */
    struct buffer unpacked; /* what is not yet a whole record */
};

/* The enum byte_order of the recording that starts here, or -1 if none does. */
static inline int perf_magic_order(struct input *input)
{
    const uint64_t magic = input_need(input, 8) ? load64(input->at, LITTLE) : 0;
    return magic == PERF_MAGIC ? LITTLE : __builtin_bswap64(magic) == PERF_MAGIC ? BIG : -1;
}

/* These are false after an error. */
bool perf_refuse(struct perf *perf, const char *cause);
bool perf_damaged(struct perf *perf, const char *part);
bool perf_read_formats(struct perf *perf, uint64_t size);
/* Up to that offset, or to the input's end if it is UINT64_MAX. */
void perf_read_records(struct perf *perf, uint64_t end);

/*
 * What perf record -z compresses. All the payloads together are one frame, whose output is the
 * kernel's records. The marks of the rounds stand outside it.
 */

void perf_unpack_add(struct perf *perf, struct slice payload);
/*
 * At the end of a round. It gives zstd only whole blocks, so that the frame can be ended wherever
 * the recording does. False after an error.
 */
bool perf_unpack_blocks(struct perf *perf);
/* Ends the frame, with or without the round at hand, and waits for the last of its records. */
void perf_unpack_rest(struct perf *perf, bool drops_round);

#endif
