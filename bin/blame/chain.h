/* A sleep or a cycle, split into parts by cause, by holder, and by the tasks that it waited for. */
#ifndef BLAME_CHAIN_H
#define BLAME_CHAIN_H

#include "bin/blame/holder.h"

enum { LONGEST_VIA = 16 };

enum cause {
    /* The holder of these held a CPU. */
    CAUSE_RAN,
    CAUSE_WAITED,
    CAUSE_INVERSION,
    CAUSE_THROTTLED,
    CAUSE_LATE,

    CAUSE_SLEPT,
    CAUSE_OVERRUN,
    CAUSE_SLACK,
    CAUSE_UNKNOWN,
};

struct part {
    uint64_t nsec;
    enum cause cause;
    uint32_t cpu; /* NO_CPU unless the holder held one */
    struct holder holder;
    /* In chain_vias: the task that woke it, the one that woke that, and so on. */
    uint32_t first_via, via_count;
};

/* What is explained. */
struct head {
    struct interval interval;
    struct holder task;
    bool is_cycle;
};

struct chain {
    struct head head;
    size_t count, via_count;
    struct part parts[]; /* the longest first, and then the vias of all */
};

static inline const struct holder *chain_vias(const struct chain *chain)
{
    return (const struct holder *)(chain->parts + chain->count);
}

static inline size_t chain_size(const struct chain *chain)
{
    return sizeof *chain + chain->count * sizeof(struct part) +
           chain->via_count * sizeof(struct holder);
}

#endif
