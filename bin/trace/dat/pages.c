/* Each CPU's pages in a trace.dat, read a window at a time. The windows share a fixed amount of
 * memory. */
#include "bin/trace/dat/pages.h"

#include "bin/trace/dat/unpack.h"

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
