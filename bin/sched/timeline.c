/*
 * The state machine. A false maximum is the worst fault it could have, so wherever the trace is
 * damaged it drops the intervals in doubt.
 *
 * Nearly every switch and wake is just what was expected, and goes straight to the machine. The
 * others pass through add_any_switch or add_any_wake, which first deal with what is new or wrong.
 */
#include "bin/sched/timeline.h"

#include "bin/trace/tracepoints.h"

/* The state of a task that leaves its CPU in that one of the kernel's; UNKNOWN if it has ended. */
static inline enum state state_after(uint64_t left)
{
    if (USUALLY(left <= LEFT_INTERRUPTIBLY))
        return left == LEFT_RUNNABLE ? PREEMPTED : SLEEPING;
    if (left_preempted(left))
        return PREEMPTED;
    if (left & LEFT_UNINTERRUPTIBLY && !(left & LEFT_NO_LOAD))
        return SLEEPING_UNINTERRUPTIBLY;
    return left == LEFT_DEAD || left == LEFT_ZOMBIE ? UNKNOWN : SLEEPING;
}

void timeline_start(struct timeline *timeline, struct listener listener, struct guard guard,
                    bool pinned)
{
    *timeline = (struct timeline){
        .listener = listener,
        .cpus = {.roster = &timeline->roster, .guard = guard, .are_pinned = pinned},
    };
    roster_start(&timeline->roster);
}

static inline void tell(const struct timeline *timeline, const struct task *task,
                        enum change change, const struct event *event)
{
    if (SELDOM(timeline->listener.changes & change))
        timeline->listener.on_change(timeline->listener.context, task, change, event);
}

static COLD void end_task(struct timeline *timeline, const struct task *task)
{
    tell(timeline, task, TASK_ENDED, NULL);
    roster_remove(&timeline->roster, task);
}

/* The first event is never one that was expected. */
static void note_first_time(struct timeline *timeline, const struct event *event)
{
    if (!timeline->has_begun)
        timeline->first_time = event->time;
    timeline->has_begun = true;
}

/* Intervals. */

static inline enum risk risk_of(const struct cpus *cpus, const struct task *task, enum state state)
{
    if (state == RUNNING)
        return cpus->leap_moment == cpus->moment ? RISK_STRAY : RISK_NONE;
    return task->is_followed ? RISK_LOSS : RISK_ANY_GAP;
}

ALWAYS_INLINE void end_interval(struct timeline *timeline, const struct task *task,
                                enum state state, const struct event *event)
{
    struct cpus *cpus = &timeline->cpus;
    if (event->time < task->since) {
        damage_note(&cpus->damage.reversals, event);
        return;
    }
    const struct interval interval = {
        .start = task->since,
        .duration = event->time - task->since,
        .state = state,
        .cpu = is_sleep(state) ? task->cpu : event->cpu,
        .stamp = {cpus->moment, risk_of(cpus, task, state)},
    };
    if (is_delay(state))
        census_add(&cpus->census, interval.stamp, interval.duration,
                   USUALLY(!cpus->guard.is_kept) || cpus->guard.is_kept(cpus->guard.context, task));
    /* The gap of a silent CPU is sure to withdraw it. */
    if (USUALLY(timeline->listener.states >> state & 1 &&
                (cpus->silent == 0 || interval.stamp.risk != RISK_ANY_GAP)))
        timeline->listener.on_interval(timeline->listener.context, task, &interval);
}

static inline void begin_interval(struct task *task, enum state state, uint64_t time, uint32_t cpu,
                                  bool waking)
{
    task->since = time;
    task->cpu = cpu;
    task->state = (uint8_t)state;
    task->waking = waking;
    task->is_confirmed = false;
    task->has_been_scheduled = true;
}

/* Whether a task that runs on that CPU at one end of the input can be trusted to have run up to
 * that end. */
static bool trusts_ends(const struct timeline *timeline, const struct cpu *cpu)
{
    const struct damage *damage = &timeline->cpus.damage;
    return !cpu->is_silent && damage->mismatches.count == 0 && damage->reversals.count == 0;
}

/* Switches. */

ALWAYS_INLINE void leave(struct timeline *timeline, struct task *task, const struct event *event,
                         bool in_order)
{
    if (task_runs_on(task, event->cpu))
        end_interval(timeline, task, RUNNING, event);
    else
        task->waking = false;
    const enum state state = state_after(event->switched.state);
    if (state == UNKNOWN) {
        end_task(timeline, task);
        return;
    }
    begin_interval(task, in_order ? state : UNKNOWN, event->time, event->cpu,
                   state != PREEMPTED && task->waking);
    task->may_be_frozen = event->switched.state == LEFT_RUNNABLE;
    tell(timeline, task, TASK_LEFT, event);
}

/* Linux logs sched_waking even for a task that is still leaving its CPU: it never slept. */
NEVER_INLINE void end_sleep_by_arrival(struct timeline *timeline, const struct task *task,
                                       const struct event *event)
{
    timeline->cpus.damage.sleeper_arrived |= !task_was_woken_early(task);
    end_interval(timeline, task, task_was_woken_early(task) ? WOKEN : task->state, event);
}

ALWAYS_INLINE void arrive(struct timeline *timeline, struct task *task, const struct event *event,
                          bool in_order)
{
    if (is_delay(task->state))
        end_interval(timeline, task, task->state, event);
    else if (is_sleep(task->state))
        end_sleep_by_arrival(timeline, task, event);
    begin_interval(task, in_order ? RUNNING : UNKNOWN, event->time, event->cpu, false);
    if (task->has_doubtful_cpu)
        cpus_clear_doubt(&timeline->cpus, task);
}

/* A task that leaves at its CPU's very first switch has run there since the input began, unless it
 * was seen meanwhile. */
static COLD void add_first_switch(struct timeline *timeline, const struct cpu *cpu,
                                  const struct event *event)
{
    if (!trusts_ends(timeline, cpu) || timeline->roster.full_reset > 1 ||
        event->time <= timeline->first_time || !event_names_leaver(event))
        return;
    struct task *task = roster_update(&timeline->roster, &event->switched.prev, true);
    if (task && !task->has_been_scheduled)
        begin_interval(task, RUNNING, timeline->first_time, event->cpu, false);
}

ALWAYS_INLINE void switch_tasks(struct timeline *timeline, struct cpu *cpu,
                                const struct event *event, bool in_order)
{
    enum { BATCH = 2048 }; /* and more with many CPUs, whose edges are sorted after each */
    struct cpus *cpus = &timeline->cpus;
    cpu->resets = timeline->roster.resets;
    cpu->left_tid = event->switched.prev.tid;
    cpu->tid = event->switched.next.tid;
    cpu->sound_until = cpus->moment;
    cpu->switch_time = event->time;

    struct task *leaving = roster_update(&timeline->roster, &event->switched.prev, true);
    if (leaving)
        leave(timeline, leaving, event, in_order);
    else if (event->switched.state == LEFT_INTERRUPTIBLY)
        damage_note(&cpus->damage.shifted_states, event);
    struct task *arriving = roster_update(&timeline->roster, &event->switched.next, true);
    if (arriving)
        arrive(timeline, arriving, event, in_order);
    if (cpus->moment >= timeline->batch_end) {
        timeline->batch_end = cpus->moment + BATCH + 32 * cpus->list.len;
        cpus_end_batch(cpus);
    }
}

COLD NEVER_INLINE void add_any_switch(struct timeline *timeline, const struct event *event)
{
    struct cpus *cpus = &timeline->cpus;
    const bool in_order = cpus_take_any_time(cpus, event);
    struct cpu *cpu = &cpus->list.at[event->cpu];
    note_first_time(timeline, event);
    if (!cpus_have_switched(cpus, event->cpu))
        add_first_switch(timeline, cpu, event);
    if (!cpu_expects_switch(cpu, event))
        cpus_check_switch(cpus, cpu, event);
    switch_tasks(timeline, cpu, event, in_order);
}

NEVER_INLINE void add_switch(struct timeline *timeline, const struct event *event)
{
    struct cpus *cpus = &timeline->cpus;
    if (cpus_have_switched(cpus, event->cpu) && cpus_expect_time(cpus, event) &&
        cpu_expects_switch(&cpus->list.at[event->cpu], event))
        switch_tasks(timeline, cpus_take_time(cpus, event), event, true);
    else
        add_any_switch(timeline, event);
}

/* Wakes. */

struct wake {
    const struct event *event;
    uint32_t target;
    bool waking; /* it is a sched_waking */
    bool in_order;
};

static inline void begin_wait(struct timeline *timeline, struct task *task, struct wake wake)
{
    begin_interval(task, wake.in_order ? WOKEN : UNKNOWN, wake.event->time, wake.target,
                   wake.waking);
    tell(timeline, task, TASK_WOKEN, wake.event);
}

NEVER_INLINE void end_interval_and_begin_wait(struct timeline *timeline, struct task *task,
                                              struct wake wake)
{
    if (task->state == WOKEN)
        cpus_note_unseen_run(&timeline->cpus, task, wake.event);
    else if (is_sleep(task->state))
        end_interval(timeline, task, task->state, wake.event);
    begin_wait(timeline, task, wake);
}

/* Whether the task's open interval can end at that time with nothing to note or to tell. */
static inline bool ends_unnoticed(const struct timeline *timeline, const struct task *task,
                                  uint64_t time)
{
    return task->state != WOKEN && !(timeline->listener.states >> task->state & 1) &&
           time >= task->since;
}

ALWAYS_INLINE void wake_task(struct timeline *timeline, struct task *task, struct wake wake)
{
    /* Linux logs no sched_waking for a task that is truly runnable. */
    if (task->state == PREEMPTED && task->may_be_frozen && wake.waking)
        task->state = SLEEPING;
    if (task->state == PREEMPTED)
        return;
    if (task->state == RUNNING) {
        task->waking = wake.waking;
        tell(timeline, task, TASK_WOKEN_EARLY, wake.event);
    } else if (!wake.waking && USUALLY(task->state == WOKEN && task->waking)) {
        task->waking = false;
        task->cpu = wake.target;
        tell(timeline, task, TASK_WAKE_CONFIRMED, wake.event);
    } else if (!wake.waking && task_was_woken_early(task)) {
        task->is_confirmed = true;
        tell(timeline, task, TASK_WAKE_CONFIRMED, wake.event);
    } else if (USUALLY(ends_unnoticed(timeline, task, wake.event->time))) {
        begin_wait(timeline, task, wake);
    } else {
        end_interval_and_begin_wait(timeline, task, wake);
    }
}

COLD NEVER_INLINE void add_any_wake(struct timeline *timeline, const struct event *event)
{
    struct cpus *cpus = &timeline->cpus;
    const uint32_t target = event->wake.target_cpu;
    const struct wake wake = {event, target != NO_CPU ? target : event->cpu,
                              event->kind == EVENT_WAKING, cpus_take_any_time(cpus, event)};
    note_first_time(timeline, event);
    if (event->kind != EVENT_WAKEUP_NEW)
        cpus->damage.has_wakes = true;
    else if (roster_find(&timeline->roster, event->wake.task.tid))
        end_task(timeline, roster_find(&timeline->roster, event->wake.task.tid));
    struct task *task = roster_update(&timeline->roster, &event->wake.task, true);
    if (!task)
        return;
    if (!wake.waking && !cpus_have_switched(cpus, target))
        cpus_note_target(cpus, task, event);
    wake_task(timeline, task, wake);
}

/* A sched_waking, or else a sched_wakeup. */
ALWAYS_INLINE void add_wake(struct timeline *timeline, const struct event *event, bool waking)
{
    struct cpus *cpus = &timeline->cpus;
    struct task *task = roster_recent(&timeline->roster, event->wake.task.tid);
    const uint32_t target = event->wake.target_cpu;
    if (!task || !cpus_expect_time(cpus, event) ||
        (waking ? target == NO_CPU : !cpus_have_switched(cpus, target))) {
        add_any_wake(timeline, event);
        return;
    }
    cpus_take_time(cpus, event);
    cpus->damage.has_wakes = true;
    identity_update(&task->id, &event->wake.task, true);
    wake_task(timeline, task, (struct wake){event, target, waking, true});
}

NEVER_INLINE void add_charge(struct timeline *timeline, const struct event *event)
{
    const struct task *task = roster_update(&timeline->roster, &event->charge.task, false);
    note_first_time(timeline, event);
    timeline->cpus.now = event->time;
    if (task)
        tell(timeline, task, TASK_CHARGED, event);
}

void timeline_add(void *context, const struct event *event)
{
    struct timeline *timeline = context;
    timeline->cpus.moment++;
    if (event->kind == EVENT_SWITCH)
        add_switch(timeline, event);
    else if (event->kind == EVENT_WAKING)
        add_wake(timeline, event, true);
    else if (event->kind == EVENT_WAKEUP)
        add_wake(timeline, event, false);
    else if (event->kind == EVENT_CHARGE)
        add_charge(timeline, event);
    else if (kind_is(event->kind, CLASS_WAKE))
        add_any_wake(timeline, event);
    else if (event->kind == EVENT_LOSS)
        cpus_add_loss(&timeline->cpus, event);
    else if (event->kind == EVENT_SEAM)
        cpus_add_seam(&timeline->cpus, event);
}

void timeline_show_and_add(void *context, const struct event *event)
{
    const struct listener *listener = &((struct timeline *)context)->listener;
    listener->on_event(listener->context, event);
    timeline_add(context, event);
}

void timeline_finish(struct timeline *timeline)
{
    struct cpus *cpus = &timeline->cpus;
    cpus->moment++;
    cpus_finish(cpus);
    for (uint32_t i = 0; i < cpus->list.len; i++) {
        const struct task *task = roster_find(&timeline->roster, cpus->list.at[i].tid);
        if (task && task_runs_on(task, i) && task->since < cpus->now &&
            trusts_ends(timeline, &cpus->list.at[i]))
            end_interval(timeline, task, RUNNING, &(struct event){.cpu = i, .time = cpus->now});
    }
}

void timeline_free(struct timeline *timeline)
{
    const struct task *task;
    for (size_t index = 0; (task = roster_next(&timeline->roster, &index)) != NULL;)
        tell(timeline, task, TASK_ENDED, NULL);
    roster_free(&timeline->roster);
    cpus_free(&timeline->cpus);
}
