/* Keeping the longest few of many things; of equal ones, those of the lowest order. */
#ifndef BLAME_RANKING_H
#define BLAME_RANKING_H

#include "common/memory.h"

struct ranked {
    uint64_t duration, order;
    void *item; /* the ranking frees it */
};

/* Set `most`, and leave the rest zero. */
struct ranking {
    uint64_t most;
    ARRAY(struct ranked) list;
    struct ranked bar; /* nothing can enter that does not come before this */
};

static inline bool ranking_admits(const struct ranking *ranking, uint64_t duration, uint64_t order)
{
    return duration > ranking->bar.duration ||
           (duration == ranking->bar.duration && order < ranking->bar.order);
}

void ranking_add(struct ranking *ranking, struct ranked ranked);
/* Sorts the list, and cuts it to the most. */
void ranking_settle(struct ranking *ranking);
void ranking_clear(struct ranking *ranking);
void ranking_free(struct ranking *ranking);

#endif
