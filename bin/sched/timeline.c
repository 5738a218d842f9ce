/*
 * The state machine. A false maximum is the worst fault it could have, so wherever the trace is
 * damaged it drops the intervals in doubt.
 */
#include "bin/sched/timeline.h"

enum leaving {
    LEAVES_PREEMPTED,
    LEAVES_RUNNABLE,
    LEAVES_INTERRUPTIBLY,
    LEAVES_UNINTERRUPTIBLY,
    LEAVES_OTHERWISE,
    LEAVES_FOR_GOOD
};

/* The bit that marks a preemption varies by the kernel's version. */
static inline enum leaving leaving_of(uint64_t state)
{
    enum { NO_LOAD = 1024 };
    if (state <= LEFT_INTERRUPTIBLY)
        return state == LEFT_RUNNABLE ? LEAVES_RUNNABLE : LEAVES_INTERRUPTIBLY;
    if (state == LEFT_PREEMPTED || state == 1024 || state == 2048 || state == 4096)
        return LEAVES_PREEMPTED;
    if (state & LEFT_UNINTERRUPTIBLY && !(state & NO_LOAD))
        return LEAVES_UNINTERRUPTIBLY;
    return state == LEFT_DEAD || state == LEFT_ZOMBIE ? LEAVES_FOR_GOOD : LEAVES_OTHERWISE;
}

void timeline_add_cpus(struct timeline *timeline, uint32_t last)
{
    while (timeline->cpus.len <= last)
        APPEND(timeline->cpus) = (struct cpu){0};
}

/* A task that is new, or that was last seen in another era. */
static struct task *meet_task(struct timeline *timeline, uint32_t tid)
{
    struct task *task = map_get(&timeline->tasks, tid, sizeof *task);
    if (task->era == 0) {
        task->id.tid = tid;
        task->id.birth = timeline->births++;
    }
    task->era = timeline->era;
    task->state = UNKNOWN;
    task->names_unheard = false;
    return task;
}

/* The task, brought up to date with what the event says of it. NULL for the idle task. */
static inline struct task *find_task(struct timeline *timeline, const struct subject *subject,
                                     bool has_prio)
{
    if (subject->tid == IDLE_TID)
        return NULL;
    struct task *task = map_find(&timeline->tasks, subject->tid);
    if (!task || task->era != timeline->era)
        task = meet_task(timeline, subject->tid);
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

static void end_task(struct timeline *timeline, struct task *task)
{
    if (timeline->listener.on_end)
        timeline->listener.on_end(timeline->listener.context, task);
    map_remove(&timeline->tasks, task->id.tid, NULL);
}

static inline void step(const struct timeline *timeline, struct task *task, enum step step,
                        const struct event *event)
{
    if (timeline->listener.on_step)
        timeline->listener.on_step(timeline->listener.context, task, step, event);
}

static void filter_interval(struct timeline *timeline, struct task *task,
                            const struct interval *interval)
{
    const bool keeps_place = filter_keeps_place(timeline->filter, interval->cpu, interval->start);
    if (!filter_keeps_task(timeline->filter, &task->id))
        return;
    if (keeps_place && timeline->listener.states >> interval->state & 1)
        timeline->listener.on_interval(timeline->listener.context, task, interval);
    else if (is_delay(interval->state))
        hold_add(&timeline->hold, interval->state, interval->duration, 0);
}

/* Every delay of a task that is kept is held, reported or not: it takes them all to tell if one is
 * starved. */
static inline void end_interval(struct timeline *timeline, struct task *task, enum state state,
                                const struct event *event)
{
    const struct interval interval = {task->since, event->time - task->since, state,
                                      is_sleep(state) ? task->cpu : event->cpu};
    if (event->time < task->since)
        damage_note(&timeline->damage.reversals, event);
    else if (timeline->listener.states >> state & 1 && !timeline->filter->is_set)
        timeline->listener.on_interval(timeline->listener.context, task, &interval);
    else if (timeline->filter->is_set || is_delay(state))
        filter_interval(timeline, task, &interval);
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

/* Only the task that was left running is in doubt: a trace of some pids is sound for those. */
static void break_chain(struct timeline *timeline, const struct event *event, uint32_t last_tid)
{
    struct task *task = map_find(&timeline->tasks, last_tid);
    if (task && runs_on(task, event->cpu))
        task->state = UNKNOWN;
    timeline->last_break = event->time;
    damage_note(&timeline->damage.broken_chains, event);
}

enum { LEAP = 1000000000, MOST_ENDED = 2 };

/* Time leaps ahead, or falls back. If it does the one and then the other, the leap was the stray
 * time. */
static bool jump(struct timeline *timeline, struct cpu *cpu, const struct event *event)
{
    if (event->time > cpu->time) {
        cpu->leap_from = cpu->time;
        cpu->leap_to = event->time;
        cpu->leap_position = timeline->hold.next;
        return true;
    }
    if (cpu->time == cpu->leap_to && cpu->leap_from > 0 && event->time >= cpu->leap_from &&
        cpu->time - event->time > LEAP)
        hold_withdraw(&timeline->hold, cpu->leap_position, cpu->leap_position + MOST_ENDED);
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

static inline void leave(struct timeline *timeline, struct task *task, const struct event *event,
                         bool in_order)
{
    const bool ran = runs_on(task, event->cpu);
    if (ran)
        end_interval(timeline, task, RUNNING, event);
    if (leaving_of(event->switched.state) == LEAVES_FOR_GOOD) {
        end_task(timeline, task);
        return;
    }
    const bool is_ready = leaving_of(event->switched.state) <= LEAVES_RUNNABLE;
    const enum state state = is_ready ? PREEMPTED
                             : leaving_of(event->switched.state) == LEAVES_UNINTERRUPTIBLY
                                 ? SLEEPING_UNINTERRUPTIBLY
                                 : SLEEPING;
    begin_interval(task, in_order ? state : UNKNOWN, event, !is_ready && ran && task->waking);
    task->may_be_frozen = leaving_of(event->switched.state) == LEAVES_RUNNABLE;
    task->names_unheard = false;
    step(timeline, task, STEP_LEAVES, event);
}

static inline void arrive(struct timeline *timeline, struct task *task, const struct event *event,
                          bool in_order)
{
    /* Linux logs sched_waking even for a task that is still leaving its CPU: it never slept. */
    const enum state state = is_sleep(task->state) && task->waking ? WOKEN : task->state;
    if (is_sleep(state))
        timeline->damage.sleeper_arrived = true;
    if (state > RUNNING)
        end_interval(timeline, task, state, event);
    begin_interval(task, in_order ? RUNNING : UNKNOWN, event, false);
    task->names_unheard = false;
}

static void take_switch(struct timeline *timeline, const struct event *event)
{
    struct cpu *cpu = timeline_cpu(timeline, event->cpu);
    const bool in_order = keep_time(timeline, cpu, event);
    if (cpu->tid != event->switched.prev.tid && cpu->era == timeline->era)
        break_chain(timeline, event, cpu->tid);
    cpu->tid = event->switched.next.tid;
    cpu->era = timeline->era;

    struct task *leaving = find_task(timeline, &event->switched.prev, true);
    if (leaving)
        leave(timeline, leaving, event, in_order);
    else if (leaving_of(event->switched.state) == LEAVES_INTERRUPTIBLY)
        damage_note(&timeline->damage.shifted_states, event);
    struct task *arriving = find_task(timeline, &event->switched.next, true);
    if (arriving)
        arrive(timeline, arriving, event, in_order);
    cpu->gap_start = timeline->hold.next;
    cpu->gap_time = event->time;
    if (timeline->hold.next >= timeline->release_at)
        timeline_release(timeline);
}

static void name_cpu(struct timeline *timeline, uint32_t number, const struct event *event)
{
    struct cpu *cpu = timeline_cpu(timeline, number);
    if (!cpu->is_named)
        cpu->named_line = event->line;
    cpu->is_named = true;
}

/* A sched_waking names the CPU on which the task last ran. It ran there again only if it is woken
 * anew. */
static void note_target(struct timeline *timeline, struct task *task, const struct event *event)
{
    const bool is_unheard = event->wake.target_cpu != NO_CPU &&
                            timeline_cpu(timeline, event->wake.target_cpu)->era == 0;
    const bool waking = event->kind == EVENT_WAKING;
    if (is_unheard && !waking)
        name_cpu(timeline, event->wake.target_cpu, event);
    if (task->names_unheard && waking)
        name_cpu(timeline, task->unheard_cpu, event);
    task->names_unheard = is_unheard && waking;
    task->unheard_cpu = event->wake.target_cpu;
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
        step(timeline, task, task->state == RUNNING ? STEP_WOKEN_EARLY : STEP_WAKE_CONFIRMED,
             event);
        return;
    }
    if (is_sleep(task->state))
        end_interval(timeline, task, task->state, event);
    begin_interval(task, in_order ? WOKEN : UNKNOWN, event, waking);
    step(timeline, task, STEP_WOKEN, event);
}

static void take_wake(struct timeline *timeline, const struct event *event)
{
    const bool in_order = keep_time(timeline, timeline_cpu(timeline, event->cpu), event);
    if (event->kind != EVENT_WAKEUP_NEW)
        timeline->damage.has_wakes = true;
    else if (map_find(&timeline->tasks, event->wake.task.tid))
        end_task(timeline, map_find(&timeline->tasks, event->wake.task.tid));
    struct task *task = find_task(timeline, &event->wake.task, true);
    if (!task)
        return;
    if (task->names_unheard || event->wake.target_cpu >= timeline->cpus.len ||
        timeline->cpus.at[event->wake.target_cpu].era == 0)
        note_target(timeline, task, event);
    wake(timeline, task, event, in_order);
}

static void take_charge(struct timeline *timeline, const struct event *event)
{
    struct task *task = find_task(timeline, &event->charge.task, false);
    struct filter *filter = timeline->filter;
    timeline->has_charges = true;
    if (!task)
        return;
    task->names_unheard = false;
    if (!timeline->listener.on_charge)
        return;
    const bool keeps_place = !filter->is_set || filter_keeps_place(filter, event->cpu, event->time);
    if (!filter->is_set || (filter_keeps_task(filter, &task->id) && keeps_place))
        timeline->listener.on_charge(timeline->listener.context, task, event->charge.nsec);
}

static void take_mark(struct timeline *timeline, const struct event *event)
{
    struct damage *damage = &timeline->damage;
    if (event->kind == EVENT_RING_FULL) {
        damage->ring_was_full = true;
        return;
    }
    timeline->era++;
    if (event->kind == EVENT_MARKER) {
        timeline_take_gap(timeline, event);
    } else if (event->seam.cause == SEAM_LINES_LOST) {
        damage_note(&damage->cut_lines, event);
    } else {
        damage_note(&damage->joins, event);
        /* Another trace has another clock. */
        timeline->last_break = 0;
        for (size_t i = 0; i < timeline->cpus.len; i++)
            timeline->cpus.at[i].time = 0;
    }
}

void timeline_take(void *context, const struct event *event)
{
    struct timeline *timeline = context;
    if (kind_is(event->kind, CLASS_DAMAGE)) {
        take_mark(timeline, event);
        return;
    }
    timeline->now = event->time;
    if (event->kind == EVENT_SWITCH)
        take_switch(timeline, event);
    else if (event->kind == EVENT_CHARGE)
        take_charge(timeline, event);
    else
        take_wake(timeline, event);
}

void timeline_take_with_causes(void *context, const struct event *event)
{
    const struct timeline *timeline = context;
    timeline->listener.on_event(timeline->listener.context, event);
    if (kind_is(event->kind, TIMELINE_CLASSES | CLASS_DAMAGE))
        timeline_take(context, event);
}
