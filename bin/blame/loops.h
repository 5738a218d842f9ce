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

/* Set the first five, the timers' timeline and the cycles' first three, and leave the rest zero. */
struct loops {
    struct pass *pass;
    struct input *input;
    struct history *history; /* which the caller keeps up, if there is a waker */
    struct slice waker;      /* empty if timers begin the cycles */
    bool wants_cycles;       /* or else only timer wakes */
    struct timers timers;
    struct cycles cycles;
    uint64_t count, longest; /* of the cycles that were counted */
    struct suspect suspect;  /* that is the most overdue */
};

/* Reads the value of --waker. */
struct slice option_waker(const char *text);
/* Takes each event, after the history and before the timeline. Returns it if it is a timer wake. */
struct timer_wake loops_add(struct loops *loops, const struct event *event);

/* Notes a cycle of a task that the filters keep. */
static inline void loops_count(struct loops *loops, const struct cycle *cycle)
{
    loops->count++;
    if (cycle_response(cycle) > loops->longest)
        loops->longest = cycle_response(cycle);
}

/* For the pass's on_end. */
void loops_end(struct loops *loops);
/* Gives the messages about cycles, after the pass. False if there is no result to print. */
bool loops_conclude(struct loops *loops);
void loops_free(struct loops *loops);

#endif
