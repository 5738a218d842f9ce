/* Following each timer from its start to its wake, and reckoning when it was due. */
#include "bin/cycle/timers.h"

/* A cancelled timer is never heard of again. A hard timer can fire on top of soft ones. */
enum { MOST_TIMERS = 65536, MOST_FIRING = 4 };

/* The kernel reads `now` once for a batch of timers, so it is true of the batch's first entry. */
struct batch {
    uint64_t now, time;
    uint32_t cpu;
};

struct firing {
    struct timer timer;
    struct batch batch;
};

struct timers_cpu {
    struct batch batch; /* while no task is known to be there */
    struct firing firing[MOST_FIRING];
    size_t firing_count;
};

struct timers_task {
    uint64_t birth;
    struct batch batch;
    uint64_t woken_moment;
    /* Of its last timer wake: when that was due, and a time on both clocks. */
    bool has_due, has_clock;
    uint64_t due, basis;
    struct batch clock;
};

static struct timers_task *state_of(struct timers *timers, const struct task *task)
{
    struct timers_task *state = ITEM(timers->of_slot, task->slot);
    if (state->birth != task->id.birth)
        *state = (struct timers_task){.birth = task->id.birth};
    return state;
}

static bool is_armed_by(const struct timer *timer, const struct task *task)
{
    return task && timer->tid == task->id.tid && timer->birth == task->id.birth;
}

static void forget(struct timers *timers, const struct timer *timer)
{
    *(timer->older ? &timer->older->newer : &timers->oldest) = timer->newer;
    *(timer->newer ? &timer->newer->older : &timers->newest) = timer->older;
    map_remove(&timers->armed, timer->id, NULL);
}

static void start(struct timers *timers, const struct event *event)
{
    const struct timer *earlier = map_find(&timers->armed, event->timer.id);
    if (earlier)
        forget(timers, earlier);
    const struct task *task = event->flags & (FLAGS_HARD | FLAGS_SOFT)
                                  ? NULL
                                  : timeline_task_on(timers->timeline, event->cpu);
    if (!task)
        return;
    if (timers->armed.count == MOST_TIMERS)
        forget(timers, timers->oldest);
    state_of(timers, task);
    struct timer *timer = map_get(&timers->armed, event->timer.id, sizeof *timer);
    *timer = (struct timer){.id = event->timer.id,
                            .tid = task->id.tid,
                            .birth = task->id.birth,
                            .armed_at = event->time,
                            .arrived_at = timeline_switch_time(timers->timeline, event->cpu),
                            .moment = timeline_moment(timers->timeline),
                            .expires = event->timer.expires,
                            .soft_expires = event->timer.soft_expires,
                            .older = timers->newest};
    *(timers->newest ? &timers->newest->newer : &timers->oldest) = timer;
    timers->newest = timer;
}

static void stop_firing(struct timers_cpu *cpu, size_t index)
{
    for (cpu->firing_count--; index < cpu->firing_count; index++)
        cpu->firing[index] = cpu->firing[index + 1];
}

static void enter(struct timers *timers, const struct event *event)
{
    struct timers_cpu *cpu = ITEM(timers->cpus, event->cpu);
    const struct task *current = timeline_task_on(timers->timeline, event->cpu);
    struct batch *batch = current ? &state_of(timers, current)->batch : &cpu->batch;
    if (batch->now != event->timer.now || batch->cpu != event->cpu || batch->time == 0)
        *batch = (struct batch){event->timer.now, event->time, event->cpu};
    const struct timer *timer = map_find(&timers->armed, event->timer.id);
    if (!timer)
        return;
    if (timer->soft_expires <= event->timer.now) {
        if (cpu->firing_count == MOST_FIRING)
            stop_firing(cpu, 0);
        cpu->firing[cpu->firing_count++] = (struct firing){*timer, *batch};
    }
    forget(timers, timer);
}

static void leave(struct timers *timers, const struct event *event)
{
    struct timers_cpu *cpu = ITEM(timers->cpus, event->cpu);
    for (size_t i = cpu->firing_count; i-- > 0;)
        if (cpu->firing[i].timer.id == event->timer.id)
            stop_firing(cpu, i);
}

/* A time of the timer's clock on the trace's, as far as that reaches. */
static uint64_t on_trace_clock(uint64_t time, struct batch clock)
{
    if (time <= clock.now)
        return clock.now - time < clock.time ? clock.time - (clock.now - time) : 0;
    return time - clock.now < UINT64_MAX - clock.time ? clock.time + (time - clock.now)
                                                      : UINT64_MAX;
}

/*
 * Programs arm a timer for long ago to make it fire at once, so that counts as due when it was
 * armed. But a loop that has overrun arms its next timer late, and that keeps its due time.
 */
static struct timer_wake settle(struct timers_task *state, const struct task *task,
                                const struct timer *timer, uint64_t due)
{
    if (due < timer->armed_at && !(state->has_due && due > state->due))
        due = timer->armed_at;
    state->has_due = true;
    state->due = due;
    if (due >= timer->armed_at || timer->arrived_at < state->basis)
        state->basis = timer->arrived_at;
    return (struct timer_wake){task, due, timer->armed_at, 0, state->basis};
}

static struct timer_wake wake(struct timers *timers, const struct event *event)
{
    const struct task *task = timeline_task(timers->timeline, event->wake.task.tid);
    if (!task || event->kind == EVENT_WAKEUP_NEW)
        return (struct timer_wake){0};
    struct timers_cpu *cpu = ITEM(timers->cpus, event->cpu);
    struct timers_task *state = state_of(timers, task);
    state->woken_moment = timeline_moment(timers->timeline);
    for (size_t i = cpu->firing_count; i-- > 0;) {
        const struct firing *firing = &cpu->firing[i];
        if (!is_armed_by(&firing->timer, task))
            continue;
        state->has_clock = true;
        state->clock = firing->batch;
        struct timer_wake woken = settle(state, task, &firing->timer,
                                         on_trace_clock(firing->timer.soft_expires, state->clock));
        woken.late_from = on_trace_clock(firing->timer.expires, state->clock);
        stop_firing(cpu, i);
        return woken;
    }
    return (struct timer_wake){0};
}

static struct timer_wake expire_at_once(struct timers *timers, const struct event *event)
{
    const struct timer *timer = map_find(&timers->armed, event->timer.id);
    const struct task *task = timeline_task_on(timers->timeline, event->cpu);
    if (!timer || !is_armed_by(timer, task))
        return (struct timer_wake){0};
    struct timers_task *state = state_of(timers, task);
    const uint64_t reckoned =
        state->has_clock ? on_trace_clock(timer->soft_expires, state->clock) : UINT64_MAX;
    const struct timer_wake woken =
        settle(state, task, timer, reckoned < timer->armed_at ? reckoned : timer->armed_at);
    forget(timers, timer);
    return woken;
}

static void forget_all(struct timers *timers, const struct event *damage)
{
    while (timers->oldest)
        forget(timers, timers->oldest);
    timers->cpus.len = 0;
    /* After a seam, the clocks may be others. */
    if (damage->kind == EVENT_SEAM)
        timers->of_slot.len = 0;
}

static void on_event(void *context, const struct event *event)
{
    struct timers *timers = context;
    timers->wake.task = NULL;
    if (kind_is(event->kind, CLASS_DAMAGE))
        forget_all(timers, event);
    else if (kind_is(event->kind, CLASS_WAKE))
        timers->wake = wake(timers, event);
    else if (event->kind == EVENT_SWITCH || event->timer.id == 0)
        return;
    else if (event->kind == EVENT_TIMER_EXPIRED)
        timers->wake = expire_at_once(timers, event);
    else if (event->kind == EVENT_TIMER_START)
        start(timers, event);
    else if (event->kind == EVENT_TIMER_ENTRY)
        enter(timers, event);
    else
        leave(timers, event);
}

const struct task *timers_waiter(const struct timers *timers, const struct timer *timer)
{
    const struct task *task = timeline_task(timers->timeline, timer->tid);
    return is_armed_by(timer, task) && is_sleep(task->state) &&
                   timer->moment > timers->of_slot.at[task->slot].woken_moment
               ? task
               : NULL;
}

uint64_t timers_overdue(const struct timers *timers, const struct task *task,
                        const struct timer *timer, uint64_t time)
{
    const struct timers_task *state = &timers->of_slot.at[task->slot];
    const uint64_t due = state->has_clock ? on_trace_clock(timer->expires, state->clock) : time;
    return due < time ? time - due : 0;
}

static void on_free(void *context)
{
    struct timers *timers = context;
    map_clear(&timers->armed);
    free(timers->cpus.at);
    free(timers->of_slot.at);
}

struct stage timers_stage(struct timers *timers, const struct pass *pass)
{
    *timers = (struct timers){.timeline = &pass->timeline};
    return (struct stage){timers, CLASS_SWITCH | CLASS_WAKE | CLASS_TIMER | CLASS_DAMAGE, on_event,
                          .on_free = on_free};
}
