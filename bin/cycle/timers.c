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
    struct timer timer; /* with a tid of 0 if its start was not seen */
    struct batch batch;
};

/* Real-time kernels preempt the thread that fires timers, so this goes with the task. */
struct batches {
    struct batch last;
    /* One HRTIMER softirq is one batch, though each clock has a `now` of its own. */
    bool in_softirq;
    uint64_t softirq_first; /* the time of its first timer's entry, or 0 */
};

struct timers_cpu {
    struct batches batches; /* while no task is known to be there */
    struct firing firing[MOST_FIRING];
    size_t firing_count;
};

struct timers_task {
    uint64_t birth;
    struct batches batches;
    uint64_t woken_moment;
    /* From its last timer wake, a time on both clocks. */
    bool has_clock;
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

enum { NOT_NOTED, STARTED, NOT_STARTED };

static void note_start(struct timers *timers, uint64_t id, bool was_seen)
{
    if (timers->started->count == MOST_TIMERS) {
        free(timers->started[1].slots);
        timers->started[1] = timers->started[0];
        timers->started[0] = (struct map){0};
    }
    *map_count(timers->started, id) = was_seen ? STARTED : NOT_STARTED;
}

static bool was_started(const struct timers *timers, uint64_t id)
{
    uint64_t note = NOT_NOTED;
    for (size_t i = 0; i < COUNT(timers->started) && note == NOT_NOTED; i++)
        note = timers->started[i].count > 0 ? map_slot(&timers->started[i], id)->count : NOT_NOTED;
    return note == STARTED;
}

static void forget_starts(struct timers *timers)
{
    for (size_t i = 0; i < COUNT(timers->started); i++) {
        free(timers->started[i].slots);
        timers->started[i] = (struct map){0};
    }
}

static void start(struct timers *timers, const struct event *event)
{
    const struct timer *earlier = map_find(&timers->armed, event->timer.id);
    if (earlier)
        forget(timers, earlier);
    const bool in_interrupt = event->flags & (FLAGS_HARD | FLAGS_SOFT);
    const struct task *task = in_interrupt ? NULL : timeline_task_on(timers->timeline, event->cpu);
    /* A start by an unknown task says no more than none would. */
    if (!task) {
        note_start(timers, event->timer.id,
                   in_interrupt || timeline_knows_task_on(timers->timeline, event->cpu));
        return;
    }
    if (timers->armed.count == MOST_TIMERS) {
        note_start(timers, timers->oldest->id, false);
        forget(timers, timers->oldest);
    }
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
                            .mode = event->timer.mode,
                            .older = timers->newest};
    *(timers->newest ? &timers->newest->newer : &timers->oldest) = timer;
    timers->newest = timer;
}

static void stop_firing(struct timers_cpu *cpu, size_t index)
{
    for (cpu->firing_count--; index < cpu->firing_count; index++)
        cpu->firing[index] = cpu->firing[index + 1];
}

static struct batches *batches_on(struct timers *timers, uint32_t cpu)
{
    const struct task *current = timeline_task_on(timers->timeline, cpu);
    return current ? &state_of(timers, current)->batches : &ITEM(timers->cpus, cpu)->batches;
}

static struct batch batch_of(struct batches *batches, const struct event *entry)
{
    struct batch *last = &batches->last;
    if (batches->in_softirq && (entry->flags & (FLAGS_HARD | FLAGS_SOFT)) == FLAGS_SOFT) {
        if (batches->softirq_first == 0)
            batches->softirq_first = entry->time;
        return (struct batch){entry->timer.now, batches->softirq_first, entry->cpu};
    }
    if (last->now != entry->timer.now || last->cpu != entry->cpu || last->time == 0)
        *last = (struct batch){entry->timer.now, entry->time, entry->cpu};
    return *last;
}

static void add_softirq(struct timers *timers, const struct event *event)
{
    struct batches *batches = batches_on(timers, event->cpu);
    batches->in_softirq =
        event->kind == EVENT_SOFT_ENTRY && event->softirq.vector == HRTIMER_SOFTIRQ;
    batches->softirq_first = 0;
}

static void enter(struct timers *timers, const struct event *event)
{
    const struct batch batch = batch_of(batches_on(timers, event->cpu), event);
    struct timers_cpu *cpu = ITEM(timers->cpus, event->cpu);
    const struct timer *timer = map_find(&timers->armed, event->timer.id);
    if (timer ? timer->soft_expires <= event->timer.now : !was_started(timers, event->timer.id)) {
        if (cpu->firing_count == MOST_FIRING)
            stop_firing(cpu, 0);
        cpu->firing[cpu->firing_count++] =
            (struct firing){timer ? *timer : (struct timer){.id = event->timer.id}, batch};
    }
    if (timer)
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

static void wake(struct timers *timers, const struct event *event)
{
    const struct task *task = timeline_task(timers->timeline, event->wake.task.tid);
    struct timers_cpu *cpu = ITEM(timers->cpus, event->cpu);
    if (event->kind == EVENT_WAKEUP_NEW)
        return;
    if (task)
        state_of(timers, task)->woken_moment = timeline_moment(timers->timeline);
    for (size_t i = cpu->firing_count; i-- > 0;) {
        const struct firing *firing = &cpu->firing[i];
        if (!is_armed_by(&firing->timer, task))
            continue;
        struct timers_task *state = state_of(timers, task);
        state->has_clock = true;
        state->clock = firing->batch;
        timers->wake = (struct timer_wake){task, firing->timer,
                                           on_trace_clock(firing->timer.soft_expires, state->clock),
                                           on_trace_clock(firing->timer.expires, state->clock), 0};
        stop_firing(cpu, i);
        return;
    }
    if (cpu->firing_count > 0 && cpu->firing[cpu->firing_count - 1].timer.tid == IDLE_TID) {
        timers->woken_unawares = task;
        cpu->firing_count--;
    }
}

static void expire_at_once(struct timers *timers, const struct event *event)
{
    const struct timer *timer = map_find(&timers->armed, event->timer.id);
    const struct task *task = timeline_task_on(timers->timeline, event->cpu);
    if (!timer || !is_armed_by(timer, task))
        return;
    const struct timers_task *state = state_of(timers, task);
    const uint64_t reckoned =
        state->has_clock ? on_trace_clock(timer->soft_expires, state->clock) : UINT64_MAX;
    timers->wake =
        (struct timer_wake){task, *timer, time_within(reckoned, 0, timer->armed_at), 0, 0};
    forget(timers, timer);
}

static void forget_all(struct timers *timers, const struct event *damage)
{
    while (timers->oldest)
        forget(timers, timers->oldest);
    timers->cpus.len = 0;
    forget_starts(timers);
    /* After a seam, the clocks may be others. */
    if (damage->kind == EVENT_SEAM)
        timers->of_slot.len = 0;
}

static void on_event(void *context, const struct event *event)
{
    struct timers *timers = context;
    timers->wake.task = timers->woken_unawares = NULL;
    if (kind_is(event->kind, CLASS_DAMAGE))
        forget_all(timers, event);
    else if (kind_is(event->kind, CLASS_WAKE))
        wake(timers, event);
    else if (kind_is(event->kind, CLASS_SOFTIRQ))
        add_softirq(timers, event);
    else if (event->kind == EVENT_SWITCH || event->timer.id == 0)
        return;
    else if (event->kind == EVENT_TIMER_EXPIRED)
        expire_at_once(timers, event);
    else if (event->kind == EVENT_TIMER_START)
        start(timers, event);
    else if (event->kind == EVENT_TIMER_ENTRY)
        enter(timers, event);
    else
        leave(timers, event);
}

static void visit_timer(const struct timers *timers, const struct timer *timer,
                        timer_visitor *visit, void *context)
{
    const struct task *task = timeline_task(timers->timeline, timer->tid);
    if (is_armed_by(timer, task))
        visit(context, task, timer, timer->moment > timers->of_slot.at[task->slot].woken_moment);
}

void timers_visit(const struct timers *timers, timer_visitor *visit, void *context)
{
    for (const struct timer *timer = timers->oldest; timer; timer = timer->newer)
        visit_timer(timers, timer, visit, context);
    for (size_t cpu = 0; cpu < timers->cpus.len; cpu++)
        for (size_t i = 0; i < timers->cpus.at[cpu].firing_count; i++)
            visit_timer(timers, &timers->cpus.at[cpu].firing[i].timer, visit, context);
}

static void on_free(void *context)
{
    struct timers *timers = context;
    map_clear(&timers->armed);
    forget_starts(timers);
    free(timers->cpus.at);
    free(timers->of_slot.at);
}

struct stage timers_stage(struct timers *timers, const struct pass *pass)
{
    *timers = (struct timers){.timeline = &pass->timeline};
    return (struct stage){timers,
                          CLASS_SWITCH | CLASS_WAKE | CLASS_TIMER | CLASS_SOFTIRQ | CLASS_DAMAGE,
                          on_event, .on_free = on_free};
}
