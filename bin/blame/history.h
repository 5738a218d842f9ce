/*
 * Who held each CPU, and when: its tasks, and the interrupts on top of them. A CPU's time is cut
 * into stretches, each of which has one holder.
 */
#ifndef BLAME_HISTORY_H
#define BLAME_HISTORY_H

#include "bin/blame/blocks.h"
#include "bin/blame/holder.h"
#include "bin/sched/stage.h"

/* What was known of a CPU at some moment. Later events do not change what this tells. */
struct history_view {
    /* The numbers of the stretches since the CPU's last damage. The last is still open. */
    uint64_t first, end;
    /*
     * The task that is on the CPU, and the stretch at which its turn began. Its stretches get their
     * final holder only from the switch that takes it off.
     */
    uint64_t turn;
    struct holder task;
};

struct cpu_history {
    struct blocks stretches;
    struct history_view now;
    bool has_switched, turn_in_doubt;
    struct holder soft, hard; /* NOBODY_KNOWN where there is none */
    /* Whether the next trim must keep some of it, and from which time on. */
    bool is_needed;
    uint64_t needed_since;
};

/* A history that keeps the past grows until some other stage trims it. */
enum history_use { KEEP_PAST, KEEP_PRESENT };

struct history {
    ARRAY(struct cpu_history) cpus;
    enum history_use use;
    uint64_t events;
    /* By kind: whether there has been such an event, and for an entry its exit. */
    bool has_seen[EVENT_KINDS], has_exit[EVENT_KINDS];
    bool has_grown; /* since the last damage; if not, the next need not visit every CPU */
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

/* The names of its holders are valid until the stage is freed. */
struct stage history_stage(struct history *history, enum history_use use);
/* What ran on the CPU that logged this wake. */
struct holder history_waker(struct history *history, const struct event *wake);
struct visit history_visit(struct history *history, uint32_t cpu, uint64_t from, uint64_t to);
/* The same visit, with its holders as they are known by now. */
struct visit history_revisit(const struct history *history, struct visit visit);
/*
 * Adds who held the CPU during the visit. The holdings add up to exactly its length, and the holder
 * of a part that has been trimmed is unknown.
 */
void history_add_holdings(struct history *history, const struct visit *visit,
                          struct holdings *holdings);

/* Has the next trim keep that CPU's history from this time on. */
void history_keep(struct history *history, uint32_t number, uint64_t since);
/*
 * Frees the stretches that ended before `since`, unless history_keep has asked for them. Of each
 * CPU, at most the last `most` are kept in any case.
 */
void history_trim(struct history *history, uint64_t since, uint64_t most);

#endif
