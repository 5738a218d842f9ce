/* Who held each CPU, and when: its tasks, and the interrupts on top of them. */
#ifndef BLAME_HISTORY_H
#define BLAME_HISTORY_H

#include "bin/blame/shares.h"

struct history_block;

struct cpu_history {
    /* Stretches are numbered from 0. Those from `first` to `count` are kept; the last is open. */
    ARRAY(struct history_block *) blocks;
    uint64_t first, count;
    uint64_t tenure; /* the first stretch since the last switch */
    bool has_switched, tenure_in_doubt;
    struct holder task, soft, hard; /* NOBODY_KNOWN where there is none */
    uint64_t needed_from;           /* the caller's to set, for history_trim */
};

/* All zeros is an empty one. */
struct history {
    ARRAY(struct cpu_history) cpus;
    bool has_hard_exits, has_soft_exits;
    struct map names;
    struct buffer name;
    struct shares scratch;
};

void history_take(struct history *history, const struct event *event);
/* What ran on the CPU that logged this wake. */
struct holder history_waker(struct history *history, const struct event *wake);
/* Adds who held that CPU between two times. The shares come to exactly that long. */
void history_share(struct history *history, uint32_t number, uint64_t from, uint64_t to,
                   struct shares *shares);
/* Lets go of what ended before the time, and before its CPU's needed_from. */
void history_trim(struct history *history, uint64_t time);
/* Begins another trace. */
void history_reset(struct history *history);

#endif
