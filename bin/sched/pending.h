/*
 * Results that a gap may yet withdraw. A gap shows only at its end, so a delay is known to be true
 * only once every CPU has switched after it. Until then its record waits here, in order, as bytes
 * that only the program understands.
 */
#ifndef SCHED_PENDING_H
#define SCHED_PENDING_H

#include "bin/sched/gap.h"
#include "common/memory.h"

enum pending_mode {
    /* A record is released once it is certain, or when too many wait. */
    PENDING_STREAMS,
    /* The same, and within a second by the clock. The process must be ticking. */
    PENDING_LIVE,
    /*
     * For output that comes only at the end. Now and then, each run of records that no gap can tell
     * apart is released to the program, which sums them up. They are then recalled: the program
     * adds its sums back as a few new records. So memory stays flat, and yet a gap can withdraw
     * results however far back it reaches.
     */
    PENDING_TO_END,
};

struct pending_header {
    uint64_t moment;
    uint32_t words; /* of the record and this header */
    uint16_t tick;
    uint8_t risk;
    bool is_withdrawn;
};

struct pending_block {
    struct pending_block *older, *newer;
    uint64_t *first, *end, *limit; /* of its records, and of its words */
    uint64_t words[];
};

struct pending {
    /* The program sets these, and leaves the rest zero. */
    enum pending_mode mode;
    void *context;
    void (*release)(void *context, const void *record);
    /* Under PENDING_TO_END: the program moves its sums into new records with that stamp. */
    void (*recall)(void *context, struct stamp stamp);

    struct pending_block *oldest, *newest, *spares;
    size_t count, words; /* of the records, and of their blocks */
    uint64_t latest;     /* the moment of the last record; no later one may have a lower */
    uint16_t tick;       /* at the last sweep */
    uint64_t gone, released[RISKS]; /* a count, and by risk the moment of the last */
    /* How many times the records were recalled; and the moment and the words after the last. */
    uint64_t recalls, recall_moment;
    bool must_recall; /* at the next sweep, whether that is due or not */
    size_t recalled_words;
};

void pending_add_block(struct pending *pending, size_t words) COLD;

/* Returns room for a record of that size. */
static inline void *pending_add(struct pending *pending, struct stamp stamp, size_t size)
{
    const size_t words = (sizeof(struct pending_header) + size + 7) / 8;
    if (!pending->newest || (size_t)(pending->newest->limit - pending->newest->end) < words)
        pending_add_block(pending, words);
    struct pending_header *header = (void *)pending->newest->end;
    pending->newest->end += words;
    pending->count++;
    pending->latest = stamp.moment;
    *header = (struct pending_header){stamp.moment, (uint32_t)words, pending->tick,
                                      (uint8_t)stamp.risk, false};
    return header + 1;
}

/* False if the gap also reaches a record that has been released for good. */
bool pending_withdraw(struct pending *pending, const struct gap *gap);
/* Releases or recalls what is due at the moment `now`. The edges are as in census_merge. */
void pending_sweep(struct pending *pending, uint64_t now, const uint64_t *edges, size_t count);
/* Releases everything, as no gap can come any more, and frees the memory. */
void pending_finish(struct pending *pending);

#endif
