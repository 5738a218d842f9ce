/* Cycles that begin when a chosen task or interrupt ends a sleep. */
#include "bin/cycle/cycles.h"

static void on_wake(void *context, const struct event *wake)
{
    struct cycles *cycles = context;
    const struct timeline *timeline = &cycles->open.pass->timeline;
    const struct task *task = timeline_task(timeline, wake->wake.task.tid);
    char label[LABEL_ROOM];
    if (!task || wake->kind == EVENT_WAKEUP_NEW ||
        !task_is_asleep_for(task, wake->kind == EVENT_WAKING))
        return;
    const struct holder waker = history_waker(cycles->history, wake);
    if (!slice_find(holder_label(&waker, label), cycles->options.text))
        return;
    /* To show the cycle, a recording needs the start of the sleep, and the waker's arrival. */
    const uint64_t arrival = timeline_switch_time(timeline, wake->cpu);
    open_cycles_turn(
        &cycles->open, task,
        (struct cycle){.due = wake->time, .basis = arrival < task->since ? arrival : task->since},
        wake);
}

static bool is_asleep(void *context, const struct task *task)
{
    (void)context;
    return task_is_asleep_for(task, false);
}

static void on_end(void *context)
{
    open_cycles_end(&((struct cycles *)context)->open, is_asleep, NULL);
}

static void on_report(void *context)
{
    open_cycles_report(&((struct cycles *)context)->open,
                       "sched-blame --tsv shows the wakers that --waker can name");
}

struct stage by_waker_stage(struct cycles *cycles)
{
    return (struct stage){cycles, CLASS_WAKE, on_wake, .on_end = on_end, .on_report = on_report};
}
