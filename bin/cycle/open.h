/*
 * The cycle that each task has open. A source of cycles says when one begins and ends. This adds up
 * the task's intervals meanwhile, hands on the cycles that are sound, and judges the last one.
 */
#ifndef CYCLE_OPEN_H
#define CYCLE_OPEN_H

#include "bin/cycle/timers.h"

/* From `woken` to its end, the task waited, ran and was blocked, with no time between those. */
struct cycle {
    uint64_t due, woken, first_run;
    uint64_t waited, ran, blocked;
    uint32_t cpu;       /* of its first run */
    struct identity id; /* at the wake */
    /* If a timer began it: when that was armed, began to be late and woke the task, and where. */
    bool is_timed;
    uint64_t armed_at, late_from, fired_at;
    uint32_t timer_cpu;
    uint64_t timer_note;
    /* A recording shows the cycle if it has the events from `basis` to `ended_at`. */
    uint64_t basis, ended_at;
    /* An unfinished cycle is judged by earlier ones, so it needs the events from this time too. */
    uint64_t earlier_basis;
    bool overran; /* it was due before its timer was armed, so it needs the cycle before too */
};

static inline uint64_t cycle_response(const struct cycle *cycle)
{
    return cycle->woken - cycle->due + cycle->waited + cycle->ran + cycle->blocked;
}

/* Fills in what the timer says of a cycle that it began at that event. */
void cycle_set_timer(struct cycle *cycle, const struct timer_wake *wake, const struct event *event);
/* Settles when a timed cycle was due. `before` is its task's cycle before, or NULL. */
void cycle_settle_due(struct cycle *cycle, const struct cycle *before);

/* It is given each cycle that the filters keep. The span is its response, as an interval. */
typedef void cycle_taker(void *context, const struct cycle *cycle, const struct interval *span);

/* A cycle that has not been handed on yet. */
struct draft_cycle {
    struct cycle cycle;
    uint64_t reached;    /* the time up to which intervals account for it */
    uint64_t resumed_at; /* its last wake, which an interval may reach across */
    uint64_t moment;     /* of the last event before it */
    struct stamp stamp;  /* of its end */
    bool has_run;
    bool is_broken; /* some stretch of it is in no interval, or a gap has withdrawn it */
};

/* What a task's cycles have come to so far, leaving out those that were withdrawn. */
struct cycle_records {
    bool has_any;
    uint64_t response, latency;
};

struct open_task;
struct record_change;

struct open_cycles {
    struct pass *pass;
    cycle_taker *take;
    void *context;
    ARRAY(struct open_task) of_slot;
    /* The moments of the last gap that touched each risk, and of the last loss or seam. */
    uint64_t gap_at[RISKS], damage_at;
    ARRAY(struct record_change) changes; /* so that a gap can take records back */
    bool were_found;                     /* some task that the filters keep has had a cycle */
    /* The unfinished cycles that are warned of, and the longest of them. */
    uint64_t hang_count;
    struct cycle hang;
    bool hang_has_row, hang_ended;
};

struct stage open_cycles_stage(struct open_cycles *cycles, struct pass *pass, cycle_taker *take,
                               void *context);

/* Begins the task's cycle at the event at hand, and returns it for the source to fill in. */
struct cycle *open_cycle_begin(struct open_cycles *cycles, const struct task *task,
                               const struct event *event);
/* The task's open cycle, or NULL. */
const struct draft_cycle *open_cycle_of(const struct open_cycles *cycles, const struct task *task);
/* Whether events were lost since the task's open cycle began. */
bool open_cycle_has_gap(const struct open_cycles *cycles, const struct task *task);
/*
 * Ends the task's open cycle, and is false if it has none. The event is the one at hand. If it
 * finds the task asleep, or if it is NULL, the cycle ends where the task's open interval began.
 */
bool open_cycle_end(struct open_cycles *cycles, const struct task *task, const struct event *event,
                    struct draft_cycle *ended);
/* Makes the sleep between the two part of the first, and adds the second to that. */
void draft_cycle_join(struct draft_cycle *first, const struct draft_cycle *second);
void open_cycles_hand_on(struct open_cycles *cycles, const struct task *task,
                         const struct draft_cycle *draft);

/* How an unfinished cycle is judged. */
struct last_cycle {
    bool task_has_ended; /* or else the input has */
    bool is_marked;      /* the task has said that work had begun */
    uint64_t period;     /* it is no hang unless it has lasted longer than this */
};

/* Takes a cycle that was ended with no event, and hands it on if it is a hang or the latest yet. */
void open_cycles_hand_on_last(struct open_cycles *cycles, const struct task *task,
                              struct draft_cycle *draft, struct last_cycle last);
/* Whether --name, --proc or --tid is given, and the filters keep the task. */
bool open_cycles_name(const struct open_cycles *cycles, const struct identity *id);
/* Warns of hangs, and of a lack of cycles, for which `remedy` says what to do. */
void open_cycles_report(struct open_cycles *cycles, const char *remedy);

#endif
