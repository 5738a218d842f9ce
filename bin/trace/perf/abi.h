/* The numbers of perf's format, from <linux/perf_event.h> and perf.data-file-format.txt. */
#ifndef PERF_ABI_H
#define PERF_ABI_H

#include <stdint.h>

#define PERF_MAGIC UINT64_C(0x32454c4946524550) /* PERFILE2, if it is little-endian */

enum { PERF_PIPE_HEADER_SIZE = 16, RECORD_HEADER_SIZE = 8, PERF_TYPE_TRACEPOINT = 2 };

enum record_type {
    RECORD_LOST = 2,
    RECORD_SAMPLE = 9,
    RECORD_FIRST_OF_PERF = 64, /* the lower ones are the kernel's */
    RECORD_ATTR = 64,
    RECORD_TRACING_DATA = 66,
    RECORD_FINISHED_ROUND = 68,
    RECORD_AUXTRACE = 71,
    RECORD_COMPRESSED = 81,
    RECORD_COMPRESSED_WITH_SIZE = 83,
};

/* A sample has an 8-byte word for each of these up to PERIOD, in this order, then the others. */
enum sample_part {
    SAMPLE_IDENTIFIER = 1 << 16,
    SAMPLE_IP = 1 << 0,
    SAMPLE_TID = 1 << 1,
    SAMPLE_TIME = 1 << 2,
    SAMPLE_ADDR = 1 << 3,
    SAMPLE_ID = 1 << 6,
    SAMPLE_STREAM_ID = 1 << 9,
    SAMPLE_CPU = 1 << 7,
    SAMPLE_PERIOD = 1 << 8,
    SAMPLE_READ = 1 << 4,
    SAMPLE_CALLCHAIN = 1 << 5,
    SAMPLE_RAW = 1 << 10,
};

/* Where a perf_event_attr keeps things. Up to ATTR_LEAST, all versions have them. */
enum attr_offset {
    ATTR_SIZE_AT = 4,
    ATTR_CONFIG_AT = 8,
    ATTR_PERIOD_AT = 16,
    ATTR_SAMPLE_TYPE_AT = 24,
    ATTR_READ_FORMAT_AT = 32,
    ATTR_FLAGS_AT = 40,
    ATTR_LEAST = 48,
    ATTR_CLOCK_AT = 92,
};

/* Bits of a bit-field, which a big-endian compiler fills from the top of each byte. */
enum attr_flag { ATTR_SAMPLE_ID_ALL = 18, ATTR_USE_CLOCKID = 25, ATTR_WRITE_BACKWARD = 27 };
#define ATTR_FLAG_BYTE(flag) (ATTR_FLAGS_AT + (flag) / 8)
#define ATTR_FLAG_MASK(flag, is_big) ((is_big) ? 0x80 >> (flag) % 8 : 1 << (flag) % 8)

#endif
