/*
 * Holding results back. A marker of loss stands at the end of its gap, so a delay is known to be
 * true only once every CPU has switched after it. Until then it waits here, in order, with whatever
 * the analysis attaches to it. Results are counted from 0, and that count is their position.
 */
#ifndef SCHED_HOLD_H
#define SCHED_HOLD_H

#include "bin/sched/interval.h"
#include "common/interrupt.h"

/* The most that wait for a CPU that is silent, or has not appeared yet. */
enum { HOLD_RESULTS = 200000, HOLD_BYTES = 1 << 25 };

struct held {
    uint64_t duration;
    uint32_t words; /* of the attachment */
    uint16_t tick;  /* when it came, on a live input */
    uint8_t state;
    bool withdrawn;
    uint64_t attachment[];
};

struct hold_block {
    struct hold_block *next;
    uint64_t end; /* the position after its last result, once it is full */
    size_t taken, used, words;
    uint64_t data[];
};

/* Set is_live if no result may wait a second by the clock, and leave the rest zero. */
struct hold {
    bool is_live;
    uint64_t first, next; /* the positions of the oldest, and of the one to come */
    size_t bytes;
    struct hold_block *oldest, *newest, *spare;
};

void hold_add_block(struct hold *hold, size_t words);
void hold_drop_blocks(struct hold *hold);

static inline size_t held_words(const struct held *held)
{
    return sizeof *held / 8 + held->words;
}

/* There must be one. */
static inline const struct held *hold_oldest(struct hold *hold)
{
    if (hold->oldest->taken == hold->oldest->used)
        hold_drop_blocks(hold);
    return (const struct held *)(hold->oldest->data + hold->oldest->taken);
}

/* Returns room for an attachment of that size. */
static inline void *hold_add(struct hold *hold, enum state state, uint64_t duration, size_t size)
{
    const size_t attached = (size + 7) / 8, words = sizeof(struct held) / 8 + attached;
    if (!hold->newest || hold->newest->words - hold->newest->used < words)
        hold_add_block(hold, words);
    struct held *held = (struct held *)(hold->newest->data + hold->newest->used);
    *held = (struct held){duration, (uint32_t)attached,
                          hold->is_live ? (uint16_t)interrupt_ticks() : 0, (uint8_t)state, false};
    hold->newest->used += words;
    hold->bytes += 8 * words;
    hold->next++;
    return held->attachment;
}

/* Takes the oldest out. It is valid until the next call here. */
static inline const struct held *hold_take(struct hold *hold)
{
    const struct held *held = hold_oldest(hold);
    hold->oldest->taken += held_words(held);
    hold->bytes -= 8 * held_words(held);
    hold->first++;
    return held;
}

/* Whether the oldest must go, certain or not. */
bool hold_is_overdue(struct hold *hold);
/* Withdraws the delays and sleeps from one position up to another. Returns the longest delay. */
uint64_t hold_withdraw(struct hold *hold, uint64_t from, uint64_t to);
void hold_free(struct hold *hold);

#endif
