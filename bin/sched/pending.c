/* A queue of results of any size, in blocks. */
#include "bin/sched/pending.h"

#include "common/memory.h"

enum { BLOCK_WORDS = 1 << 12 };

void hold_add_block(struct hold *hold, size_t words)
{
    struct hold_block *block = hold->spare;
    if (block && block->words >= words) {
        hold->spare = NULL;
        *block = (struct hold_block){.words = block->words};
    } else {
        words = words > BLOCK_WORDS ? words : BLOCK_WORDS;
        block = allocate(1, sizeof *block + 8 * words);
        block->words = words;
    }
    if (hold->newest)
        hold->newest->end = hold->next;
    *(hold->newest ? &hold->newest->next : &hold->oldest) = block;
    hold->newest = block;
}

void hold_drop_blocks(struct hold *hold)
{
    while (hold->oldest->taken == hold->oldest->used) {
        free(hold->spare);
        hold->spare = hold->oldest;
        hold->oldest = hold->oldest->next;
    }
}

bool hold_is_overdue(struct hold *hold)
{
    if (hold->next - hold->first > HOLD_RESULTS || hold->bytes > HOLD_BYTES)
        return true;
    return hold->is_live &&
           (uint16_t)(interrupt_ticks() - hold_oldest(hold)->tick) >= TICKS_A_SECOND - 1;
}

uint64_t hold_withdraw(struct hold *hold, uint64_t from, uint64_t to)
{
    uint64_t position = hold->first, longest = 0;
    for (struct hold_block *block = hold->oldest; block && position < to; block = block->next) {
        if (block->next && block->end <= from) {
            position = block->end;
            continue;
        }
        for (size_t place = block->taken; place < block->used && position < to; position++) {
            struct held *held = (struct held *)(block->data + place);
            place += held_words(held);
            held->withdrawn |= position >= from && (is_delay(held->state) || is_sleep(held->state));
            if (position >= from && is_delay(held->state) && held->duration > longest)
                longest = held->duration;
        }
    }
    return longest;
}

void hold_free(struct hold *hold)
{
    for (struct hold_block *block = hold->oldest, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    free(hold->spare);
}
