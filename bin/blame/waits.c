/* Where each task waits. */
#include "bin/blame/waits.h"

#include "bin/trace/tracepoints.h"
#include "common/memory.h"

#include <inttypes.h>

static bool may_wait(const struct task *task)
{
    return is_delay(task->state) || task_was_woken_early(task);
}

void waits_change(struct waits *waits, const struct task *task, enum change change,
                  const struct event *event)
{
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
    const struct task *task = roster_find(&waits->timeline->roster, event->move.task.tid);
    waits->has_moves = true;
    if (!task || !may_wait(task) || event->move.to_cpu == NO_CPU)
        return;
    struct wait *wait = &waits->of_slot.at[task->slot];
    wait->is_guess = false;
    /* A move that follows the waking at once is the waker's choice of a CPU, and a later one the
     * load balancer's. */
    if (wait->waking_cpu == event->cpu && *ITEM(waits->last_waking, event->cpu) == task->id.tid &&
        event->time <= task->since + AT_ONCE) {
        wait->cpu = event->move.to_cpu;
        wait->moves.len = 0;
    } else {
        APPEND(wait->moves) = (struct move){event->time, event->move.to_cpu};
    }
}

void waits_add(struct waits *waits, const struct event *event)
{
    if (event->kind == EVENT_MOVE)
        add_move(waits, event);
    if (event->kind == EVENT_MOVE || kind_is(event->kind, CLASS_SWITCH | CLASS_WAKE))
        *ITEM(waits->last_waking, event->cpu) = IDLE_TID;
}

/* A wait whose CPU is a guess may need the history of any. */
void waits_trim_history(struct waits *waits)
{
    enum { MOST_STRETCHES = 1 << 16 };
    uint64_t oldest_guess = waits->timeline->cpus.now;
    const struct task *task;
    for (size_t index = 0; (task = roster_next(&waits->timeline->roster, &index)) != NULL;) {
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
}

static uint32_t last_cpu(const struct wait *wait)
{
    return wait->moves.len > 0 ? wait->moves.at[wait->moves.len - 1].cpu : wait->cpu;
}

void waits_arrive(struct waits *waits, const struct task *task, uint32_t cpu)
{
    struct wait *wait = &waits->of_slot.at[task->slot];
    if (wait->is_guess)
        wait->cpu = cpu;
    waits->unseen_moves += cpu != last_cpu(wait);
}

const struct delay *waits_trace(struct waits *waits, const struct task *task,
                                const struct interval *interval)
{
    const struct wait *wait = &waits->of_slot.at[task->slot];
    const struct subject subject = {identity_name(&task->id), task->id.tid, task->id.prio};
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
        .task = holder_of_task(&waits->history->names, &subject),
        .waker = interval->state == WOKEN ? wait->waker : UNKNOWN_HOLDER,
        .may_be_throttled = interval->state == PREEMPTED && interval->cpu == cpu,
        .left_prio = wait->left_prio,
        .count = wait->moves.len + 1,
    };
    return &traced->delay;
}

void waits_finish(struct waits *waits, const char *file)
{
    if (waits->unseen_moves > 0 && !waits->has_moves)
        report_warning((struct place){file, 0},
                       "tasks moved to another CPU unseen while they waited, so the wrong CPU's "
                       "holders may be blamed (delays: %" PRIu64 "); record sched_migrate_task too",
                       waits->unseen_moves);
    for (size_t i = 0; i < waits->of_slot.len; i++)
        free(waits->of_slot.at[i].moves.at);
    free(waits->of_slot.at);
    free(waits->last_waking.at);
    free(waits->traced.at);
}
