/* Who held each CPU, and when: its tasks, and the interrupts on top of them. */
#ifndef BLAME_HISTORY_H
#define BLAME_HISTORY_H

#include "bin/blame/holdings.h"

struct history_block;

/* What was known of a CPU at some moment. Later events do not change what this tells. */
struct history_view {
    /* Stretches are numbered from 0. These run from the last reset up to the one that is open. */
    uint64_t first, end;
    /* The first stretch of the task that is there. Only the switch that takes it off says for
     * certain who it was. */
    uint64_t turn;
    struct holder task;
};

struct cpu_history {
    ARRAY(struct history_block *) blocks;
    uint64_t kept; /* the first stretch in them */
    struct history_view now;
    bool has_switched, turn_in_doubt;
    struct holder soft, hard; /* NOBODY_KNOWN where there is none */
    bool is_needed;           /* at the next trim, from this time on: */
    uint64_t needed_since;
};

/* All zeros is an empty one. */
struct history {
    ARRAY(struct cpu_history) cpus;
    bool has_hard_exits, has_soft_exits;
    bool has_grown; /* since the last damage, which may come once for each of thousands of CPUs */
    struct map preempted_softirqs; /* of struct holder, by the tid that left with it open */
    struct map names;
    struct buffer name;
    struct holdings scratch;
};

/* A stay of a waiting task on one CPU. */
struct visit {
    uint64_t from, to;
    uint32_t cpu;
    struct history_view view;
};

void history_add(struct history *history, const struct event *event);
/* What ran on the CPU that logged this wake. */
struct holder history_waker(struct history *history, const struct event *wake);
struct visit history_visit(struct history *history, uint32_t cpu, uint64_t from, uint64_t to);
/* The same visit, with its holders as they are known by now. */
struct visit history_revisit(const struct history *history, struct visit visit);
/* Adds who held the CPU during the visit, which is unknown for what has been trimmed. The holdings
 * come to exactly that long. */
void history_add_holdings(struct history *history, const struct visit *visit,
                          struct holdings *holdings);

/* Has the next trim keep that CPU's history from this time on. */
void history_keep(struct history *history, uint32_t number, uint64_t since);
/*
 * Lets go of what ended before the time, but for what is to be kept; and of all but the last `most`
 * stretches of a CPU. Nothing else does, since only the caller knows how far back it will ask.
 */
void history_trim(struct history *history, uint64_t since, uint64_t most);
/* Holders are valid until then. */
void history_free(struct history *history);

#endif
