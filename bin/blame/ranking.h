/* Keeping the longest few of many things; of equal ones, those that came first. */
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
    uint64_t added;
    uint64_t bar; /* nothing that is no longer than this can enter */
};

void ranking_add(struct ranking *ranking, uint64_t duration, void *item);
/* Sorts the list, and cuts it to the most. */
void ranking_settle(struct ranking *ranking);
/* Empties `later` into the ranking. */
void ranking_absorb(struct ranking *ranking, struct ranking *later);
void ranking_clear(struct ranking *ranking);

#endif
