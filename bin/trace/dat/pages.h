/* Each CPU's pages in a trace.dat. */
#ifndef DAT_PAGES_H
#define DAT_PAGES_H

#include "bin/trace/dat/dat.h"

/*
 * The CPU's next page, valid until its next, and that page's length. Where there are too many CPUs
 * to keep a page of each, this gives only its first piece. False at the CPU's end, or after an
 * error.
 */
bool dat_next_page(struct dat *dat, struct dat_cpu *cpu, struct slice *piece, size_t *len);
/* A longer piece of that page, which starts with what is left of the last. `beyond` more bytes
 * follow that. */
bool dat_next_piece(struct dat *dat, struct dat_cpu *cpu, struct slice *piece, size_t beyond);

#endif
