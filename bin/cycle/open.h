/*
 * The cycle that each task has open. A source of cycles says when one begins and ends. This adds up
 * the task's intervals meanwhile, and hands on the cycles that are sound.
 */
#ifndef CYCLE_OPEN_H
#define CYCLE_OPEN_H

#include "bin/sched/pass.h"

/* From `woken` to its end, the task waited, ran and was blocked, with no time between those. */
struct cycle {
    uint64_t due, woken, first_run;
    uint64_t waited, ran, blocked;
    uint64_t basis; /* the time of the earliest event that a recording needs to show it */
    bool overran;   /* it was due before its timer was armed, so it needs the cycle before too */
    uint32_t cpu;   /* of its first run */
    struct identity id; /* at the wake */
};

static inline uint64_t cycle_response(const struct cycle *cycle)
{
    return cycle->woken - cycle->due + cycle->waited + cycle->ran + cycle->blocked;
}

/* It is given each cycle that the filters keep. The span is its response, as an interval. */
typedef void cycle_taker(void *context, const struct cycle *cycle, const struct interval *span);

/* A task that may hang at the end of the input. */
struct suspect {
    struct identity id;
    uint64_t overdue;
    bool waits_for_timer;
};

struct open_cycle;

struct open_cycles {
    struct pass *pass;
    cycle_taker *take;
    void *context;
    ARRAY(struct open_cycle) of_slot;
    /* The moments of the last gap that touched each risk, and of the last loss or seam. */
    uint64_t gap_at[RISKS], damage_at;
    /* The responses of the tasks that the filters keep; and at the end, those that stand. */
    struct census census;
    size_t merged_len;
    struct delay_figures standing;
    struct suspect suspect; /* that is the most overdue */
};

struct stage open_cycles_stage(struct open_cycles *cycles, struct pass *pass, cycle_taker *take,
                               void *context);

/*
 * Ends the task's cycle and begins its next, at an event on which the timeline has yet to act.
 * `start` has the new one's due time, its basis, and whether it overran.
 */
void open_cycles_turn(struct open_cycles *cycles, const struct task *task, struct cycle start,
                      const struct event *event);
void open_cycles_suspect(struct open_cycles *cycles, struct suspect suspect);
/* At the end of the input: ends the cycles of the tasks that wait for their next. */
void open_cycles_end(struct open_cycles *cycles,
                     bool (*waits_for_next)(void *context, const struct task *task), void *context);
/* Gives the messages about the cycles, or their lack; `remedy` is for that. */
void open_cycles_report(struct open_cycles *cycles, const char *remedy);

#endif
