/*
 * The state machine. A false maximum is the worst fault it could have, so wherever the trace is
 * damaged it drops the intervals in doubt.
 */
#include "bin/sched/timeline.h"

enum { IDLE_TID = 0 };

/* Each loss begins an era, which forgets every open interval and who runs where at no cost. */
static uint64_t era(const struct sched_timeline *timeline)
{
    return timeline->losses.count + 1;
}

static bool is_sleep(enum sched_state state)
{
    return state == SLEEPING || state == SLEEPING_UNINTERRUPTIBLY;
}

/* A perf.data has no lines, so the time says where. */
static void note_damage(struct tally *tally, const struct sched_event *event)
{
    char time[2 * NUMBER_ROOM];
    const char *end = event->line > 0 ? time : put_bytes(put_fixed(time, event->time, 9), " s", 2);
    tally_add(tally, event->line, slice_between(time, end));
}

INLINE struct sched_cpu *find_cpu(struct sched_timeline *timeline, uint32_t number)
{
    while (timeline->cpus.len <= number)
        APPEND(timeline->cpus) = (struct sched_cpu){0};
    return &timeline->cpus.at[number];
}

/* The task, brought up to date with what the event says of it. NULL for the idle task. */
INLINE struct sched_task *find_task(struct sched_timeline *timeline,
                                    const struct sched_subject *subject, bool has_prio)
{
    if (subject->tid == IDLE_TID)
        return NULL;
    struct sched_task *task = map_find(&timeline->tasks, subject->tid);
    if (!task) {
        task = map_get(&timeline->tasks, subject->tid, sizeof *task);
        task->id.tid = subject->tid;
        task->id.birth = timeline->births++;
    }
    /* The readers leave slack after a name, and a fixed length is the quickest to copy. */
    memcpy(task->id.name, subject->name.at, SCHED_COMM_MAX + 1);
    if (subject->name.len > SCHED_COMM_MAX)
        memcpy(task->id.name, subject->name.at, sizeof task->id.name);
    task->id.name_len = (uint8_t)subject->name.len;
    if (has_prio) {
        task->id.prio = subject->prio;
        task->id.has_prio = true;
    }
    if (task->era != era(timeline)) {
        task->era = era(timeline);
        task->state = UNKNOWN;
    }
    return task;
}

static void end_task(struct sched_timeline *timeline, const struct sched_task *task)
{
    if (timeline->listener.on_end)
        timeline->listener.on_end(timeline->listener.context, task);
    map_remove(&timeline->tasks, task->id.tid);
}

INLINE void end_interval(struct sched_timeline *timeline, struct sched_task *task,
                         const struct sched_event *event)
{
    const struct sched_interval interval = {task->since, event->time - task->since, task->state,
                                            is_sleep(task->state) ? task->cpu : event->cpu};
    if (event->time < task->since) {
        note_damage(&timeline->reversals, event);
        return;
    }
    if (interval.duration > timeline->longest_delay && sched_is_delay(interval.state))
        timeline->longest_delay = interval.duration;
    timeline->listener.on_interval(timeline->listener.context, task, &interval);
}

static void begin_interval(struct sched_task *task, enum sched_state state,
                           const struct sched_event *event, bool waking)
{
    task->state = state;
    task->since = event->time;
    task->cpu = event->cpu;
    task->waking = waking;
}

static bool runs_on(const struct sched_task *task, uint32_t cpu)
{
    return task->state == RUNNING && task->cpu == cpu;
}

/* Only the task that was left running is in doubt: a trace of some pids is sound for those. */
static void break_chain(struct sched_timeline *timeline, const struct sched_event *event,
                        uint32_t last_tid)
{
    struct sched_task *task = map_find(&timeline->tasks, last_tid);
    if (task && runs_on(task, event->cpu))
        task->state = UNKNOWN;
    note_damage(&timeline->broken_chains, event);
}

static void leave(struct sched_timeline *timeline, struct sched_task *task,
                  const struct sched_event *event)
{
    const bool ran = runs_on(task, event->cpu);
    if (ran)
        end_interval(timeline, task, event);
    if (event->leaving == LEAVES_FOR_GOOD)
        end_task(timeline, task);
    else if (event->leaving == LEAVES_PREEMPTED)
        begin_interval(task, PREEMPTED, event, false);
    else
        begin_interval(
            task, event->leaving == LEAVES_UNINTERRUPTIBLY ? SLEEPING_UNINTERRUPTIBLY : SLEEPING,
            event, ran && task->waking);
}

static void arrive(struct sched_timeline *timeline, struct sched_task *task,
                   const struct sched_event *event)
{
    /* Linux logs sched_waking even for a task that is still leaving its CPU: it never slept. */
    if (is_sleep(task->state) && task->waking)
        task->state = WOKEN;
    if (task->state != UNKNOWN && task->state != RUNNING)
        end_interval(timeline, task, event);
    begin_interval(task, RUNNING, event, false);
}

static void take_switch(struct sched_timeline *timeline, const struct sched_event *event)
{
    struct sched_cpu *cpu = find_cpu(timeline, event->cpu);
    if (cpu->tid != event->task.tid && cpu->era == era(timeline))
        break_chain(timeline, event, cpu->tid);
    cpu->tid = event->next.tid;
    cpu->era = era(timeline);
    timeline->has_switches = true;

    struct sched_task *leaving = find_task(timeline, &event->task, true);
    if (leaving)
        leave(timeline, leaving, event);
    else if (event->leaving == LEAVES_INTERRUPTIBLY)
        note_damage(&timeline->shifted_states, event);
    struct sched_task *arriving = find_task(timeline, &event->next, true);
    if (arriving)
        arrive(timeline, arriving, event);
}

static void take_wake(struct sched_timeline *timeline, const struct sched_event *event)
{
    if (event->target_cpu != SCHED_NO_CPU && !find_cpu(timeline, event->target_cpu)->targeted) {
        timeline->cpus.at[event->target_cpu].targeted = true;
        timeline->cpus.at[event->target_cpu].targeted_line = event->line;
    }
    if (event->kind == SCHED_WAKEUP_NEW && map_find(&timeline->tasks, event->task.tid))
        end_task(timeline, map_find(&timeline->tasks, event->task.tid));

    struct sched_task *task = find_task(timeline, &event->task, true);
    const bool waking = event->kind == SCHED_WAKING;
    if (!task || task->state == PREEMPTED)
        return;
    if (task->state == RUNNING || (task->state == WOKEN && task->waking && !waking)) {
        task->waking = waking;
        return;
    }
    if (is_sleep(task->state))
        end_interval(timeline, task, event);
    begin_interval(task, WOKEN, event, waking);
}

static void take_charge(struct sched_timeline *timeline, const struct sched_event *event)
{
    struct sched_task *task = find_task(timeline, &event->task, false);
    timeline->has_charges = true;
    if (task && timeline->listener.on_charge)
        timeline->listener.on_charge(timeline->listener.context, task, event->cpu, event->runtime);
}

void sched_take_event(struct sched_timeline *timeline, const struct sched_event *event)
{
    if (event->kind == SCHED_LOSS) {
        note_damage(&timeline->losses, event);
        return;
    }
    timeline->now = event->time;
    if (event->kind == SCHED_SWITCH)
        take_switch(timeline, event);
    else if (event->kind == SCHED_STAT_RUNTIME)
        take_charge(timeline, event);
    else
        take_wake(timeline, event);
}

bool sched_report_damage(const struct sched_timeline *timeline, const char *file)
{
    struct tally unseen = {0};
    for (size_t i = 0; i < timeline->cpus.len; i++) {
        const struct sched_cpu *cpu = &timeline->cpus.at[i];
        char name[2 * NUMBER_ROOM] = "CPU ";
        if (cpu->targeted && cpu->era == 0)
            tally_add(&unseen, cpu->targeted_line, slice_between(name, put_unsigned(name + 4, i)));
    }
    report_tally(file, &timeline->losses,
                 "events were lost, and the intervals open then were dropped; record with a "
                 "larger buffer");
    report_tally(file, &timeline->broken_chains,
                 "switches are missing, and the intervals that they broke were dropped; a "
                 "per-process perf record cannot show delays, so use -a");
    report_tally(file, &unseen,
                 "CPUs seem to be missing: wakes name one that never switches, so the delays of "
                 "tasks that move may be too long; record with -a");
    report_tally(file, &timeline->reversals,
                 "time runs backwards, and the interval was dropped; use a clock that all CPUs "
                 "share (trace_clock mono)");
    report_tally(file, &timeline->shifted_states,
                 "states, and so delays, are unreliable: the idle task sleeps, as on kernels "
                 "4.14 to 4.19, which shift the states by a bit; record on another");
    return timeline->broken_chains.count + unseen.count + timeline->shifted_states.count == 0;
}

const struct sched_task *sched_longest_waiter(const struct sched_timeline *timeline)
{
    const struct sched_task *longest = NULL;
    for (size_t i = 0; i < timeline->tasks.capacity; i++) {
        const struct sched_task *task = timeline->tasks.slots[i].value;
        if (!task || task->era != era(timeline) || !sched_is_delay(task->state) ||
            task->since > timeline->now)
            continue;
        if (!longest || task->since < longest->since ||
            (task->since == longest->since && task->id.tid < longest->id.tid))
            longest = task;
    }
    return longest;
}

void sched_finish(struct sched_timeline *timeline)
{
    for (size_t i = 0; i < timeline->tasks.capacity && timeline->listener.on_end; i++)
        if (timeline->tasks.slots[i].value)
            timeline->listener.on_end(timeline->listener.context, timeline->tasks.slots[i].value);
    map_clear(&timeline->tasks);
    free(timeline->cpus.at);
}
