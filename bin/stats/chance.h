/* Whether one run has a greater share of some values than chance would give it. */
#ifndef STATS_CHANCE_H
#define STATS_CHANCE_H

#include <stdbool.h>
#include <stdint.h>

struct proportion {
    uint64_t some, all;
};

enum chance { ONE_IN_8, ONE_IN_50, THREE_IN_1000 };

/* Whether Fisher's exact test, one-sided, gives that chance or less. */
bool rose_beyond_chance(struct proportion from, struct proportion to, enum chance chance);

#endif
