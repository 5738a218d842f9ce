/* A perf.data that is being read: what its container and its records share. */
#ifndef TRACE_PERF_H
#define TRACE_PERF_H

#include "bin/trace/cursor.h"
#include "bin/trace/perf-events.h"
#include "bin/trace/perf-order.h"
#include "bin/trace/zstd.h"

struct perf {
    struct input *input;
    uint64_t offset; /* of what is being read, for messages */
    struct perf_events events;
    struct perf_order order;
    bool has_rounds, within_round;
    /* Under perf record -z. */
    bool compressed, is_unpacked;
    struct zstd zstd;
    struct buffer packed;   /* the payloads of the round so far */
    struct buffer unpacked; /* what is not yet a whole record */
};

/* These are false after an error. */
bool perf_refuse(struct perf *perf, const char *cause);
bool perf_damaged(struct perf *perf, const char *part);
bool perf_read_formats(struct perf *perf, uint64_t size);
/* Up to that offset, or to the input's end if it is UINT64_MAX. */
void perf_read_records(struct perf *perf, uint64_t end);

#endif
