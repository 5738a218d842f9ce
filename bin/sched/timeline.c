/*
 * The state machine. A false maximum is the worst fault it could have, so wherever the trace is
 * damaged it drops the intervals in doubt.
 */
#include "bin/sched/timeline.h"

#include "bin/trace/tracepoints.h"

/* The state of a task that leaves its CPU in that one of the kernel's; UNKNOWN if it has ended. */
static inline enum state state_after(uint64_t left)
{
    enum { NO_LOAD = 1024 };
    if (left <= LEFT_INTERRUPTIBLY)
        return left == LEFT_RUNNABLE ? PREEMPTED : SLEEPING;
    /* The bit that marks a preemption varies by version. */
    if (left == LEFT_PREEMPTED || left == 1024 || left == 2048 || left == 4096)
        return PREEMPTED;
    if (left & LEFT_UNINTERRUPTIBLY && !(left & NO_LOAD))
        return SLEEPING_UNINTERRUPTIBLY;
    return left == LEFT_DEAD || left == LEFT_ZOMBIE ? UNKNOWN : SLEEPING;
}

struct timeline timeline_new(struct listener listener, struct guard guard)
{
    return (struct timeline){.listener = listener, .guard = guard, .resets = 1};
}

/* Tasks. */

/* One that is new, or was last seen before a reset, is in no state that is known. */
static COLD struct task *meet_task(struct timeline *timeline, uint32_t tid)
{
    struct task *task = map_get(&timeline->tasks, tid, sizeof *task);
    if (task->resets == timeline->resets)
        return task;
    if (task->resets == 0) {
        task->id.tid = tid;
        task->id.birth = timeline->births++;
        task->slot = timeline->free_slots.len > 0
                         ? timeline->free_slots.at[--timeline->free_slots.len]
                         : (uint32_t)timeline->tasks.count - 1;
    }
    task->resets = timeline->resets;
    task->state = UNKNOWN;
    task->has_unproved_cpu = false;
    return task;
}

/* The task, brought up to date with what the event says of it. NULL for the idle task. */
ALWAYS_INLINE struct task *find_task(struct timeline *timeline, const struct subject *subject,
                                     bool has_prio)
{
    if (subject->tid == IDLE_TID)
        return NULL;
    struct task **recent = &timeline->recent[subject->tid % RECENT_TASKS], *task = *recent;
    if (!task || task->id.tid != subject->tid || task->resets != timeline->resets)
        task = *recent = meet_task(timeline, subject->tid);
    /* A fixed length is the quickest to copy. */
    memcpy(task->id.name, subject->name.at, COMM_MOST + 1);
    if (subject->name.len > COMM_MOST)
        memcpy(task->id.name, subject->name.at, sizeof task->id.name);
    task->id.name_len = (uint8_t)subject->name.len;
    if (has_prio) {
        task->id.prio = subject->prio;
        task->id.has_prio = true;
    }
    return task;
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
    APPEND(timeline->free_slots) = task->slot;
    timeline->recent[task->id.tid % RECENT_TASKS] = NULL;
    map_remove(&timeline->tasks, task->id.tid, NULL);
}

ALWAYS_INLINE void end_interval(struct timeline *timeline, const struct task *task,
                                enum state state, const struct event *event)
{
    const struct interval interval = {
        .start = task->since,
        .duration = event->time - task->since,
        .state = state,
        .cpu = is_sleep(state) ? task->cpu : event->cpu,
        .stamp = {timeline->moment, state == RUNNING ? RISK_NONE : RISK_ANY_GAP},
    };
    if (event->time < task->since) {
        damage_note(&timeline->damage.reversals, event);
        return;
    }
    if (is_delay(state))
        timeline->guard.on_delay(timeline->guard.context, task, &interval);
    if (timeline->listener.states >> state & 1)
        timeline->listener.on_interval(timeline->listener.context, task, &interval);
}

static inline void begin_interval(struct task *task, enum state state, const struct event *event,
                                  bool waking)
{
    task->since = event->time;
    task->cpu = event->cpu;
    task->state = (uint8_t)state;
    task->waking = waking;
}

static bool runs_on(const struct task *task, uint32_t cpu)
{
    return task->state == RUNNING && task->cpu == cpu;
}

/* Time. */

enum { LEAP = 1000000000 };

/* Time leaps ahead, or falls back. If it does the one and then the other, the leap was a stray
 * time. */
static COLD bool jump(struct timeline *timeline, struct cpu *cpu, const struct event *event)
{
    if (event->time > cpu->time) {
        cpu->leap_from = cpu->time;
        cpu->leap_to = event->time;
        cpu->leap_moment = timeline->moment;
        return true;
    }
    if (cpu->time == cpu->leap_to && cpu->leap_from > 0 && event->time >= cpu->leap_from &&
        cpu->time - event->time > LEAP)
        timeline->guard.on_gap(
            timeline->guard.context,
            &(struct gap){cpu->leap_moment, cpu->leap_moment, RISK_ANY_GAP, cpu->leap_from});
    damage_note(&timeline->damage.reversals, event);
    return false;
}

/* False if the switch or wake is earlier than the last on its CPU, and so begins no interval. */
static inline bool keep_time(struct timeline *timeline, struct cpu *cpu, const struct event *event)
{
    const bool in_order = event->time - cpu->time <= LEAP || jump(timeline, cpu, event);
    cpu->time = event->time;
    return in_order;
}

/* Switches. */

enum { BATCH = 512 };

/* Only the task that was left running is in doubt: a trace of some pids is sound for those. */
static COLD void break_chain(struct timeline *timeline, const struct event *event,
                             uint32_t last_tid)
{
    struct task *task = map_find(&timeline->tasks, last_tid);
    if (task && runs_on(task, event->cpu))
        task->state = UNKNOWN;
    timeline->last_break = event->time;
    damage_note(&timeline->damage.broken_chains, event);
}

static inline void leave(struct timeline *timeline, struct task *task, const struct event *event,
                         bool in_order)
{
    const enum state state = state_after(event->switched.state);
    const bool ran = runs_on(task, event->cpu);
    if (ran)
        end_interval(timeline, task, RUNNING, event);
    if (state == UNKNOWN) {
        end_task(timeline, task);
        return;
    }
    begin_interval(task, in_order ? state : UNKNOWN, event,
                   state != PREEMPTED && ran && task->waking);
    task->may_be_frozen = event->switched.state == LEFT_RUNNABLE;
    task->has_unproved_cpu = false;
    tell(timeline, task, TASK_LEFT, event);
}

static inline void arrive(struct timeline *timeline, struct task *task, const struct event *event,
                          bool in_order)
{
    /* Linux logs sched_waking even for a task that is still leaving its CPU: it never slept. */
    const enum state state = is_sleep(task->state) && task->waking ? WOKEN : task->state;
    if (is_sleep(state))
        timeline->damage.sleeper_arrived = true;
    if (state != UNKNOWN && state != RUNNING)
        end_interval(timeline, task, state, event);
    begin_interval(task, in_order ? RUNNING : UNKNOWN, event, false);
    task->has_unproved_cpu = false;
}

static void add_switch(struct timeline *timeline, const struct event *event)
{
    timeline->now = event->time;
    struct cpu *cpu = ITEM(timeline->cpus, event->cpu);
    const bool in_order = keep_time(timeline, cpu, event);
    if (cpu->tid != event->switched.prev.tid && cpu->resets == timeline->resets)
        break_chain(timeline, event, cpu->tid);
    cpu->tid = event->switched.next.tid;
    cpu->resets = timeline->resets;
    cpu->sound_until = timeline->moment;
    cpu->switch_time = event->time;

    struct task *leaving = find_task(timeline, &event->switched.prev, true);
    if (leaving)
        leave(timeline, leaving, event, in_order);
    else if (event->switched.state == LEFT_INTERRUPTIBLY)
        damage_note(&timeline->damage.shifted_states, event);
    struct task *arriving = find_task(timeline, &event->switched.next, true);
    if (arriving)
        arrive(timeline, arriving, event, in_order);
    if (timeline->moment >= timeline->batch_end) {
        timeline->batch_end = timeline->moment + BATCH + timeline->cpus.len;
        timeline->guard.on_batch(timeline->guard.context);
    }
}

/* Wakes. */

static void name_cpu(struct timeline *timeline, uint32_t number, const struct event *event)
{
    struct cpu *cpu = ITEM(timeline->cpus, number);
    if (!cpu->is_named)
        cpu->named_line = event->line;
    cpu->is_named = true;
}

/* A sched_waking names the CPU on which the task last ran. It ran there again only if it is woken
 * anew. */
static COLD void note_target(struct timeline *timeline, struct task *task,
                             const struct event *event)
{
    const uint32_t target = event->wake.target_cpu;
    const bool never_switched = target != NO_CPU && ITEM(timeline->cpus, target)->resets == 0;
    const bool waking = event->kind == EVENT_WAKING;
    if (never_switched && !waking)
        name_cpu(timeline, target, event);
    if (task->has_unproved_cpu && waking)
        name_cpu(timeline, task->unproved_cpu, event);
    task->has_unproved_cpu = never_switched && waking;
    task->unproved_cpu = target;
}

static inline void wake(struct timeline *timeline, struct task *task, const struct event *event,
                        bool in_order)
{
    const bool waking = event->kind == EVENT_WAKING;
    /* Linux logs no sched_waking for a task that is truly runnable. */
    if (task->state == PREEMPTED && task->may_be_frozen && waking)
        task->state = SLEEPING;
    if (task->state == PREEMPTED)
        return;
    if (task->state == RUNNING || (task->state == WOKEN && task->waking && !waking)) {
        task->waking = waking;
        tell(timeline, task, task->state == RUNNING ? TASK_WOKEN_EARLY : TASK_WAKE_CONFIRMED,
             event);
        return;
    }
    if (is_sleep(task->state))
        end_interval(timeline, task, task->state, event);
    begin_interval(task, in_order ? WOKEN : UNKNOWN, event, waking);
    tell(timeline, task, TASK_WOKEN, event);
}

static void add_wake(struct timeline *timeline, const struct event *event)
{
    timeline->now = event->time;
    const bool in_order = keep_time(timeline, ITEM(timeline->cpus, event->cpu), event);
    const uint32_t target = event->wake.target_cpu;
    if (event->kind != EVENT_WAKEUP_NEW)
        timeline->damage.has_wakes = true;
    else if (map_find(&timeline->tasks, event->wake.task.tid))
        end_task(timeline, map_find(&timeline->tasks, event->wake.task.tid));
    struct task *task = find_task(timeline, &event->wake.task, true);
    if (!task)
        return;
    if (task->has_unproved_cpu || target >= timeline->cpus.len ||
        timeline->cpus.at[target].resets == 0)
        note_target(timeline, task, event);
    wake(timeline, task, event, in_order);
}

static void add_charge(struct timeline *timeline, const struct event *event)
{
    timeline->now = event->time;
    struct task *task = find_task(timeline, &event->charge.task, false);
    if (!task)
        return;
    task->has_unproved_cpu = false;
    tell(timeline, task, TASK_CHARGED, event);
}

/* Damage. */

/* A marker that names no CPU may be that of the one whose last switch is the oldest. */
static struct cpu stalest_cpu(const struct timeline *timeline)
{
    struct cpu stalest = {0};
    for (size_t i = 0; i < timeline->cpus.len; i++) {
        const struct cpu *cpu = &timeline->cpus.at[i];
        if (cpu->sound_until > 0 &&
            (stalest.sound_until == 0 || cpu->sound_until < stalest.sound_until))
            stalest = *cpu;
    }
    return stalest;
}

/* Its gap began at the CPU's last switch, or with the trace. Meanwhile any task may have run there
 * unseen, and seems to wait. */
static COLD void add_marker(struct timeline *timeline, const struct event *event)
{
    struct damage *damage = &timeline->damage;
    struct cpu unnamed = event->cpu == NO_CPU ? stalest_cpu(timeline) : (struct cpu){0};
    struct cpu *cpu = event->cpu == NO_CPU ? &unnamed : ITEM(timeline->cpus, event->cpu);
    damage_note(&damage->markers, event);
    damage->lost_events += event->marker.lost;
    damage->has_uncounted_loss |= event->marker.lost == 0;
    timeline->guard.on_gap(
        timeline->guard.context,
        &(struct gap){cpu->sound_until + 1, timeline->moment, RISK_ANY_GAP, cpu->switch_time});
    cpu->sound_until = timeline->moment;
    timeline->resets++;
}

static COLD void add_seam(struct timeline *timeline, const struct event *event)
{
    const bool joined = event->seam.cause == SEAM_JOINED;
    damage_note(joined ? &timeline->damage.joins : &timeline->damage.lost_lines, event);
    timeline->resets++;
    /* Another trace has another clock. */
    timeline->last_break = joined ? 0 : timeline->last_break;
    for (size_t i = 0; joined && i < timeline->cpus.len; i++)
        timeline->cpus.at[i].time = 0;
}

void timeline_add(void *context, const struct event *event)
{
    struct timeline *timeline = context;
    if (timeline->listener.on_event)
        timeline->listener.on_event(timeline->listener.context, event);
    timeline->moment++;
    if (event->kind == EVENT_SWITCH)
        add_switch(timeline, event);
    else if (event->kind == EVENT_CHARGE)
        add_charge(timeline, event);
    else if (kind_is(event->kind, CLASS_WAKE))
        add_wake(timeline, event);
    else if (event->kind == EVENT_MARKER)
        add_marker(timeline, event);
    else if (event->kind == EVENT_SEAM)
        add_seam(timeline, event);
    else if (event->kind == EVENT_RING_FULL)
        timeline->damage.ring_was_full = true;
}

void timeline_list_edges(const struct timeline *timeline, moment_list *edges)
{
    edges->len = 0;
    for (size_t i = 0; i < timeline->cpus.len; i++) {
        const struct cpu *cpu = &timeline->cpus.at[i];
        if (cpu->sound_until > 0)
            APPEND(*edges) = cpu->sound_until;
        /* The CPU's next event may show that the leap was a stray time. */
        if (cpu->leap_to == cpu->time && cpu->leap_from > 0) {
            APPEND(*edges) = cpu->leap_moment - 1;
            APPEND(*edges) = cpu->leap_moment;
        }
    }
}

void timeline_finish(struct timeline *timeline)
{
    for (size_t i = 0; i < timeline->cpus.len; i++) {
        const struct cpu *cpu = &timeline->cpus.at[i];
        char name[2 * NUMBER_ROOM] = "CPU ";
        if (cpu->is_named && cpu->resets == 0)
            tally_add(&timeline->damage.missing_cpus, cpu->named_line,
                      slice_between(name, put_unsigned(name + 4, i)));
    }
}

void timeline_free(struct timeline *timeline)
{
    const struct task *task;
    for (size_t index = 0; (task = map_next(&timeline->tasks, &index)) != NULL;)
        tell(timeline, task, TASK_ENDED, NULL);
    map_clear(&timeline->tasks);
    free(timeline->free_slots.at);
    free(timeline->cpus.at);
}
