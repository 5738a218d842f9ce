/*
 * The state machine. A false maximum is the worst fault it could have, so wherever the trace is
 * damaged it drops the intervals in doubt.
 */
#include "bin/sched/timeline.h"

#include "bin/trace/tracepoints.h"

/* The state of a task that leaves its CPU in that one of the kernel's; UNKNOWN if it has ended. */
static inline enum state state_after(uint64_t left)
{
    if (left <= LEFT_INTERRUPTIBLY)
        return left == LEFT_RUNNABLE ? PREEMPTED : SLEEPING;
    if (left_preempted(left))
        return PREEMPTED;
    if (left & LEFT_UNINTERRUPTIBLY && !(left & LEFT_NO_LOAD))
        return SLEEPING_UNINTERRUPTIBLY;
    return left == LEFT_DEAD || left == LEFT_ZOMBIE ? UNKNOWN : SLEEPING;
}

void timeline_start(struct timeline *timeline, struct stage listener, struct guard guard,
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
    if (timeline->listener.changes & change)
        timeline->listener.on_change(timeline->listener.context, task, change, event);
}

static COLD void end_task(struct timeline *timeline, const struct task *task)
{
    tell(timeline, task, TASK_ENDED, NULL);
    roster_remove(&timeline->roster, task);
}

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
    return task_risk(task);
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
                   !cpus->guard.is_kept || cpus->guard.is_kept(cpus->guard.context, task));
    if (timeline->listener.states >> state & 1 && !timeline_in_gap(timeline, interval.stamp.risk))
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

/* Whether the CPU's first and last tasks can be taken to run to the two ends of the input. */
static bool trusts_ends(const struct timeline *timeline, const struct cpu *cpu)
{
    const struct damage *damage = &timeline->cpus.damage;
    return !cpu->is_silent && damage->mismatches.count == 0 && damage->reversals.count == 0;
}

/* Switches. */

/*
 * Some kernels log a frozen task as R, and some real-time ones a wait for a spinlock as R+. Then
 * nobody has preempted it: the next task is idle, or a lock's owner that has inherited its
 * priority. A deadline task that leaves so is as a rule throttled.
 */
static inline bool may_hide_sleep(const struct event *event)
{
    const struct subject *prev = &event->switched.prev, *next = &event->switched.next;
    return event->switched.state == LEFT_RUNNABLE ||
           (prev->prio >= 0 && (next->tid == IDLE_TID ||
                                (prev->prio < FIRST_ORDINARY_PRIO && next->prio >= prev->prio)));
}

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
    task->may_be_asleep = state == PREEMPTED && may_hide_sleep(event);
    tell(timeline, task, TASK_LEFT, event);
}

ALWAYS_INLINE void arrive(struct timeline *timeline, struct task *task, const struct event *event,
                          bool in_order)
{
    /* Linux logs sched_waking even for a task that is still leaving its CPU: it never slept. */
    const enum state state = task_was_woken_early(task) ? WOKEN : task->state;
    if (is_delay(state) || is_sleep(state))
        end_interval(timeline, task, state, event);
    timeline->cpus.damage.sleeper_arrived |= is_sleep(state);
    begin_interval(task, in_order ? RUNNING : UNKNOWN, event->time, event->cpu, false);
    if (task->has_doubtful_cpu)
        cpus_clear_doubt(&timeline->cpus, task);
}

/*
 * A task that leaves at its CPU's very first switch has run there since the input began, unless it
 * was seen meanwhile.
 */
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

static void add_switch(struct timeline *timeline, const struct event *event)
{
    enum { SWEEP_EVERY = 2048 }; /* or less often with many CPUs, whose edges must be sorted */
    struct cpus *cpus = &timeline->cpus;
    const bool in_order = cpus_take_time(cpus, event);
    struct cpu *cpu = &cpus->list.at[event->cpu];
    note_first_time(timeline, event);
    if (cpu->resets == 0)
        add_first_switch(timeline, cpu, event);
    if (cpu->tid != event->switched.prev.tid || cpu->is_silent)
        cpus_check_switch(cpus, cpu, event);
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
    if (cpus->moment >= timeline->next_sweep) {
        timeline->next_sweep = cpus->moment + SWEEP_EVERY + 32 * cpus->list.len;
        cpus_sweep(cpus);
    }
}

/* Wakes. */

static void wake_task(struct timeline *timeline, struct task *task, const struct event *event,
                      bool in_order)
{
    const bool waking = event->kind == EVENT_WAKING;
    const uint32_t target = event->wake.target_cpu != NO_CPU ? event->wake.target_cpu : event->cpu;
    /* Linux logs no sched_waking for a task that is truly runnable. */
    if (task->state == PREEMPTED && task->may_be_asleep && waking)
        task->state = SLEEPING;
    if (task->state == PREEMPTED)
        return;
    if (task->state == RUNNING) {
        task->waking = waking;
        tell(timeline, task, TASK_WOKEN_EARLY, event);
    } else if (!waking && task->state == WOKEN && task->waking) {
        task->waking = false;
        task->cpu = target;
        tell(timeline, task, TASK_WAKE_CONFIRMED, event);
    } else if (!waking && task_was_woken_early(task)) {
        task->is_confirmed = true;
        tell(timeline, task, TASK_WAKE_CONFIRMED, event);
    } else {
        if (task->state == WOKEN)
            cpus_note_unseen_run(&timeline->cpus, task, event);
        else if (is_sleep(task->state))
            end_interval(timeline, task, task->state, event);
        begin_interval(task, in_order ? WOKEN : UNKNOWN, event->time, target, waking);
        tell(timeline, task, TASK_WOKEN, event);
    }
}

static void add_wake(struct timeline *timeline, const struct event *event)
{
    struct cpus *cpus = &timeline->cpus;
    const bool in_order = cpus_take_time(cpus, event);
    note_first_time(timeline, event);
    if (event->kind != EVENT_WAKEUP_NEW)
        cpus->damage.has_wakes = true;
    else if (timeline_task(timeline, event->wake.task.tid))
        end_task(timeline, timeline_task(timeline, event->wake.task.tid));
    struct task *task = roster_update(&timeline->roster, &event->wake.task, true);
    if (!task)
        return;
    if (event->kind != EVENT_WAKING && !cpus_have_switched(cpus, event->wake.target_cpu))
        cpus_note_target(cpus, task, event);
    wake_task(timeline, task, event, in_order);
}

static void add_charge(struct timeline *timeline, const struct event *event)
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
    else if (kind_is(event->kind, CLASS_WAKE))
        add_wake(timeline, event);
    else if (event->kind == EVENT_CHARGE)
        add_charge(timeline, event);
    else if (event->kind == EVENT_LOSS)
        cpus_add_loss(&timeline->cpus, event);
    else if (event->kind == EVENT_SEAM)
        cpus_add_seam(&timeline->cpus, event);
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

const struct task *timeline_task_on(const struct timeline *timeline, uint32_t cpu)
{
    return timeline_knows_task_on(timeline, cpu) && timeline->cpus.list.at[cpu].tid != IDLE_TID
               ? timeline_task(timeline, timeline->cpus.list.at[cpu].tid)
               : NULL;
}

uint64_t timeline_switch_time(const struct timeline *timeline, uint32_t cpu)
{
    return cpus_have_switched(&timeline->cpus, cpu) ? timeline->cpus.list.at[cpu].switch_time
                                                    : UINT64_MAX;
}
