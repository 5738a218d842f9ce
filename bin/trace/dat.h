/* A trace.dat: what its headers say, and each CPU's pages. */
#ifndef TRACE_DAT_H
#define TRACE_DAT_H

#include "bin/trace/formats.h"
#include "bin/trace/zstd.h"
#include "common/memory.h"

/* The most that a page, an unpacked part, and the unpacked data of all CPUs together may take. */
enum { DAT_PAGE_LIMIT = 1 << 20, DAT_PART_LIMIT = 1 << 25, DAT_UNPACKED_LIMIT = 1 << 28 };

#define DAT_UNPACKING "use trace-cmd convert --compression none where it is"

/* One CPU of one buffer. */
struct dat_cpu {
    uint32_t number, buffer;
    size_t page_size;
    bool compressed;
    uint64_t offset, size; /* in the file */

    uint64_t next;        /* the offset of what is yet to be read */
    uint64_t chunks_left; /* if it is compressed */
    struct buffer window; /* pages that were read ahead */
    struct buffer page;   /* a copy of the one in use, if the window may move meanwhile */
    size_t taken;         /* of the window */
    size_t owed;          /* to the window, by zstd */
};

struct dat_loss {
    uint32_t cpu, buffer;
    uint64_t count;
};

struct dat {
    struct input *input;
    struct formats formats;
    ARRAY(struct dat_cpu) cpus; /* those that have data, in the file's order */
    uint64_t data_size;         /* of them all */
    /* A time is (stamp * multiplier >> shift) + offset. Without a multiplier, stamp + offset. */
    uint64_t multiplier, shift, time_offset;
    ARRAY(struct dat_loss) drops; /* of the rings that stopped when full */
};

/* The most buffers that a file may have, and the most sections of options. */
enum { DAT_MOST_PARTS = 1024 };

/* Each of these is false after an error. */
bool dat_read_headers(struct dat *dat);
/* The CPU's next page, valid until its next. False at its end too. */
bool dat_next_page(struct dat *dat, struct dat_cpu *cpu, struct slice *page);
/* Where the page that was given last stands, or the CPU's data if that is compressed. */
uint64_t dat_page_offset(const struct dat_cpu *cpu, size_t page_len);
bool dat_fail(struct dat *dat, uint64_t offset, bool cut, const char *part);

#endif
