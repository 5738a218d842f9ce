/* Beginning and ending cycles, and saying what the trace lacks for them. */
#include "bin/blame/loops.h"

void cadence_option(struct cadence *cadence, const char *waker)
{
    if (cadence->wants_cycles && cadence_is_timed(cadence) == (waker != NULL))
        report_usage("--cycles and --waker do not go together");
    if (waker && *waker == '\0')
        report_usage("--waker takes a part of a task's name:tid, or of an interrupt's name");
    *cadence = (struct cadence){true, slice_of(waker ? waker : "")};
}

/* One that only -C, --from or --to leave out still says how long the task's cycles take. */
static void filter_cycle(void *context, const struct cycle *cycle, struct stamp stamp)
{
    struct loops *loops = context;
    struct filter *filter = loops->pass->filter;
    const struct interval span = {cycle->due, cycle_response(cycle), RUNNING, cycle->cpu, stamp};
    const bool is_kept = filter_keeps(filter, &cycle->id, &span);
    if (is_kept || filter_keeps_task(filter, &cycle->id))
        census_add(&loops->pass->census, stamp, span.duration, true);
    if (is_kept)
        loops->on_cycle(loops->context, cycle, &span);
}

void loops_start(struct loops *loops)
{
    loops->history = loops->history ? loops->history : &loops->own_history;
    loops->timers.timeline = &loops->pass->timeline;
    loops->cycles =
        (struct cycles){.pass = loops->pass, .context = loops, .on_cycle = filter_cycle};
}

static bool is_wanted_waker(struct loops *loops, const struct event *wake)
{
    const struct holder waker = history_waker(loops->history, wake);
    char label[LABEL_ROOM];
    return slice_find(holder_label(&waker, label), loops->cadence.waker) != NULL;
}

static void follow_waker(struct loops *loops, const struct event *event)
{
    if (event->kind != EVENT_WAKING && event->kind != EVENT_WAKEUP)
        return;
    const struct timeline *timeline = &loops->pass->timeline;
    const struct task *task = roster_find(&timeline->roster, event->wake.task.tid);
    if (!task || !task_is_asleep_for(task, event->kind == EVENT_WAKING) ||
        !is_wanted_waker(loops, event))
        return;
    /* It stands for a timer that is due at once, and follows from the sleep and the waker's
     * arrival. */
    struct timer_wake wake = {task, event->time, event->time, event->time, task->since};
    if (cpus_have_switched(&timeline->cpus, event->cpu) &&
        timeline->cpus.list.at[event->cpu].switch_time < wake.basis)
        wake.basis = timeline->cpus.list.at[event->cpu].switch_time;
    cycles_begin(&loops->cycles, &wake, event);
}

/* Only who is on each CPU now is needed. */
static void keep_own_history(struct loops *loops, const struct event *event)
{
    enum { TRIM_EVERY = 1 << 16 };
    if (loops->pass->timeline.cpus.moment % TRIM_EVERY == 0)
        history_trim(loops->history, UINT64_MAX, 1);
    history_add(loops->history, event);
}

struct timer_wake loops_add(struct loops *loops, const struct event *event)
{
    const bool by_timers = cadence_is_timed(&loops->cadence);
    if (!by_timers && loops->history == &loops->own_history)
        keep_own_history(loops, event);
    if (kind_is(event->kind, CLASS_TIMER) && event->timer.id == 0) {
        if (by_timers)
            input_fail(loops->input, event->line,
                       "each timer's pointer is hidden, so they cannot be told apart; give the "
                       "binary recording, or print it with trace-cmd report");
        return (struct timer_wake){0};
    }
    const struct timer_wake wake = timers_add(&loops->timers, event);
    if (by_timers && wake.task)
        cycles_begin(&loops->cycles, &wake, event);
    else if (loops->cadence.waker.len > 0)
        follow_waker(loops, event);
    return wake;
}

static void suspect(struct loops *loops, struct suspect task)
{
    if (task.overdue > loops->suspect.overdue && filter_keeps_task(loops->pass->filter, &task.id))
        loops->suspect = task;
}

static int by_tid(const void *left, const void *right)
{
    const struct task *a = *(void *const *)left, *b = *(void *const *)right;
    return (a->id.tid > b->id.tid) - (a->id.tid < b->id.tid);
}

/* A recording is often stopped because of a miss, so the last cycle matters most. */
void loops_end(struct loops *loops)
{
    const struct roster *roster = &loops->pass->timeline.roster;
    const uint64_t now = loops->pass->timeline.cpus.now;
    struct map waiting = {0};
    const bool by_timers = loops->cadence.waker.len == 0;
    for (const struct timer *timer = loops->timers.oldest; by_timers && timer;
         timer = timer->newer) {
        const struct task *task = timers_waiter(&loops->timers, timer);
        if (!task)
            continue;
        ++*map_count(&waiting, task->id.tid);
        suspect(loops,
                (struct suspect){task->id, timers_overdue(&loops->timers, task, timer, now), true});
    }
    void **tasks = map_sorted(&roster->tasks, by_tid);
    for (size_t i = 0; i < roster->tasks.count; i++) {
        const struct task *task = roster_find(roster, ((const struct task *)tasks[i])->id.tid);
        if (by_timers ? waiting.count > 0 && map_slot(&waiting, task->id.tid)->count > 0
                      : task_is_asleep_for(task, false))
            cycles_end_asleep(&loops->cycles, task);
        const struct cycle *cycle = cycles_open(&loops->cycles, task);
        if (cycle && cycle->due < now)
            suspect(loops, (struct suspect){cycle->id, now - cycle->due, false});
    }
    free(tasks);
    free(waiting.slots);
}

static void warn_of_hang(const struct loops *loops)
{
    const struct suspect *task = &loops->suspect;
    char label[LABEL_ROOM], time[NUMBER_ROOM];
    if (!filter_names_tasks(loops->pass->filter) || task->overdue <= loops->pass->standing.longest)
        return;
    const struct slice name = identity_label(&task->id, label);
    report_warning((struct place){loops->input->name, 0},
                   "%.*s was still in a cycle when the trace ended, %s ms after %s was due: longer "
                   "than any cycle that ended",
                   SHOWN(name), time_text(time, task->overdue, 3),
                   task->waits_for_timer ? "its timer, which had not fired," : "that");
}

bool loops_conclude(struct loops *loops)
{
    const bool *has_seen = loops->pass->sink.has_seen;
    const bool by_timers = loops->cadence.waker.len == 0;
    if (by_timers && !has_seen[EVENT_TIMER_START] && !has_seen[EVENT_TIMER_ENTRY])
        input_fail(
            loops->input, 0, "%s",
            loops->pass->sink.hides_timers
                ? "a Perfetto trace does not tell one timer from another; give --waker"
                : "no timer events; record with sched-record --timers, or add hrtimer_start, "
                  "hrtimer_expire_entry and hrtimer_expire_exit; or give --waker");
    if (loops->pass->standing.count == 0 && loops->input->state == INPUT_FAILED)
        return false;
    if (loops->pass->standing.count > 0)
        warn_of_hang(loops);
    else
        report_note((struct place){loops->input->name, 0}, "there is no cycle; %s",
                    by_timers ? "for a task that no timer of its own wakes, give --waker"
                              : "sched-blame --tsv shows the wakers that --waker can name");
    return true;
}

void loops_free(struct loops *loops)
{
    cycles_free(&loops->cycles);
    history_free(&loops->own_history);
    timers_free(&loops->timers);
}
