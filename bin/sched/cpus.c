/* Finding the gaps in a trace: losses, hidden gaps, and stray times. */
#include "bin/sched/cpus.h"

static struct gap gap_of(const struct cpus *cpus, const struct cpu *cpu, enum risk risk)
{
    return (struct gap){cpu->sound_until + 1, cpus->moment, risk, cpu->switch_time};
}

static void tell_gap(struct cpus *cpus, struct gap gap)
{
    const struct delay_figures withdrawn = census_withdraw(&cpus->census, &gap);
    delay_figures_add(&cpus->damage.withdrawn[gap.risk].delays, &withdrawn);
    if (!cpus->guard.withdraw(cpus->guard.context, &gap))
        damage_note_doubt(&cpus->damage, &gap, cpus->now);
}

static void end_silence(struct cpus *cpus, struct cpu *cpu)
{
    cpus->silent -= cpu->is_silent;
    cpu->is_silent = false;
}

/* If time leaps ahead and then falls back again, the event that leapt had a stray time. */
bool cpus_check_time(struct cpus *cpus, const struct event *event)
{
    struct cpu *cpu = ITEM(cpus->list, event->cpu);
    if (event->time - cpu->time <= LEAP)
        return true;
    if (event->time > cpu->time) {
        /* For a CPU's first event, the leap is measured from the last event of any CPU. */
        cpu->leap_from = cpu->time > 0 || event->time <= cpus->now + LEAP ? cpu->time : cpus->now;
        cpu->leap_to = event->time;
        cpu->leap_moment = cpus->moment;
        cpus->leap_moment = cpu->leap_from > 0 ? cpus->moment : 0;
        return true;
    }
    const bool follows_stray =
        cpu->time == cpu->leap_to && cpu->leap_from > 0 && cpu->time - event->time > LEAP;
    if (follows_stray)
        tell_gap(cpus,
                 (struct gap){cpu->leap_moment, cpu->leap_moment, RISK_STRAY, cpu->leap_from});
    damage_note(&cpus->damage.reversals, event);
    return follows_stray && event->time >= cpu->leap_from;
}

/*
 * Hidden gaps. A mismatch shows one: the task that leaves a CPU is not the one that last arrived.
 * So does a silence: a task that waits is woken again, and therefore has run unseen.
 */

/* The waits that a silence makes us forget help to decide whether it is worth a warning. */
static void note_forgotten_waits(struct cpus *cpus)
{
    struct damage *damage = &cpus->damage;
    const struct task *task;
    for (size_t index = 0; (task = roster_next(cpus->roster, &index)) != NULL;) {
        if (!task_surely_waits(task) || task->is_followed)
            continue;
        damage->has_forgotten_wait = true;
        if (cpus->now > task->since && cpus->now - task->since > damage->longest_forgotten)
            damage->longest_forgotten = cpus->now - task->since;
    }
}

static void end_hidden_gap(struct cpus *cpus, struct cpu *cpu)
{
    cpus->damage.hidden_gaps++;
    if (!damage_surely_misses_switches(&cpus->damage))
        note_forgotten_waits(cpus);
    tell_gap(cpus, gap_of(cpus, cpu, RISK_ANY_GAP));
    roster_forget_waits(cpus->roster);
    cpu->is_missing = true;
}

void cpus_check_switch(struct cpus *cpus, struct cpu *cpu, const struct event *event)
{
    const bool is_mismatch = cpus_know_task_on(cpus, cpu) && cpu->tid != event->switched.prev.tid;
    struct task *earlier = is_mismatch ? roster_find(cpus->roster, cpu->tid) : NULL;
    if (is_mismatch) {
        damage_note(&cpus->damage.mismatches, event);
        cpus->damage.last_mismatch = event->time;
    }
    if (earlier) {
        earlier->state = task_runs_on(earlier, event->cpu) ? UNKNOWN : earlier->state;
        earlier->is_followed = false;
    }
    if (is_mismatch || cpu->is_silent)
        end_hidden_gap(cpus, cpu);
    end_silence(cpus, cpu);
    /*
     * A recording of some tasks has every switch of those. It lacks the next switch of the task
     * that last arrived here, so it must be following the one that left then.
     */
    struct task *left = is_mismatch ? roster_find(cpus->roster, cpu->left_tid) : NULL;
    if (left)
        left->is_followed = true;
}

/* A sched_waking names the CPU on which the task last ran. */
void cpus_note_unseen_run(struct cpus *cpus, struct task *task, const struct event *wake)
{
    const bool is_named = wake->kind == EVENT_WAKING && wake->wake.target_cpu != NO_CPU;
    struct cpu *cpu = ITEM(cpus->list, is_named ? wake->wake.target_cpu : task->cpu);
    task->is_followed = false;
    if (cpu->is_silent || (cpus->are_pinned && cpu->resets == 0))
        return;
    cpu->is_silent = true;
    cpus->silent++;
    /* The gap will be counted when it ends, but what it is sure to withdraw must go now. */
    const struct gap gap = gap_of(cpus, cpu, RISK_ANY_GAP);
    cpus->guard.withdraw(cpus->guard.context, &gap);
}

void cpus_note_target(struct cpus *cpus, struct task *task, const struct event *wake)
{
    if (wake->wake.target_cpu == NO_CPU || cpus->are_pinned ||
        ITEM(cpus->list, wake->wake.target_cpu)->resets > 0)
        return;
    cpus->list.at[wake->wake.target_cpu].put_there++;
    task->has_doubtful_cpu = true;
    task->doubtful_cpu = wake->wake.target_cpu;
    task->doubtful_since = wake->time;
}

/* An idle CPU needs a while to wake up, and another may take the task meanwhile. */
void cpus_clear_doubt(struct cpus *cpus, struct task *task)
{
    enum { WHILE = 1000000 };
    if (cpus->now <= task->doubtful_since + WHILE)
        cpus->list.at[task->doubtful_cpu].put_there--;
    task->has_doubtful_cpu = false;
}

/* Losses and seams. */

/* A loss that names no CPU may be that of the one whose last switch is the oldest. */
static struct cpu stalest_cpu(const struct cpus *cpus)
{
    struct cpu stalest = {0};
    for (size_t i = 0; i < cpus->list.len; i++) {
        const struct cpu *cpu = &cpus->list.at[i];
        if (cpu->sound_until > 0 &&
            (stalest.sound_until == 0 || cpu->sound_until < stalest.sound_until))
            stalest = *cpu;
    }
    return stalest;
}

void cpus_add_loss(struct cpus *cpus, const struct event *event)
{
    struct damage *damage = &cpus->damage;
    struct cpu unnamed = event->cpu == NO_CPU ? stalest_cpu(cpus) : (struct cpu){0};
    struct cpu *cpu = event->cpu == NO_CPU ? &unnamed : ITEM(cpus->list, event->cpu);
    damage_note(&damage->losses, event);
    damage->lost_events += event->loss.count;
    damage->has_uncounted_loss |= event->loss.count == 0;
    tell_gap(cpus, gap_of(cpus, cpu, RISK_LOSS));
    cpu->sound_until = cpus->moment;
    if (event->cpu != NO_CPU)
        end_silence(cpus, cpu);
    roster_forget_all(cpus->roster);
}

void cpus_add_seam(struct cpus *cpus, const struct event *event)
{
    damage_note(&cpus->damage.seams[event->seam.cause], event);
    roster_forget_all(cpus->roster);
    if (event->seam.cause != SEAM_JOINED)
        return;
    /* Another trace has another clock. */
    cpus->damage.last_mismatch = 0;
    for (size_t i = 0; i < cpus->list.len; i++)
        cpus->list.at[i].time = 0;
}

void cpus_finish(struct cpus *cpus)
{
    struct damage *damage = &cpus->damage;
    struct task *task;
    for (size_t index = 0; (task = roster_next(cpus->roster, &index)) != NULL;)
        if (task->has_doubtful_cpu)
            cpus_clear_doubt(cpus, task);
    for (uint32_t i = 0; i < cpus->list.len; i++) {
        struct cpu *cpu = &cpus->list.at[i];
        const bool is_unrecorded = cpu->resets == 0 && cpu->put_there > 0;
        if (cpu->is_silent)
            end_hidden_gap(cpus, cpu);
        if (cpu->is_missing || is_unrecorded)
            damage_note_missing_cpu(damage, i);
        damage->has_unrecorded_cpu |= is_unrecorded;
    }
    damage->standing = census_finish(&cpus->census);
}

static int compare_moments(const void *left, const void *right)
{
    const uint64_t *a = left, *b = right;
    return (*a > *b) - (*a < *b);
}

void cpus_sweep(struct cpus *cpus)
{
    cpus->edges.len = 0;
    for (size_t i = 0; i < cpus->list.len; i++) {
        const struct cpu *cpu = &cpus->list.at[i];
        if (cpu->sound_until > 0)
            APPEND(cpus->edges) = cpu->sound_until;
        /* The CPU's next event may show that the leap was a stray time. */
        if (cpu->leap_to == cpu->time && cpu->leap_from > 0) {
            APPEND(cpus->edges) = cpu->leap_moment - 1;
            APPEND(cpus->edges) = cpu->leap_moment;
        }
    }
    if (cpus->edges.len > 1)
        qsort(cpus->edges.at, cpus->edges.len, sizeof *cpus->edges.at, compare_moments);
    census_merge(&cpus->census, cpus->edges.at, cpus->edges.len);
    cpus->guard.sweep(cpus->guard.context, cpus->edges.at, cpus->edges.len);
}

void cpus_free(struct cpus *cpus)
{
    free(cpus->list.at);
    free(cpus->edges.at);
}
