/* Cycles that begin when a chosen task or interrupt ends a sleep. */
#include "bin/cycle/cycles.h"

struct by_waker {
    struct cycles *cycles;
    /* By slot, from the start of the last cycle to that of the open one. */
    ARRAY(uint64_t) spacings;
};

const struct task *woken_by_waker(struct cycles *cycles, const struct event *wake, uint64_t *basis)
{
    const struct timeline *timeline = &cycles->open.pass->timeline;
    const struct task *task = timeline_task(timeline, wake->wake.task.tid);
    char label[LABEL_ROOM];
    if (!task || wake->kind == EVENT_WAKEUP_NEW ||
        !task_is_asleep_for(task, wake->kind == EVENT_WAKING))
        return NULL;
    const struct holder waker = history_waker(cycles->history, wake);
    if (!slice_find(holder_label(&waker, label), cycles->options.waker))
        return NULL;
    /* That is the start of the sleep, or the waker's arrival. */
    *basis = time_within(timeline_switch_time(timeline, wake->cpu), 0, task->since);
    return task;
}

static void on_wake(void *context, const struct event *wake)
{
    struct by_waker *source = context;
    struct cycles *cycles = source->cycles;
    uint64_t basis = 0;
    const struct task *task = woken_by_waker(cycles, wake, &basis);
    if (!task)
        return;
    struct draft_cycle ended;
    uint64_t *spacing = ITEM(source->spacings, task->slot);
    uint64_t earlier_basis = basis;
    *spacing = 0;
    if (open_cycle_end(&cycles->open, task, wake, &ended)) {
        earlier_basis = ended.cycle.basis = time_within(basis, 0, ended.cycle.basis);
        *spacing = wake->time - ended.cycle.due;
        open_cycles_hand_on(&cycles->open, task, &ended);
    }
    struct cycle *cycle = open_cycle_begin(&cycles->open, task, wake);
    cycle->basis = basis;
    cycle->earlier_basis = earlier_basis;
}

static void end_last_cycle(void *context, const struct task *task, bool task_has_ended)
{
    struct by_waker *source = context;
    struct open_cycles *open = &source->cycles->open;
    struct draft_cycle last;
    if (!open_cycle_end(open, task, NULL, &last))
        return;
    if (!task_has_ended && task_is_asleep_for(task, false))
        open_cycles_hand_on(open, task, &last);
    else if (task->state != UNKNOWN)
        open_cycles_hand_on_last(
            open, task, &last,
            (struct last_cycle){task_has_ended, .period = source->spacings.at[task->slot]});
}

static const struct cycle *find_unfinished(void *context, const struct task *task)
{
    const struct by_waker *source = context;
    return is_sleep(task->state) ? NULL : &open_cycle_of(&source->cycles->open, task)->cycle;
}

static void on_report(void *context)
{
    open_cycles_report(&((struct by_waker *)context)->cycles->open,
                       "sched-blame --tsv shows the wakers that --waker can name");
}

static void on_free(void *context)
{
    free(((struct by_waker *)context)->spacings.at);
    free(context);
}

struct stage by_waker_stage(struct cycles *cycles)
{
    struct by_waker *source = cycles->source = allocate(1, sizeof *source);
    source->cycles = cycles;
    cycles->find_unfinished = find_unfinished;
    cycles->end_last = end_last_cycle;
    return (struct stage){source, CLASS_WAKE, on_wake, .on_report = on_report, .on_free = on_free};
}
