/* Cycles that begin when a timer wakes the task that armed it. */
#include "bin/cycle/cycles.h"

static void on_event(void *context, const struct event *event)
{
    struct cycles *cycles = context;
    const struct timer_wake *wake = &cycles->timers->wake;
    if (kind_is(event->kind, CLASS_TIMER) && event->timer.id == 0)
        input_fail(cycles->open.pass->input, event->line,
                   "each timer's pointer is hidden, so they cannot be told apart; give the "
                   "binary recording, or print it with trace-cmd report");
    else if (wake->task)
        open_cycles_turn(&cycles->open, wake->task,
                         (struct cycle){.due = wake->due,
                                        .basis = wake->basis,
                                        .overran = wake->due < wake->armed_at},
                         event);
}

static bool is_among(void *tids, const struct task *task)
{
    return map_find(tids, task->id.tid) != NULL;
}

static void on_end(void *context)
{
    struct cycles *cycles = context;
    const uint64_t now = timeline_now(cycles->timers->timeline);
    struct map waiting = {0};
    for (const struct timer *timer = cycles->timers->oldest; timer; timer = timer->newer) {
        const struct task *task = timers_waiter(cycles->timers, timer);
        if (!task)
            continue;
        map_get(&waiting, task->id.tid, 1);
        open_cycles_suspect(
            &cycles->open,
            (struct suspect){task->id, timers_overdue(cycles->timers, task, timer, now), true});
    }
    open_cycles_end(&cycles->open, is_among, &waiting);
    map_clear(&waiting);
}

static void on_report(void *context)
{
    struct cycles *cycles = context;
    const struct sink *sink = &cycles->open.pass->sink;
    if (!sink->has_seen[EVENT_TIMER_START] && !sink->has_seen[EVENT_TIMER_ENTRY])
        input_fail(
            cycles->open.pass->input, 0, "%s",
            sink->hides_timers
                ? "a Perfetto trace does not tell one timer from another; give --waker"
                : "no timer events; record with sched-record --timers, or add hrtimer_start, "
                  "hrtimer_expire_entry and hrtimer_expire_exit; or give --waker");
    open_cycles_report(&cycles->open, "for a task that no timer of its own wakes, give --waker");
}

struct stage by_timer_stage(struct cycles *cycles)
{
    return (struct stage){cycles, CLASS_WAKE | CLASS_TIMER, on_event, .on_end = on_end,
                          .on_report = on_report};
}
