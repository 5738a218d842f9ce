/* Cycles that begin when a timer wakes the task that armed it. */
#include "bin/cycle/cycles.h"
#include "bin/cycle/loop.h"

#include <inttypes.h>
#include <stdio.h>

struct timed_task {
    struct loop loop; /* whose task is NULL while the slot has none */
    bool is_listed;
    bool has_fresh_timer; /* that it has armed since it was last woken, as of find_timers */
};

/* A message that is given once, about the first of the tasks that call for it. */
struct finding {
    uint64_t tasks, figure;
    struct identity id;
};

struct by_timer {
    struct cycles *cycles;
    ARRAY(struct timed_task *) of_slot;
    ARRAY(struct timed_task *) waiting; /* those that may have laps that wait */
    uint64_t settled_at;                /* a time */
    uint64_t timers_found_at;           /* a moment */
    struct finding naps, uneven, idle, not_woken;
};

static struct timed_task *find_task(const struct by_timer *source, const struct task *task)
{
    struct timed_task *timed =
        task->slot < source->of_slot.len ? source->of_slot.at[task->slot] : NULL;
    return timed && timed->loop.task ? timed : NULL;
}

static void add_wake(struct by_timer *source, const struct timer_wake *wake,
                     const struct event *event)
{
    struct timed_task **slot = ITEM(source->of_slot, wake->task->slot);
    struct timed_task *timed = *slot ? *slot : (*slot = allocate(1, sizeof **slot));
    timed->loop.cycles = &source->cycles->open;
    timed->loop.task = wake->task;
    loop_add_wake(&timed->loop, wake, event);
    if (!timed->is_listed && loop_has_waiting_laps(&timed->loop)) {
        timed->is_listed = true;
        APPEND(source->waiting) = timed;
    }
}

/* Laps wait only for so long, even if their task is never woken again. */
static void settle_waiting(struct by_timer *source, uint64_t now)
{
    size_t kept = 0;
    for (size_t i = 0; i < source->waiting.len; i++) {
        struct timed_task *timed = source->waiting.at[i];
        loop_settle(&timed->loop, now);
        if ((timed->is_listed = loop_has_waiting_laps(&timed->loop)))
            source->waiting.at[kept++] = timed;
    }
    source->waiting.len = kept;
    source->settled_at = now;
}

/* After a seam, the clocks may be others. */
static void restart_loops(struct by_timer *source)
{
    for (size_t i = 0; i < source->of_slot.len; i++) {
        struct loop *loop = source->of_slot.at[i] ? &source->of_slot.at[i]->loop : NULL;
        if (loop) {
            free(loop->laps.at);
            *loop = (struct loop){loop->cycles, loop->task, .figures = loop->figures};
        }
    }
}

/* Without this, a cut could join the cycles on either side of a timer that was armed before it. */
static void end_unawares(struct by_timer *source, const struct task *task, const struct event *wake)
{
    struct timed_task *timed = find_task(source, task);
    if (timed && task_is_asleep_for(task, wake->kind == EVENT_WAKING) &&
        loop_stop(&timed->loop, wake, false))
        loop_hand_on(&timed->loop);
}

static void on_event(void *context, const struct event *event)
{
    enum { SETTLE_EVERY = 50000000 };
    struct by_timer *source = context;
    const struct timers *timers = source->cycles->timers;
    if (kind_is(event->kind, CLASS_DAMAGE)) {
        if (event->kind == EVENT_SEAM)
            restart_loops(source);
        return;
    }
    if (kind_is(event->kind, CLASS_TIMER) && event->timer.id == 0)
        input_fail(source->cycles->open.pass->input, event->line,
                   "each timer's pointer is hidden, so they cannot be told apart; give the "
                   "binary recording, or print it with trace-cmd report");
    else if (timers->wake.task)
        add_wake(source, &timers->wake, event);
    else if (timers->woken_unawares)
        end_unawares(source, timers->woken_unawares, event);
    /* The CPUs' clocks may differ a little, so a small step back does not count. */
    if (event->time - source->settled_at + SETTLE_EVERY > 2 * (uint64_t)SETTLE_EVERY)
        settle_waiting(source, event->time);
}

static void on_gap(void *context, const struct gap *gap)
{
    const struct by_timer *source = context;
    for (size_t i = 0; i < source->waiting.len; i++)
        if (loop_has_waiting_laps(&source->waiting.at[i]->loop))
            loop_withdraw(&source->waiting.at[i]->loop, gap);
}

/* The last cycle. */

static void note_timer(void *context, const struct task *task, const struct timer *timer,
                       bool is_fresh)
{
    struct timed_task *timed = find_task(context, task);
    if (!timed)
        return;
    timed->has_fresh_timer |= is_fresh;
    if (timer->mode != MODE_RELATIVE && rhythm_expects(&timed->loop.rhythm, timer->soft_expires))
        timed->loop.next_beat = timer->soft_expires;
}

/* Looks up which timers each task has armed, unless that has been done at this moment. */
static void find_timers(struct by_timer *source)
{
    const uint64_t moment = timeline_moment(source->cycles->timers->timeline);
    if (source->timers_found_at == moment)
        return;
    source->timers_found_at = moment;
    for (size_t i = 0; i < source->of_slot.len; i++) {
        if (source->of_slot.at[i]) {
            source->of_slot.at[i]->has_fresh_timer = false;
            source->of_slot.at[i]->loop.next_beat = 0;
        }
    }
    timers_visit(source->cycles->timers, note_timer, source);
}

/* A task whose state a gap has taken may be asleep. */
static bool waits_for_timer(const struct timed_task *timed)
{
    const struct loop *loop = &timed->loop;
    return (is_sleep(loop->task->state) || loop->task->state == UNKNOWN) &&
           (loop->head.period > 0 ? loop->next_beat > 0 : timed->has_fresh_timer);
}

/* Laps that wait may prove to be cycles, so only the last is surely unfinished. */
static const struct cycle *find_unfinished(void *context, const struct task *task)
{
    struct timed_task *timed = find_task(context, task);
    find_timers(context);
    return timed->loop.has_head && !waits_for_timer(timed)
               ? &loop_last_lap(&timed->loop)->draft.cycle
               : NULL;
}

static void note(struct finding *finding, const struct loop *loop, uint64_t figure)
{
    if (finding->tasks++ == 0)
        *finding = (struct finding){1, figure, loop->head.draft.cycle.id};
}

static void hand_on_unfinished(struct loop *loop, bool task_has_ended)
{
    const uint64_t period = loop->head.period > 0 ? loop->head.period : loop->spacing;
    open_cycles_hand_on_last(loop->cycles, loop->task, &loop->head.draft,
                             (struct last_cycle){task_has_ended, .period = period});
}

static void end_with_input(struct by_timer *source, const struct task *task)
{
    find_timers(source);
    struct timed_task *timed = find_task(source, task);
    struct loop *loop = &timed->loop;
    const uint64_t now = timeline_now(source->cycles->timers->timeline);
    if (!loop_stop(loop, NULL, true))
        return;
    if (!waits_for_timer(timed)) {
        hand_on_unfinished(loop, false);
        return;
    }
    loop_hand_on(loop);
    /* It may hang in a wait with a long timeout, or its timer may never fire. */
    const uint64_t slept = is_sleep(task->state) && now > task->since ? now - task->since : 0;
    if (loop->figures.longest_spacing > 0 && slept / 2 > loop->figures.longest_spacing &&
        open_cycles_name(loop->cycles, &loop->head.draft.cycle.id))
        note(&source->not_woken, loop, slept);
}

/* What the timers cannot show. */

static void note_figures(struct by_timer *source, const struct loop *loop)
{
    enum { ENOUGH_UNEVEN = 8 };
    const struct loop_figures *figures = &loop->figures;
    if (figures->naps > 0)
        note(&source->naps, loop, figures->naps);
    if (figures->has_lost_beat ||
        (figures->uneven_count >= ENOUGH_UNEVEN && figures->uneven_time > figures->span / 3))
        note(&source->uneven, loop, 0);
    if (figures->idle_cycles > figures->cycles / 2)
        note(&source->idle, loop, 0);
}

static void end_last_cycle(void *context, const struct task *task, bool task_has_ended)
{
    struct timed_task *timed = find_task(context, task);
    if (timed && !task_has_ended)
        end_with_input(context, task);
    if (!timed || !task_has_ended)
        return;
    struct loop *loop = &timed->loop;
    if (loop_stop(loop, NULL, false))
        hand_on_unfinished(loop, true);
    if (open_cycles_name(loop->cycles, &loop->head.draft.cycle.id))
        note_figures(context, loop);
    free(loop->laps.at);
    *loop = (struct loop){0};
}

enum { WHO_ROOM = LABEL_ROOM + 2 * NUMBER_ROOM };

static const char *who(char text[WHO_ROOM], const struct finding *finding)
{
    char label[LABEL_ROOM];
    const struct slice name = identity_label(&finding->id, label);
    const int len = snprintf(text, WHO_ROOM, "%.*s", SHOWN(name));
    if (finding->tasks > 1)
        snprintf(text + len, WHO_ROOM - (size_t)len, " (the first of %" PRIu64 " tasks)",
                 finding->tasks);
    return text;
}

static void report_findings(const struct by_timer *source, struct place file)
{
    char text[WHO_ROOM], time[NUMBER_ROOM];
    if (source->naps.tasks > 0)
        report_note(file,
                    "%s slept on a timer within its work, and such naps (%" PRIu64
                    ") count as blocked_nsec; if they begin periods, mark those and give --mark",
                    who(text, &source->naps), source->naps.figure);
    if (source->idle.tasks > 0)
        report_note(file,
                    "%s is blocked for most of its cycles; if it is idle then, as an event loop "
                    "is, the responses are too long, so mark its periods and give --mark",
                    who(text, &source->idle));
    if (source->uneven.tasks > 0)
        report_warning(
            file,
            "the timers of %s are uneven, so its cycles may be only parts of its periods, "
            "and hide a miss; mark its periods and give --mark",
            who(text, &source->uneven));
    if (source->not_woken.tasks > 0)
        report_warning(file,
                       "%s was not woken for %s ms before the trace ended, over twice its longest "
                       "period; it may hang in a wait with a timeout, or its timer may never fire",
                       who(text, &source->not_woken), time_text(time, source->not_woken.figure, 3));
}

static void on_report(void *context)
{
    struct by_timer *source = context;
    struct pass *pass = source->cycles->open.pass;
    if (!pass->sink.has_seen[EVENT_TIMER_START] && !pass->sink.has_seen[EVENT_TIMER_ENTRY])
        input_fail(
            pass->input, 0, "%s",
            pass->sink.is_perfetto
                ? "a Perfetto trace does not tell one timer from another; give --mark or --waker"
                : "no timer events; record with sched-record --timers, or add hrtimer_start, "
                  "hrtimer_expire_entry and hrtimer_expire_exit; or give --mark or --waker");
    report_findings(source, pass_file(pass));
    open_cycles_report(&source->cycles->open,
                       "for a task that no timer of its own wakes, give --mark or --waker");
}

static void on_free(void *context)
{
    struct by_timer *source = context;
    for (size_t i = 0; i < source->of_slot.len; i++)
        free(source->of_slot.at[i]);
    free(source->of_slot.at);
    free(source->waiting.at);
    free(source);
}

struct stage by_timer_stage(struct cycles *cycles)
{
    struct by_timer *source = cycles->source = allocate(1, sizeof *source);
    source->cycles = cycles;
    cycles->find_unfinished = find_unfinished;
    cycles->end_last = end_last_cycle;
    return (struct stage){source,
                          CLASS_WAKE | CLASS_TIMER | CLASS_DAMAGE,
                          on_event,
                          .on_gap = on_gap,
                          .on_report = on_report,
                          .on_free = on_free};
}
