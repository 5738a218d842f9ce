/* Adding up time by holder and CPU, in order of appearance. */
#ifndef BLAME_SHARES_H
#define BLAME_SHARES_H

#include "bin/blame/holder.h"
#include "common/memory.h"

struct share {
    uint64_t nsec;
    struct holder holder; /* as it was named last, with its most urgent priority */
    uint32_t cpu;
    uint32_t order; /* of appearance */
};

/* All zeros is an empty set. */
struct shares {
    ARRAY(struct share) list;
    struct map numbers; /* of the shares in the list, from 1, by CPU and holder */
    uint32_t earlier;   /* how often earlier time was added */
};

static inline void shares_clear(struct shares *shares)
{
    struct map *numbers = &shares->numbers;
    shares->list.len = shares->earlier = 0;
    /* So that the time follows how many there were, not how many there once have been. */
    if (numbers->capacity > 16 * numbers->count + 64) {
        free(numbers->slots);
        *numbers = (struct map){0};
    } else if (numbers->count > 0) {
        memset(numbers->slots, 0, numbers->capacity * sizeof *numbers->slots);
        numbers->count = 0;
    }
}

static inline void shares_free(struct shares *shares)
{
    free(shares->list.at);
    free(shares->numbers.slots);
}

/* Time of zero length is left out. */
void shares_add(struct shares *shares, uint32_t cpu, const struct holder *holder, uint64_t nsec);
/* The same, for time that is added from the latest back to the earliest. */
void shares_add_earlier(struct shares *shares, uint32_t cpu, const struct holder *holder,
                        uint64_t nsec);
/* Puts them in order of appearance. After this, only clear them. */
void shares_sort_by_order(struct shares *shares);
/* Keeps the `most` longest, the longest first, and equal ones as they appeared. After this, only
 * clear them. */
void shares_sort(struct shares *shares, size_t most);

#endif
