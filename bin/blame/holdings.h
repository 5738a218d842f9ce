/* Adding up time by holder and CPU, in order of appearance. */
#ifndef BLAME_HOLDINGS_H
#define BLAME_HOLDINGS_H

#include "bin/blame/holder.h"
#include "common/memory.h"

struct holding {
    uint64_t nsec;
    struct holder holder; /* as it was named last, with its most urgent priority */
    uint32_t cpu;
    uint32_t order; /* of appearance */
};

/* All zeros is an empty set. */
struct holdings {
    ARRAY(struct holding) list;
    struct map numbers; /* of the holdings in the list, from 1, by CPU and holder */
    uint32_t earlier;   /* how often earlier time was added */
};

static inline void holdings_clear(struct holdings *holdings)
{
    struct map *numbers = &holdings->numbers;
    holdings->list.len = holdings->earlier = 0;
    /* So that the time follows how many there were, not how many there once have been. */
    if (numbers->capacity > 16 * numbers->count + 64) {
        free(numbers->slots);
        *numbers = (struct map){0};
    } else if (numbers->count > 0) {
        memset(numbers->slots, 0, numbers->capacity * sizeof *numbers->slots);
        numbers->count = 0;
    }
}

static inline void holdings_free(struct holdings *holdings)
{
    free(holdings->list.at);
    free(holdings->numbers.slots);
}

/* Time of zero length is left out. */
void holdings_add(struct holdings *holdings, uint32_t cpu, const struct holder *holder,
                  uint64_t nsec);
/* The same, for time that is added from the latest back to the earliest. */
void holdings_add_earlier(struct holdings *holdings, uint32_t cpu, const struct holder *holder,
                          uint64_t nsec);
/* Puts them in order of appearance. After this, only clear them. */
void holdings_sort_by_order(struct holdings *holdings);
/* Keeps the `most` longest, the longest first, and equal ones as they appeared. After this, only
 * clear them. */
void holdings_sort(struct holdings *holdings, size_t most);

#endif
