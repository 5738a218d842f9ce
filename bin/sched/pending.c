/* A queue of records of any size, in blocks. */
#include "bin/sched/pending.h"

#include "common/interrupt.h"

enum {
    BLOCK_WORDS = 1 << 10,
    /* The most that wait for a CPU that has stopped switching, or has yet to appear. */
    MOST_RECORDS = 200000,
    MOST_WORDS = 1 << 22,
    /* A recall waits for this many new words or moments, so that it costs each record little. */
    RECALL_AFTER = 1 << 14,
};

struct position {
    struct pending_block *block; /* NULL at the end */
    uint64_t *word;
};

static struct position start_of(struct pending_block *block)
{
    return (struct position){block, block ? block->first : NULL};
}

static inline struct pending_header *header_at(struct position position)
{
    return (void *)position.word;
}

static inline void advance(struct position *position)
{
    if ((position->word += header_at(*position)->words) == position->block->end)
        *position = start_of(position->block->newer);
}

void pending_add_block(struct pending *pending, size_t words)
{
    const size_t capacity = words > BLOCK_WORDS ? words : BLOCK_WORDS;
    struct pending_block *block = capacity == BLOCK_WORDS ? pending->spares : NULL;
    if (block)
        pending->spares = block->newer;
    else
        block = allocate(1, sizeof *block + 8 * capacity);
    *block = (struct pending_block){pending->newest, NULL, block->words, block->words,
                                    block->words + capacity};
    pending->words += capacity;
    *(pending->newest ? &pending->newest->newer : &pending->oldest) = block;
    pending->newest = block;
}

/* Returns the next newer one. */
static struct pending_block *drop_block(struct pending *pending, struct pending_block *block)
{
    struct pending_block *newer = block->newer;
    pending->words -= (size_t)(block->limit - block->words);
    if (block->limit - block->words == BLOCK_WORDS) {
        block->newer = pending->spares;
        pending->spares = block;
    } else {
        free(block);
    }
    return newer;
}

static inline void release_oldest(struct pending *pending)
{
    const struct pending_header *header = header_at(start_of(pending->oldest));
    if (!header->is_withdrawn) {
        pending->released[header->risk] = header->moment;
        pending->release(pending->context, header + 1);
    }
    pending->count--;
    pending->gone++;
    if ((pending->oldest->first += header->words) < pending->oldest->end)
        return;
    pending->oldest = drop_block(pending, pending->oldest);
    *(pending->oldest ? &pending->oldest->older : &pending->newest) = NULL;
}

bool pending_withdraw(struct pending *pending, const struct gap *gap)
{
    struct pending_block *block = pending->newest;
    while (block && block->older && header_at(start_of(block))->moment >= gap->first)
        block = block->older;
    for (struct position at = start_of(block); at.block && header_at(at)->moment <= gap->last;
         advance(&at)) {
        struct pending_header *header = header_at(at);
        header->is_withdrawn |= gap_withdraws(gap, (struct stamp){header->moment, header->risk});
    }
    bool is_whole = true;
    for (enum risk risk = 0; risk < RISKS; risk++)
        is_whole &= pending->released[risk] < gap->first || !gap_withdraws_risk(gap, risk);
    return is_whole;
}

static void release_due(struct pending *pending, uint64_t now, const uint64_t *edges, size_t count)
{
    /* At the start a CPU may yet appear for the first time. */
    uint64_t certain = pending->gone + pending->count < MOST_RECORDS ? 0 : now;
    if (count > 0 && *edges < certain)
        certain = *edges;
    while (pending->oldest) {
        const struct pending_header *oldest = header_at(start_of(pending->oldest));
        if (oldest->moment > certain && pending->count <= MOST_RECORDS &&
            pending->words <= MOST_WORDS &&
            (pending->mode != PENDING_LIVE ||
             (uint16_t)(pending->tick - oldest->tick) < TICKS_A_SECOND - 1))
            break;
        release_oldest(pending);
    }
}

/* Releases and recalls the records up to that moment, one risk at a time. Returns their end. */
static struct position recall_until(struct pending *pending, struct position start, uint64_t last)
{
    struct position at = start;
    for (unsigned risks = 1U << (RISKS - 1), risk = RISKS; risk-- > 0;) {
        if (!(risks >> risk & 1))
            continue;
        for (at = start; at.block && header_at(at)->moment <= last; advance(&at)) {
            const struct pending_header *header = header_at(at);
            if (header->risk != risk)
                risks |= 1U << header->risk;
            else if (!header->is_withdrawn)
                pending->release(pending->context, header + 1);
        }
        pending->recall(pending->context, (struct stamp){last, risk});
    }
    return at;
}

static void recall_all(struct pending *pending, uint64_t now, const uint64_t *edges, size_t count)
{
    struct pending_block *old = pending->oldest;
    struct position at = start_of(old);
    pending->oldest = pending->newest = NULL;
    pending->count = 0;
    for (size_t i = 0; i <= count && at.block; i++)
        at = recall_until(pending, at, i < count ? edges[i] : now);
    while (old)
        old = drop_block(pending, old);
    pending->must_recall = false;
    pending->recalls++;
    pending->recall_moment = now;
    pending->recalled_words = pending->words;
}

void pending_sweep(struct pending *pending, uint64_t now, const uint64_t *edges, size_t count)
{
    const size_t enough = RECALL_AFTER + 3 * pending->recalled_words;
    pending->tick = (uint16_t)interrupt_ticks();
    if (pending->mode != PENDING_TO_END)
        release_due(pending, now, edges, count);
    else if (pending->must_recall || pending->words > enough ||
             now - pending->recall_moment > enough)
        recall_all(pending, now, edges, count);
}

void pending_finish(struct pending *pending)
{
    while (pending->oldest)
        release_oldest(pending);
    for (struct pending_block *spare; (spare = pending->spares) != NULL; free(spare))
        pending->spares = spare->newer;
}
