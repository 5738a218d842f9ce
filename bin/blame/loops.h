/* Which wakes begin cycles, which cycles the end of the input ends, and which hang. */
#ifndef BLAME_LOOPS_H
#define BLAME_LOOPS_H

#include "bin/blame/history.h"
#include "bin/sched/cycles.h"
#include "bin/sched/timers.h"

#define WAKER_HELP \
    "  --waker TEXT      begin a cycle at each wake by a task or interrupt whose name has TEXT\n"

/* A task that may hang at the end of the input. */
struct suspect {
    struct identity id;
    uint64_t overdue;
    bool waits_for_timer;
};

/* What --cycles and --waker ask for. All zeros is neither. */
struct cadence {
    bool wants_cycles;  /* or else only timer wakes */
    struct slice waker; /* empty if timers begin the cycles */
};

struct loops {
    /* The program sets these, leaves the rest zero, and calls loops_start. */
    struct cadence cadence;
    struct pass *pass;
    struct input *input;
    struct history *history; /* that the program keeps up, or NULL */
    void *context;
    /* For each that the filters keep. The span is its response, as an interval. */
    void (*on_cycle)(void *context, const struct cycle *cycle, const struct interval *span);

    struct history own_history;
    struct timers timers;
    struct cycles cycles;
    struct suspect suspect; /* that is the most overdue */
};

/* Reads the value of --waker, or with NULL takes --cycles. */
void cadence_option(struct cadence *cadence, const char *waker);

static inline bool cadence_is_timed(const struct cadence *cadence)
{
    return cadence->wants_cycles && cadence->waker.len == 0;
}

void loops_start(struct loops *loops);
/* Takes each event, after the history and before the timeline. Returns it if it is a timer wake. */
struct timer_wake loops_add(struct loops *loops, const struct event *event);
/* For the pass's on_end. */
void loops_end(struct loops *loops);
/* Gives the messages about cycles, after the pass. False if there is no result to print. */
bool loops_conclude(struct loops *loops);
void loops_free(struct loops *loops);

#endif
