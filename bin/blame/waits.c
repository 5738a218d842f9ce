/* Where each task waits. */
#include "bin/blame/waits.h"

#include <inttypes.h>

static bool may_wait(const struct task *task)
{
    return is_delay(task->state) || task_was_woken_early(task);
}

static void on_change(void *context, const struct task *task, enum change change,
                      const struct event *event)
{
    struct waits *waits = context;
    struct wait *wait = ITEM(waits->of_slot, task->slot);
    if (change & (TASK_WOKEN | TASK_WOKEN_EARLY))
        wait->waker = history_waker(waits->history, event);
    if (change == TASK_LEFT)
        wait->left_prio = task->id.prio;
    if (change == TASK_WOKEN_EARLY)
        return;
    /* The sched_wakeup says where the task was put, unless it has moved since. */
    if (change == TASK_WAKE_CONFIRMED && !wait->is_guess &&
        (task->state == WOKEN || wait->moves.len > 0)) {
        wait->waking_cpu = NO_CPU;
        return;
    }
    wait->cpu = change == TASK_LEFT || event->wake.target_cpu == NO_CPU ? event->cpu
                                                                        : event->wake.target_cpu;
    wait->is_guess = event->kind == EVENT_WAKING;
    wait->waking_cpu = wait->is_guess ? event->cpu : NO_CPU;
    wait->moves.len = 0;
    if (wait->is_guess)
        *ITEM(waits->last_waking, event->cpu) = task->id.tid;
}

static void add_move(struct waits *waits, const struct event *event)
{
    enum { AT_ONCE = 100000 };
    const struct task *task = timeline_task(&waits->pass->timeline, event->move.task.tid);
    waits->has_moves = true;
    if (!task || !may_wait(task) || event->move.to_cpu == NO_CPU)
        return;
    struct wait *wait = &waits->of_slot.at[task->slot];
    wait->is_guess = false;
    /* A move right after the waking is the waker's choice. A later one is load balancing. */
    if (wait->waking_cpu == event->cpu && *ITEM(waits->last_waking, event->cpu) == task->id.tid &&
        event->time <= task->since + AT_ONCE) {
        wait->cpu = event->move.to_cpu;
        wait->moves.len = 0;
    } else {
        APPEND(wait->moves) = (struct move){event->time, event->move.to_cpu};
    }
}

static void on_event(void *context, const struct event *event)
{
    struct waits *waits = context;
    if (event->kind == EVENT_MOVE)
        add_move(waits, event);
    if (event->kind == EVENT_MOVE || kind_is(event->kind, CLASS_SWITCH | CLASS_WAKE))
        *ITEM(waits->last_waking, event->cpu) = IDLE_TID;
}

/* A wait whose CPU is a guess may need the history of any. */
size_t waits_trim_history(struct waits *waits)
{
    enum { MOST_STRETCHES = 1 << 16 };
    uint64_t oldest_guess = timeline_now(&waits->pass->timeline);
    const struct task *task;
    size_t index = 0;
    while ((task = timeline_next_task(&waits->pass->timeline, &index)) != NULL) {
        if (!may_wait(task))
            continue;
        const struct wait *wait = &waits->of_slot.at[task->slot];
        if (wait->is_guess && task->since < oldest_guess)
            oldest_guess = task->since;
        history_keep(waits->history, wait->cpu, task->since);
        for (size_t i = 0; i < wait->moves.len; i++)
            history_keep(waits->history, wait->moves.at[i].cpu, wait->moves.at[i].time);
    }
    history_trim(waits->history, oldest_guess, MOST_STRETCHES);
    return index + waits->history->cpus.len;
}

static uint32_t last_cpu(const struct wait *wait)
{
    return wait->moves.len > 0 ? wait->moves.at[wait->moves.len - 1].cpu : wait->cpu;
}

static void on_arrival(void *context, const struct task *task, const struct interval *delay)
{
    struct waits *waits = context;
    struct wait *wait = &waits->of_slot.at[task->slot];
    if (wait->is_guess)
        wait->cpu = delay->cpu;
    waits->unseen_moves += delay->cpu != last_cpu(wait);
}

const struct delay *waits_trace(struct waits *waits, const struct task *task,
                                const struct interval *interval)
{
    const struct wait *wait = &waits->of_slot.at[task->slot];
    const uint64_t end = interval->start + interval->duration;
    uint64_t from = interval->start;
    uint32_t cpu = wait->cpu;
    const size_t size = sizeof(struct unexplained) + (wait->moves.len + 1) * sizeof(struct visit);
    struct unexplained *traced = (void *)RESERVE(waits->traced, size);
    for (size_t i = 0; i < wait->moves.len; i++) {
        const struct move *move = &wait->moves.at[i];
        const uint64_t to = time_within(move->time, from, end);
        traced->visits[i] = history_visit(waits->history, cpu, from, to);
        from = to;
        cpu = move->cpu;
    }
    traced->visits[wait->moves.len] = history_visit(waits->history, cpu, from, end);
    traced->delay = (struct delay){
        .interval = *interval,
        .task = holder_of_identity(&waits->history->names, &task->id),
        .waker = interval->state == WOKEN ? wait->waker : UNKNOWN_HOLDER,
        .may_be_throttled = interval->state == PREEMPTED && interval->cpu == cpu,
        .left_prio = wait->left_prio,
        .count = wait->moves.len + 1,
    };
    return &traced->delay;
}

static void on_report(void *context)
{
    const struct waits *waits = context;
    if (waits->unseen_moves > 0 && !waits->has_moves)
        report_warning(pass_file(waits->pass),
                       "tasks moved to another CPU unseen while they waited, so the wrong CPU's "
                       "holders may be blamed (delays: %" PRIu64 "); record sched_migrate_task too",
                       waits->unseen_moves);
}

static void on_free(void *context)
{
    struct waits *waits = context;
    for (size_t i = 0; i < waits->of_slot.len; i++)
        free(waits->of_slot.at[i].moves.at);
    free(waits->of_slot.at);
    free(waits->last_waking.at);
    free(waits->traced.at);
}

struct stage waits_stage(struct waits *waits, const struct pass *pass, struct history *history,
                         bool is_filtered)
{
    *waits = (struct waits){.pass = pass, .history = history};
    return (struct stage){waits,
                          .classes = CLASS_SWITCH | CLASS_WAKE | CLASS_SCHEDULING,
                          .on_event = on_event,
                          .changes =
                              TASK_LEFT | TASK_WOKEN | TASK_WOKEN_EARLY | TASK_WAKE_CONFIRMED,
                          .on_change = on_change,
                          .states = DELAYS,
                          .is_filtered = is_filtered,
                          .on_interval = on_arrival,
                          .on_report = on_report,
                          .on_free = on_free};
}
