/*
 * Each CPU's pages in a trace.dat, read a window at a time. The windows share a fixed amount of
 * memory by the CPUs' sizes, so that all run dry at about one time and one zstd can fill them.
 */
#include "bin/trace/dat.h"

enum { PLAIN_WINDOW = 1 << 16, ALL_WINDOWS = 1 << 23, WORTH_ASKING = 1 << 19 };

struct batch {
    struct dat *dat;
    struct zstd zstd;
    struct buffer packed;
    size_t filling;  /* the CPU whose bytes zstd is giving */
    size_t bytes;    /* in all windows, or owed to them */
    uint64_t offset; /* of the first chunk */
};

/* Reads on in the CPU's data, into an empty buffer. */
static bool read_on(struct dat *dat, struct dat_cpu *cpu, size_t len, struct buffer *to)
{
    if (cpu->next > dat->input->size || len > dat->input->size - cpu->next)
        return dat_fail(dat, cpu->next, true, "a CPU's data");
    to->len = input_read_at(dat->input, cpu->next, RESERVE(*to, len + SLACK), len);
    cpu->next += to->len;
    return to->len == len || dat_fail(dat, cpu->next, true, "a CPU's data");
}

static size_t share_of(const struct dat *dat, const struct dat_cpu *cpu)
{
    return (size_t)(ALL_WINDOWS / (dat->data_size / cpu->size));
}

static bool fill_plain(struct dat *dat, struct dat_cpu *cpu)
{
    const size_t share = share_of(dat, cpu) < PLAIN_WINDOW ? share_of(dat, cpu) : PLAIN_WINDOW;
    const size_t len = share > cpu->page_size ? share - share % cpu->page_size : cpu->page_size;
    const uint64_t left = cpu->offset + cpu->size - cpu->next;
    cpu->taken = 0;
    return read_on(dat, cpu, left < len ? (size_t)left : len, &cpu->window);
}

static void add_unpacked(void *context, struct slice bytes)
{
    struct batch *batch = context;
    while (bytes.len > 0 && batch->filling < batch->dat->cpus.len) {
        struct dat_cpu *cpu = &batch->dat->cpus.at[batch->filling];
        const size_t len = bytes.len < cpu->owed ? bytes.len : cpu->owed;
        buffer_add(&cpu->window, (struct slice){bytes.at, len});
        cpu->owed -= len;
        bytes = slice_between(bytes.at + len, slice_end(bytes));
        batch->filling += bytes.len > 0;
    }
    if (bytes.len > 0)
        dat_fail(batch->dat, batch->offset, false, "its compressed data");
}

/* Compressed data is a count of chunks; each is its size, its unpacked size, and a whole frame. */
static bool feed_chunk(struct batch *batch, struct dat_cpu *cpu)
{
    struct dat *dat = batch->dat;
    const enum byte_order order = dat->formats.order;
    const uint64_t offset = cpu->next;
    if (!read_on(dat, cpu, 8, &batch->packed))
        return false;
    const uint32_t size = load32(batch->packed.at, order),
                   unpacked = load32(batch->packed.at + 4, order);
    /* trace-cmd leaves the count of chunks out of the CPU's size. */
    if (size > DAT_PART_LIMIT || cpu->next + size > cpu->offset + cpu->size + 4 || unpacked == 0 ||
        unpacked > DAT_PART_LIMIT || (batch->bytes += unpacked) > DAT_UNPACKED_LIMIT)
        return dat_fail(dat, offset, false, "its compressed data");
    batch->offset = batch->offset > 0 ? batch->offset : offset;
    cpu->owed += unpacked;
    cpu->chunks_left--;
    return read_on(dat, cpu, size, &batch->packed) &&
           zstd_feed(&batch->zstd, buffer_slice(&batch->packed));
}

static bool top_up(struct batch *batch, struct dat_cpu *cpu)
{
    const size_t share = share_of(batch->dat, cpu), left = cpu->window.len - cpu->taken;
    batch->bytes += left;
    if (!cpu->compressed || left > share / 2)
        return true;
    if (cpu->next == cpu->offset) {
        if (!read_on(batch->dat, cpu, 4, &batch->packed))
            return false;
        cpu->chunks_left = load32(batch->packed.at, batch->dat->formats.order);
    }
    if (left > 0)
        memmove(cpu->window.at, cpu->window.at + cpu->taken, left);
    cpu->window.len = left;
    cpu->taken = 0;
    while (cpu->chunks_left > 0 && cpu->window.len + cpu->owed <= share)
        if (!feed_chunk(batch, cpu))
            return false;
    return true;
}

static bool fill_compressed(struct dat *dat)
{
    struct batch batch = {.dat = dat};
    bool sound = true;
    buffer_set(&batch.packed, SLICE(""));
    batch.zstd = (struct zstd){.input = dat->input,
                               .way_round = DAT_UNPACKING,
                               .on_output = add_unpacked,
                               .context = &batch};
    batch.zstd.has_many_frames = dat->data_size > WORTH_ASKING;
    for (size_t i = 0; sound && i < dat->cpus.len; i++)
        sound = top_up(&batch, &dat->cpus.at[i]);
    sound &= zstd_finish(&batch.zstd, batch.offset);
    for (size_t i = 0; sound && i < dat->cpus.len; i++)
        sound =
            dat->cpus.at[i].owed == 0 || dat_fail(dat, batch.offset, false, "its compressed data");
    free(batch.packed.at);
    return sound;
}

bool dat_next_page(struct dat *dat, struct dat_cpu *cpu, struct slice *page)
{
    const bool has_more =
        cpu->next == cpu->offset ||
        (cpu->compressed ? cpu->chunks_left > 0 : cpu->next < cpu->offset + cpu->size);
    if (cpu->taken == cpu->window.len && has_more &&
        !(cpu->compressed ? fill_compressed(dat) : fill_plain(dat, cpu)))
        return false;
    const size_t left = cpu->window.len - cpu->taken;
    if (left == 0)
        return false;
    *page =
        (struct slice){cpu->window.at + cpu->taken, left < cpu->page_size ? left : cpu->page_size};
    cpu->taken += page->len;
    if (cpu->compressed) {
        buffer_set(&cpu->page, *page);
        *page = buffer_slice(&cpu->page);
    }
    return true;
}

uint64_t dat_page_offset(const struct dat_cpu *cpu, size_t page_len)
{
    return cpu->compressed ? cpu->offset : cpu->next - cpu->window.len + cpu->taken - page_len;
}
