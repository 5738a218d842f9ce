/* A trace.dat: what its headers say, and each CPU's pages. */
#ifndef DAT_DAT_H
#define DAT_DAT_H

#include "bin/trace/formats.h"
#include "bin/trace/zstd.h"
#include "common/memory.h"

/* The most that a page and an unpacked part may take; the most buffers, and sections of options. */
enum { DAT_PAGE_LIMIT = 1 << 20, DAT_PART_LIMIT = 1 << 25, DAT_MOST_PARTS = 1024 };
/* The memory that the windows of all CPUs share. */
enum { DAT_WINDOWS = 1 << 23 };

#define DAT_UNPACKING "use trace-cmd convert --compression none where it is"

/* One CPU of one buffer. */
struct dat_cpu {
    uint32_t number, buffer;
    size_t page_size;
    bool compressed;
    bool spooled; /* the rest of it was unpacked to dat->spooled, where its offsets now count */
    uint64_t offset, size; /* of its data */

    uint64_t next; /* the offset of what is yet to be read */
    /* For messages: that of the page in use, or of its data if that was compressed. */
    uint64_t page_offset;
    uint64_t chunks_left; /* if it is compressed */
    struct buffer window; /* pages that were read ahead, or a piece of one */
    uint64_t piece_offset;
    struct buffer page; /* a copy of the one in use, if the window may move meanwhile */
    size_t taken;       /* of the window */
    size_t owed;        /* to the window, by zstd */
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
    ARRAY(struct dat_loss) drops; /* that count as losses at the end */

    /* How often zstd has filled the windows, and with how much in all. */
    uint64_t zstd_runs, unpacked;
    struct input spooled; /* of size 0 until it is needed */
};

/* A CPU's window follows the size of its data, so that all run dry at about one time. */
static inline size_t dat_window_size(const struct dat *dat, const struct dat_cpu *cpu)
{
    return (size_t)(DAT_WINDOWS / (dat->data_size / cpu->size));
}

/* Each of these is false after an error. */
bool dat_fail(struct dat *dat, uint64_t offset, bool cut, const char *part);
/* Reads that much of the CPU's data into an empty buffer. */
bool dat_read(struct dat *dat, const struct dat_cpu *cpu, uint64_t offset, size_t len,
              struct buffer *to);
void dat_free(struct dat *dat);

bool dat_read_headers(struct dat *dat);

/*
 * The CPU's next page, valid until its next, and that page's length. Where there are too many CPUs
 * to keep a page of each, this gives only its first piece. False at the CPU's end, or after an
 * error.
 */
bool dat_next_page(struct dat *dat, struct dat_cpu *cpu, struct slice *piece, size_t *len);
/*
 * Gives more of the same page, starting with what was left of the last piece. The page has `beyond`
 * more bytes after that.
 */
bool dat_next_piece(struct dat *dat, struct dat_cpu *cpu, struct slice *piece, size_t beyond);

#endif
