/* Getting each CPU's pages out of a trace.dat, plain or compressed. */
#include "bin/trace/dat/dat.h"
#include "bin/trace/seekable.h"

#include <inttypes.h>
#include <unistd.h>

bool dat_fail(struct dat *dat, uint64_t offset, bool cut, const char *part)
{
    if (dat->input->state != INPUT_STOPPED)
        input_fail(dat->input, 0,
                   "byte %" PRIu64 ": this trace.dat is %s in %s; copy or record it again", offset,
                   cut ? "cut short" : "damaged", part);
    return false;
}

bool dat_read(struct dat *dat, const struct dat_cpu *cpu, uint64_t offset, size_t len,
              struct buffer *to)
{
    struct input *file = cpu->spooled ? &dat->spooled : dat->input;
    if (offset > file->size || len > file->size - offset) {
        dat_fail(dat, offset, true, "a CPU's data");
        return false;
    }
    to->len = input_read_at(file, offset, RESERVE(*to, len + SLACK), len);
    if (input_is_over(file))
        dat->input->state = file->state;
    return to->len == len || dat_fail(dat, offset + to->len, true, "a CPU's data");
}

void dat_free(struct dat *dat)
{
    for (size_t i = 0; i < dat->cpus.len; i++) {
        free(dat->cpus.at[i].page.at);
        free(dat->cpus.at[i].window.at);
    }
    free(dat->cpus.at);
    free(dat->drops.at);
    if (dat->spooled.size > 0)
        close(dat->spooled.fd);
}

/* trace-cmd puts ten pages in a chunk. Starting zstd takes as long as unpacking a megabyte. */
enum { CHUNK_PAGES = 10, WORTH_A_START = 1 << 20, FREE_STARTS = 16, WORTH_ASKING = 1 << 19 };
/* The most that all windows may come to, with chunks of any size. */
enum { WINDOWS_LIMIT = 1 << 28 };

struct unpacker {
    struct dat *dat;
    struct zstd zstd;
    struct spool *spool; /* which takes the output, if the windows do not */
    struct buffer packed;
    size_t filling;  /* the CPU whose bytes zstd is giving */
    uint64_t owed;   /* by zstd, in all */
    size_t bytes;    /* in all windows, or owed to them */
    uint64_t offset; /* of the first chunk */
};

static bool fail(struct unpacker *unpacker, uint64_t offset)
{
    return dat_fail(unpacker->dat, offset, false, "its compressed data");
}

static void add_unpacked(void *context, struct slice bytes)
{
    struct unpacker *unpacker = context;
    if (bytes.len > unpacker->owed) {
        fail(unpacker, unpacker->offset);
        return;
    }
    unpacker->owed -= bytes.len;
    if (unpacker->spool)
        spool_add(unpacker->spool, bytes);
    while (!unpacker->spool && bytes.len > 0) {
        struct dat_cpu *cpu = &unpacker->dat->cpus.at[unpacker->filling];
        const size_t len = bytes.len < cpu->owed ? bytes.len : cpu->owed;
        buffer_add(&cpu->window, (struct slice){bytes.at, len});
        cpu->owed -= len;
        bytes = slice_between(bytes.at + len, slice_end(bytes));
        unpacker->filling += bytes.len > 0;
    }
}

static bool read_on(struct unpacker *unpacker, struct dat_cpu *cpu, size_t len)
{
    cpu->next += len;
    return dat_read(unpacker->dat, cpu, cpu->next - len, len, &unpacker->packed);
}

static bool count_chunks(struct unpacker *unpacker, struct dat_cpu *cpu)
{
    if (cpu->next > cpu->offset)
        return true;
    const bool is_read = read_on(unpacker, cpu, 4);
    cpu->chunks_left = is_read ? load32(unpacker->packed.at, unpacker->dat->formats.order) : 0;
    return is_read;
}

static bool feed_chunk(struct unpacker *unpacker, struct dat_cpu *cpu)
{
    struct dat *dat = unpacker->dat;
    const uint64_t offset = cpu->next;
    if (!read_on(unpacker, cpu, 8))
        return false;
    const uint32_t size = load32(unpacker->packed.at, dat->formats.order),
                   unpacked = load32(unpacker->packed.at + 4, dat->formats.order);
    /* trace-cmd leaves the count of chunks out of the CPU's size. */
    if (size > DAT_PART_LIMIT || cpu->next + size > cpu->offset + cpu->size + 4 || unpacked == 0 ||
        unpacked > DAT_PART_LIMIT ||
        (!unpacker->spool && (unpacker->bytes += unpacked) > WINDOWS_LIMIT))
        return fail(unpacker, offset);
    unpacker->offset = unpacker->offset > 0 ? unpacker->offset : offset;
    unpacker->owed += unpacked;
    dat->unpacked += unpacked;
    cpu->owed += unpacker->spool ? 0 : unpacked;
    cpu->chunks_left--;
    return read_on(unpacker, cpu, size) &&
           zstd_feed(&unpacker->zstd, buffer_slice(&unpacker->packed));
}

static bool top_up(struct unpacker *unpacker, struct dat_cpu *cpu)
{
    const size_t window_size = dat_window_size(unpacker->dat, cpu),
                 left = cpu->window.len - cpu->taken;
    unpacker->bytes += left;
    if (left > window_size / 2)
        return true;
    if (left > 0)
        memmove(cpu->window.at, cpu->window.at + cpu->taken, left);
    cpu->window.len = left;
    cpu->taken = 0;
    bool is_sound = count_chunks(unpacker, cpu);
    while (is_sound && cpu->chunks_left > 0 && cpu->window.len + cpu->owed <= window_size)
        is_sound = feed_chunk(unpacker, cpu);
    return is_sound;
}

static bool spool_rest(struct unpacker *unpacker, struct dat_cpu *cpu)
{
    struct dat *dat = unpacker->dat;
    const uint64_t start = unpacker->spool->size + unpacker->owed;
    bool is_sound = count_chunks(unpacker, cpu);
    while (is_sound && cpu->chunks_left > 0)
        is_sound = feed_chunk(unpacker, cpu);
    cpu->compressed = false;
    cpu->spooled = true;
    cpu->offset = cpu->next = start;
    dat->data_size -= cpu->size;
    dat->data_size += cpu->size = unpacker->spool->size + unpacker->owed - start;
    return is_sound;
}

static bool windows_will_do(const struct dat *dat)
{
    uint64_t chunks = 0;
    for (size_t i = 0; i < dat->cpus.len; i++)
        chunks += dat->cpus.at[i].compressed ? CHUNK_PAGES * dat->cpus.at[i].page_size : 0;
    return chunks <= DAT_WINDOWS && dat->zstd_runs <= FREE_STARTS + dat->unpacked / WORTH_A_START;
}

/* Fills the windows of the compressed CPUs, or unpacks them all to a file. False after an error. */
static bool dat_unpack(struct dat *dat)
{
    struct spool spool = {.owner = dat->input, .way_round = DAT_UNPACKING};
    struct unpacker unpacker = {.dat = dat, .spool = windows_will_do(dat) ? NULL : &spool};
    unpacker.zstd = (struct zstd){.input = dat->input,
                                  .way_round = DAT_UNPACKING,
                                  .on_output = add_unpacked,
                                  .context = &unpacker,
                                  .has_many_frames = dat->data_size > WORTH_ASKING};
    bool is_sound = true;
    dat->zstd_runs++;
    for (size_t i = 0; is_sound && i < dat->cpus.len; i++)
        if (dat->cpus.at[i].compressed)
            is_sound = (unpacker.spool ? spool_rest : top_up)(&unpacker, &dat->cpus.at[i]);
    is_sound &= zstd_finish(&unpacker.zstd, unpacker.offset);
    dat->spooled = (struct input){.name = dat->input->name, .fd = spool.fd, .size = spool.size};
    free(unpacker.packed.at);
    return is_sound && (unpacker.owed == 0 || fail(&unpacker, unpacker.offset));
}

/* Each CPU's pages are read a window at a time. The windows share a fixed amount of memory. */

enum { PLAIN_WINDOW = 1 << 16, LEAST_PIECE = 256 };

static size_t smaller(uint64_t a, size_t b)
{
    return a < b ? (size_t)a : b;
}

static size_t piece_size(const struct dat *dat)
{
    return DAT_WINDOWS / dat->cpus.len > LEAST_PIECE ? DAT_WINDOWS / dat->cpus.len : LEAST_PIECE;
}

static bool fill_plain(struct dat *dat, struct dat_cpu *cpu, size_t *piece_of)
{
    const size_t window_size = smaller(dat_window_size(dat, cpu), PLAIN_WINDOW);
    const size_t pages =
        window_size > cpu->page_size ? window_size - window_size % cpu->page_size : cpu->page_size;
    const size_t len = smaller(cpu->offset + cpu->size - cpu->next, pages);
    const bool is_piece = pages == cpu->page_size && len > piece_size(dat);
    *piece_of = is_piece ? len : 0;
    cpu->taken = 0;
    cpu->piece_offset = cpu->next;
    cpu->next += len;
    return dat_read(dat, cpu, cpu->piece_offset, is_piece ? piece_size(dat) : len, &cpu->window);
}

bool dat_next_page(struct dat *dat, struct dat_cpu *cpu, struct slice *piece, size_t *len)
{
    size_t piece_of = 0;
    if (cpu->taken == cpu->window.len && cpu->compressed &&
        (cpu->next == cpu->offset || cpu->chunks_left > 0) && !dat_unpack(dat))
        return false;
    if (cpu->taken == cpu->window.len && !cpu->compressed && cpu->next < cpu->offset + cpu->size &&
        !fill_plain(dat, cpu, &piece_of))
        return false;
    if (cpu->taken == cpu->window.len)
        return false;
    *piece = (struct slice){cpu->window.at + cpu->taken,
                            smaller(cpu->window.len - cpu->taken, cpu->page_size)};
    *len = piece_of > 0 ? piece_of : piece->len;
    if (!cpu->compressed && !cpu->spooled)
        cpu->page_offset = cpu->piece_offset + cpu->taken;
    cpu->taken += piece->len;
    if (cpu->compressed) {
        buffer_set(&cpu->page, *piece);
        *piece = buffer_slice(&cpu->page);
    }
    return true;
}

bool dat_next_piece(struct dat *dat, struct dat_cpu *cpu, struct slice *piece, size_t beyond)
{
    const size_t more = smaller(
        beyond, piece->len > piece_size(dat) / 2 ? piece->len : piece_size(dat) - piece->len);
    cpu->piece_offset += (size_t)(piece->at - cpu->window.at);
    const bool is_read = dat_read(dat, cpu, cpu->piece_offset, piece->len + more, &cpu->window);
    cpu->taken = cpu->window.len;
    *piece = buffer_slice(&cpu->window);
    return is_read;
}
