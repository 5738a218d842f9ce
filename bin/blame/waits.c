/* Where each task waits. */
#include "bin/blame/waits.h"

#include <inttypes.h>

struct move {
    uint64_t time;
    uint32_t cpu;
};

struct wait {
    uint32_t cpu; /* at its start */
    /* A sched_waking names the CPU on which the task last ran, before another may be chosen. */
    bool is_guess;
    uint32_t waking_cpu; /* that logged the sched_waking, or NO_CPU */
    ARRAY(struct move) moves;
    struct holder waker;
};

static uint32_t *last_waking(struct places *places, uint32_t cpu)
{
    while (places->last_waking.len <= cpu)
        APPEND(places->last_waking) = IDLE_TID;
    return &places->last_waking.at[cpu];
}

void places_step(struct places *places, struct task *task, enum step step,
                 const struct event *event)
{
    struct wait *wait = task->account ? task->account : (task->account = allocate(1, sizeof *wait));
    if (step == STEP_WOKEN || step == STEP_WOKEN_EARLY)
        wait->waker = history_waker(&places->history, event);
    if (step == STEP_WOKEN_EARLY || (step == STEP_WAKE_CONFIRMED && !wait->is_guess))
        return;
    wait->cpu = step == STEP_LEAVES || event->wake.target_cpu == NO_CPU ? event->cpu
                                                                        : event->wake.target_cpu;
    wait->is_guess = event->kind == EVENT_WAKING;
    wait->waking_cpu = wait->is_guess ? event->cpu : NO_CPU;
    wait->moves.len = 0;
    if (wait->is_guess)
        *last_waking(places, event->cpu) = task->id.tid;
}

static void take_move(struct places *places, const struct event *event)
{
    const struct task *task = map_find(&places->timeline->tasks, event->move.task.tid);
    places->has_moves = true;
    if (!task || !timeline_is_waiting(places->timeline, task) || event->move.to_cpu == NO_CPU)
        return;
    struct wait *wait = task->account;
    wait->is_guess = false;
    /* A move that follows the waking at once is the waker's choice of a CPU. */
    if (wait->waking_cpu == event->cpu && *last_waking(places, event->cpu) == task->id.tid) {
        wait->cpu = event->move.to_cpu;
        wait->moves.len = 0;
    } else {
        APPEND(wait->moves) = (struct move){event->time, event->move.to_cpu};
    }
}

static void need(struct history *history, uint32_t cpu, uint64_t since)
{
    if (cpu < history->cpus.len && since < history->cpus.at[cpu].needed_from)
        history->cpus.at[cpu].needed_from = since;
}

/* Keeps only the history that an open wait needs. One whose CPU is a guess may need that of any. */
static void trim_history(struct places *places)
{
    struct history *history = &places->history;
    uint64_t oldest_guess = places->timeline->now;
    const struct task *task;
    for (size_t i = 0; i < history->cpus.len; i++)
        history->cpus.at[i].needed_from = UINT64_MAX;
    for (size_t index = 0; (task = map_next(&places->timeline->tasks, &index)) != NULL;) {
        const struct wait *wait = task->account;
        if (!timeline_is_waiting(places->timeline, task))
            continue;
        if (wait->is_guess && task->since < oldest_guess)
            oldest_guess = task->since;
        need(history, wait->cpu, task->since);
        for (size_t i = 0; i < wait->moves.len; i++)
            need(history, wait->moves.at[i].cpu, wait->moves.at[i].time);
    }
    history_trim(history, oldest_guess);
    places->events_since_trim = 0;
}

void places_take(struct places *places, const struct event *event)
{
    enum { TRIM_EVERY = 8192 };
    if (event->kind == EVENT_CHARGE)
        return;
    if (++places->events_since_trim >
        TRIM_EVERY + 4 * places->timeline->tasks.capacity + places->history.cpus.len)
        trim_history(places);
    history_take(&places->history, event);
    if (event->kind == EVENT_MOVE)
        take_move(places, event);
    if (kind_is(event->kind, CLASS_SWITCH | CLASS_WAKE) || event->kind == EVENT_MOVE)
        *last_waking(places, event->cpu) = IDLE_TID;
}

void places_forget(struct task *task)
{
    struct wait *wait = task->account;
    if (wait)
        free(wait->moves.at);
    free(wait);
}

void places_arrive(struct places *places, struct task *task, uint32_t cpu)
{
    struct wait *wait = task->account;
    if (wait->is_guess)
        wait->cpu = cpu;
    places->unseen_moves +=
        cpu != (wait->moves.len > 0 ? wait->moves.at[wait->moves.len - 1].cpu : wait->cpu);
}

struct holder places_explain(struct places *places, const struct task *task,
                             const struct interval *delay, struct shares *shares)
{
    const struct wait *wait = task->account;
    const uint64_t end = delay->start + delay->duration;
    uint64_t from = delay->start;
    uint32_t cpu = wait->cpu;
    shares_clear(shares);
    for (size_t i = 0; i < wait->moves.len; i++) {
        const struct move *move = &wait->moves.at[i];
        const uint64_t to = move->time < from ? from : move->time < end ? move->time : end;
        history_share(&places->history, cpu, from, to, shares);
        from = to;
        cpu = move->cpu;
    }
    history_share(&places->history, cpu, from, end, shares);
    shares_sort(shares);
    return delay->state == WOKEN ? wait->waker : UNKNOWN_HOLDER;
}

void places_finish(struct places *places, const char *file)
{
    if (places->unseen_moves > 0 && !places->has_moves)
        report_warning((struct place){file, 0},
                       "tasks moved to another CPU unseen while they waited, so the wrong CPU's "
                       "holders may be blamed (delays: %" PRIu64 "); record sched_migrate_task too",
                       places->unseen_moves);
    history_reset(&places->history);
    places->last_waking.len = 0;
    places->unseen_moves = 0;
    places->has_moves = false;
}
