/*
 * A compressed CPU's data is a count of chunks; each is its size, its unpacked size, and a whole
 * frame. So one zstd can fill every CPU's window in a batch. Where the windows are too small for
 * that to pay, all that is left is unpacked to a temporary file.
 */
#include "bin/trace/dat/unpack.h"

#include "bin/trace/spool.h"

/* trace-cmd puts ten pages in a chunk. Starting zstd takes as long as unpacking a megabyte. */
enum { CHUNK_PAGES = 10, WORTH_A_START = 1 << 20, FREE_STARTS = 16, WORTH_ASKING = 1 << 19 };
/* The most that all windows may come to, with chunks of any size. */
enum { WINDOWS_LIMIT = 1 << 28 };

struct batch {
    struct dat *dat;
    struct zstd zstd;
    struct spool *spool; /* which takes the output, if the windows do not */
    struct buffer packed;
    size_t filling;  /* the CPU whose bytes zstd is giving */
    uint64_t owed;   /* by zstd, in all */
    size_t bytes;    /* in all windows, or owed to them */
    uint64_t offset; /* of the first chunk */
};

static bool fail(struct batch *batch, uint64_t offset)
{
    return dat_fail(batch->dat, offset, false, "its compressed data");
}

static void add_unpacked(void *context, struct slice bytes)
{
    struct batch *batch = context;
    if (bytes.len > batch->owed) {
        fail(batch, batch->offset);
        return;
    }
    batch->owed -= bytes.len;
    if (batch->spool)
        spool_add(batch->spool, bytes);
    while (!batch->spool && bytes.len > 0) {
        struct dat_cpu *cpu = &batch->dat->cpus.at[batch->filling];
        const size_t len = bytes.len < cpu->owed ? bytes.len : cpu->owed;
        buffer_add(&cpu->window, (struct slice){bytes.at, len});
        cpu->owed -= len;
        bytes = slice_between(bytes.at + len, slice_end(bytes));
        batch->filling += bytes.len > 0;
    }
}

static bool read_on(struct batch *batch, struct dat_cpu *cpu, size_t len)
{
    cpu->next += len;
    return dat_read(batch->dat, cpu, cpu->next - len, len, &batch->packed);
}

static bool count_chunks(struct batch *batch, struct dat_cpu *cpu)
{
    if (cpu->next > cpu->offset)
        return true;
    const bool is_read = read_on(batch, cpu, 4);
    cpu->chunks_left = is_read ? load32(batch->packed.at, batch->dat->formats.order) : 0;
    return is_read;
}

static bool feed_chunk(struct batch *batch, struct dat_cpu *cpu)
{
    struct dat *dat = batch->dat;
    const uint64_t offset = cpu->next;
    if (!read_on(batch, cpu, 8))
        return false;
    const uint32_t size = load32(batch->packed.at, dat->formats.order),
                   unpacked = load32(batch->packed.at + 4, dat->formats.order);
    /* trace-cmd leaves the count of chunks out of the CPU's size. */
    if (size > DAT_PART_LIMIT || cpu->next + size > cpu->offset + cpu->size + 4 || unpacked == 0 ||
        unpacked > DAT_PART_LIMIT || (!batch->spool && (batch->bytes += unpacked) > WINDOWS_LIMIT))
        return fail(batch, offset);
    batch->offset = batch->offset > 0 ? batch->offset : offset;
    batch->owed += unpacked;
    dat->unpacked += unpacked;
    cpu->owed += batch->spool ? 0 : unpacked;
    cpu->chunks_left--;
    return read_on(batch, cpu, size) && zstd_feed(&batch->zstd, buffer_slice(&batch->packed));
}

static bool top_up(struct batch *batch, struct dat_cpu *cpu)
{
    const size_t share = dat_share_of(batch->dat, cpu), left = cpu->window.len - cpu->taken;
    batch->bytes += left;
    if (left > share / 2)
        return true;
    if (left > 0)
        memmove(cpu->window.at, cpu->window.at + cpu->taken, left);
    cpu->window.len = left;
    cpu->taken = 0;
    bool is_sound = count_chunks(batch, cpu);
    while (is_sound && cpu->chunks_left > 0 && cpu->window.len + cpu->owed <= share)
        is_sound = feed_chunk(batch, cpu);
    return is_sound;
}

static bool spool_rest(struct batch *batch, struct dat_cpu *cpu)
{
    struct dat *dat = batch->dat;
    const uint64_t start = batch->spool->size + batch->owed;
    bool is_sound = count_chunks(batch, cpu);
    while (is_sound && cpu->chunks_left > 0)
        is_sound = feed_chunk(batch, cpu);
    cpu->compressed = false;
    cpu->spooled = true;
    cpu->offset = cpu->next = start;
    dat->data_size -= cpu->size;
    dat->data_size += cpu->size = batch->spool->size + batch->owed - start;
    return is_sound;
}

static bool windows_will_do(const struct dat *dat)
{
    uint64_t chunks = 0;
    for (size_t i = 0; i < dat->cpus.len; i++)
        chunks += dat->cpus.at[i].compressed ? CHUNK_PAGES * dat->cpus.at[i].page_size : 0;
    return chunks <= DAT_WINDOWS && dat->batches <= FREE_STARTS + dat->unpacked / WORTH_A_START;
}

bool dat_unpack(struct dat *dat)
{
    struct spool spool = {.owner = dat->input, .way_round = DAT_UNPACKING};
    struct batch batch = {.dat = dat, .spool = windows_will_do(dat) ? NULL : &spool};
    batch.zstd = (struct zstd){.input = dat->input,
                               .way_round = DAT_UNPACKING,
                               .on_output = add_unpacked,
                               .context = &batch,
                               .has_many_frames = dat->data_size > WORTH_ASKING};
    bool is_sound = true;
    dat->batches++;
    for (size_t i = 0; is_sound && i < dat->cpus.len; i++)
        if (dat->cpus.at[i].compressed)
            is_sound = (batch.spool ? spool_rest : top_up)(&batch, &dat->cpus.at[i]);
    is_sound &= zstd_finish(&batch.zstd, batch.offset);
    dat->spooled = (struct input){.name = dat->input->name, .fd = spool.fd, .size = spool.size};
    free(batch.packed.at);
    return is_sound && (batch.owed == 0 || fail(&batch, batch.offset));
}
