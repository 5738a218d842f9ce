/* Who held each CPU, and when: its tasks, and the interrupts on top of them. */
#ifndef BLAME_HISTORY_H
#define BLAME_HISTORY_H

#include "bin/blame/shares.h"

struct history_block;

struct cpu_history {
    /* Stretches are numbered from 0. Those from `first` to `count` are kept; the last is open. */
    ARRAY(struct history_block *) blocks;
    uint64_t first, count;
    uint64_t turn; /* the first stretch since the last switch */
    bool has_switched, turn_in_doubt;
    struct holder task, soft, hard; /* NOBODY_KNOWN where there is none */
    bool is_needed;                 /* at the next trim, from this time on: */
    uint64_t needed_since;
};

/* All zeros is an empty one. */
struct history {
    ARRAY(struct cpu_history) cpus;
    bool has_hard_exits, has_soft_exits;
    struct map names;
    struct buffer name;
    struct shares scratch;
};

void history_add(struct history *history, const struct event *event);
/* What ran on the CPU that logged this wake. */
struct holder history_waker(struct history *history, const struct event *wake);
/* Adds who held that CPU between two times. The shares come to exactly that long. */
void history_share(struct history *history, uint32_t number, uint64_t from, uint64_t to,
                   struct shares *shares);
/* Has the next trim keep that CPU's history from this time on. */
void history_keep(struct history *history, uint32_t number, uint64_t since);
/* Lets go of what ended before the time, but for what is to be kept. Only the caller knows how far
 * back it will ask. */
void history_trim(struct history *history, uint64_t since);
/* Holders are valid until then. */
void history_free(struct history *history);

#endif
