/*
 * The cycles of each task: from when a period was due until the task went to wait for the next.
 * Programs need only this header. What begins a cycle is up to a source, which is a stage with a
 * file of its own, and which the options choose.
 */
#ifndef CYCLE_CYCLES_H
#define CYCLE_CYCLES_H

#include "bin/blame/history.h"
#include "bin/cycle/open.h"
#include "bin/cycle/timers.h"

#define SOURCE_HELP \
    "  --waker TEXT      begin a cycle at each wake by a task or interrupt whose name has TEXT\n" \
    "  --mark NAME       take the slices of that name, which the program marks, as its cycles\n"

enum cycle_source { NO_CYCLES, BY_TIMER, BY_WAKER, BY_MARK };

/* All zeros is what no option has changed. */
struct cycle_options {
    enum cycle_source source;
    bool asks_for_timers;
    struct slice waker, mark; /* empty unless they are given */
};

struct cycles {
    /* The program sets these, and leaves the rest zero. */
    struct cycle_options options;
    cycle_taker *take;
    void *context;
    /* Earlier stages of the program's. For one that is NULL and needed, another is added. */
    struct history *history;
    struct timers *timers;

    struct open_cycles open;
    /* The source's: its state, what cycles_unfinished asks, and what ends a task's last cycle. */
    void *source;
    const struct cycle *(*find_unfinished)(void *source, const struct task *task);
    void (*end_last)(void *source, const struct task *task, bool task_has_ended);
    struct history own_history;
    struct timers own_timers;
};

/* False unless the option is --cycles, or one of SOURCE_HELP. */
bool cycles_option(struct cycle_options *options, const char *option);
/* Adds the stages that the options call for, if they call for any. */
void cycles_join(struct cycles *cycles, struct pass *pass);

/* After the pass: whether a task that the filters keep had a cycle. */
static inline bool cycles_were_found(const struct cycles *cycles)
{
    return cycles->open.were_found;
}

/* The start of the cycle in which the task is still at work, or NULL. Its sums are not made yet. */
static inline const struct cycle *cycles_unfinished(const struct cycles *cycles,
                                                    const struct task *task)
{
    return open_cycle_of(&cycles->open, task) ? cycles->find_unfinished(cycles->source, task)
                                              : NULL;
}

/* The sources, for cycles_join. */
struct stage by_timer_stage(struct cycles *cycles);
struct stage by_waker_stage(struct cycles *cycles);
struct stage by_mark_stage(struct cycles *cycles);

/*
 * If --waker names the waker, and the wake ends a sleep: the task that it wakes, and the time from
 * which a recording must have the events to show that. Else NULL.
 */
const struct task *woken_by_waker(struct cycles *cycles, const struct event *wake, uint64_t *basis);

#endif
