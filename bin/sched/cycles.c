/* Adding up each task's intervals from one wake that begins a cycle to the next. */
#include "bin/sched/cycles.h"

#include "common/memory.h"

struct open_cycle {
    struct cycle cycle;
    bool is_open, has_run;
    bool is_broken;                   /* some stretch of it is in no interval */
    uint64_t reached;                 /* the time up to which intervals account for it */
    uint64_t withdrawals, full_reset; /* the pass's and the roster's, when it began */
};

static struct open_cycle *find_open(const struct cycles *cycles, const struct task *task)
{
    struct open_cycle *open =
        task->slot < cycles->of_slot.len ? &cycles->of_slot.at[task->slot] : NULL;
    return open && open->is_open && open->cycle.id.birth == task->id.birth ? open : NULL;
}

/* The interval may have begun before the cycle did. */
static void add(struct open_cycle *open, const struct interval *interval)
{
    struct cycle *cycle = &open->cycle;
    const uint64_t end = interval->start + interval->duration;
    if (interval->start > open->reached || end < open->reached ||
        (interval->start < open->reached && open->reached > cycle->woken)) {
        open->is_broken = true;
        return;
    }
    if (interval->state == RUNNING && !open->has_run) {
        open->has_run = true;
        cycle->first_run = open->reached;
        cycle->cpu = interval->cpu;
    }
    *(interval->state == RUNNING  ? &cycle->ran
      : is_delay(interval->state) ? &cycle->waited
                                  : &cycle->blocked) += end - open->reached;
    open->reached = end;
}

void cycles_add_interval(struct cycles *cycles, const struct task *task,
                         const struct interval *interval)
{
    struct open_cycle *open = find_open(cycles, task);
    if (open)
        add(open, interval);
}

/* Whether the task's open interval goes on from its cycle, and no gap has put that in doubt. */
static struct open_cycle *find_sound(const struct cycles *cycles, const struct task *task)
{
    struct open_cycle *open = find_open(cycles, task);
    const struct pass *pass = cycles->pass;
    return open && task->state != UNKNOWN && task->since <= open->reached &&
                   (task->is_followed ||
                    (open->withdrawals == pass->withdrawals && pass->timeline.cpus.silent == 0))
               ? open
               : NULL;
}

static void hand_on(struct cycles *cycles, const struct open_cycle *open, const struct task *task,
                    uint64_t moment)
{
    if (!open->is_broken && open->has_run)
        cycles->on_cycle(cycles->context, &open->cycle,
                         (struct stamp){moment, task->is_followed ? RISK_LOSS : RISK_ANY_GAP});
}

/* A task that is not asleep takes its open interval, up to the event, with it into the cycle. */
static void end_at(struct cycles *cycles, const struct timer_wake *wake, const struct event *event)
{
    const struct task *task = wake->task;
    struct open_cycle *open = find_sound(cycles, task);
    if (!open || event->time < task->since)
        return;
    if (event->kind == EVENT_TIMER_EXPIRED ||
        !task_is_asleep_for(task, event->kind == EVENT_WAKING))
        add(open, &(struct interval){.start = task->since,
                                     .duration = event->time - task->since,
                                     .state = task_was_woken_early(task) ? WOKEN : task->state,
                                     .cpu = task->cpu});
    if (wake->basis < open->cycle.basis)
        open->cycle.basis = wake->basis;
    hand_on(cycles, open, task, cycles->pass->timeline.cpus.moment + 1);
}

void cycles_begin(struct cycles *cycles, const struct timer_wake *wake, const struct event *event)
{
    end_at(cycles, wake, event);
    struct open_cycle *open = ITEM(cycles->of_slot, wake->task->slot);
    *open = (struct open_cycle){.cycle = {.due = wake->due,
                                          .woken = event->time,
                                          .basis = wake->basis,
                                          .overran = wake->due < wake->armed_at,
                                          .id = wake->task->id},
                                .is_open = true,
                                .is_broken = wake->due > event->time,
                                .reached = event->time,
                                .withdrawals = cycles->pass->withdrawals,
                                .full_reset = cycles->pass->timeline.roster.full_reset};
    if (event->kind != EVENT_TIMER_EXPIRED)
        identity_update(&open->cycle.id, &event->wake.task, true);
}

void cycles_end_asleep(struct cycles *cycles, const struct task *task)
{
    struct open_cycle *open = find_sound(cycles, task);
    if (open)
        hand_on(cycles, open, task, cycles->pass->timeline.cpus.moment);
    if ((open = find_open(cycles, task)) != NULL)
        open->is_open = false;
}

const struct cycle *cycles_open(const struct cycles *cycles, const struct task *task)
{
    const struct open_cycle *open = find_open(cycles, task);
    return open && open->full_reset == cycles->pass->timeline.roster.full_reset ? &open->cycle
                                                                                : NULL;
}

void cycles_free(struct cycles *cycles)
{
    free(cycles->of_slot.at);
}
