/*
 * A long array whose items are numbered from 0 as they are added. They lie in blocks of equally
 * many, so that they never move, and so that the oldest can go while the others keep their numbers.
 */
#ifndef BLAME_BLOCKS_H
#define BLAME_BLOCKS_H

#include "common/memory.h"

/* All zeros is an empty one. The blocks are the caller's own structs. */
struct blocks {
    ARRAY(void *) list;
    uint64_t first; /* the number of the oldest item that is kept */
};

static inline void *blocks_holding(const struct blocks *blocks, uint64_t number, size_t per_block)
{
    return blocks->list.at[(number - blocks->first) / per_block];
}

/* Takes out the oldest block, for the caller to free or to use again. */
static inline void *blocks_take_oldest(struct blocks *blocks, size_t per_block)
{
    void *oldest = *blocks->list.at;
    memmove(blocks->list.at, blocks->list.at + 1, --blocks->list.len * sizeof *blocks->list.at);
    blocks->first += per_block;
    return oldest;
}

#endif
