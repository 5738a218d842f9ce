/*
 * What a gap withdraws, and so when a result is certain. A gap began at its CPU's last switch, or
 * with the trace; meanwhile any task may have run there unseen, and seems to wait.
 */
#include "bin/sched/timeline.h"

static uint64_t larger(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static bool is_heard_of(const struct cpu *cpu)
{
    return cpu->era > 0 || cpu->has_gap;
}

/* The position before which no marker of a CPU that is known can withdraw anything. */
static uint64_t certain_position(const struct timeline *timeline)
{
    uint64_t position = timeline->hold.next;
    /* A CPU may yet appear for the first time, and what is written cannot be taken back. */
    if (!timeline->listener.on_retract && position < HOLD_RESULTS)
        return 0;
    for (size_t i = 0; i < timeline->cpus.len; i++) {
        const struct cpu *cpu = &timeline->cpus.at[i];
        /* What a leap in time ended waits for the next event, which may show that it was a stray
         * one. */
        const bool in_leap =
            cpu->leap_to == cpu->time && cpu->leap_from > 0 && cpu->leap_position < cpu->gap_start;
        const uint64_t open = in_leap ? cpu->leap_position : cpu->gap_start;
        if (is_heard_of(cpu) && open < position)
            position = open;
    }
    return position;
}

static inline void release_oldest(struct timeline *timeline)
{
    const struct held *held = hold_take(&timeline->hold);
    if (held->withdrawn)
        return;
    if (is_delay(held->state)) {
        timeline->longest[1] = larger(timeline->longest[1], held->duration);
        timeline->last_written = held->words > 0 ? timeline->hold.first : timeline->last_written;
    }
    if (held->words > 0)
        timeline->listener.on_release(timeline->listener.context, held);
}

static void secure(struct timeline *timeline)
{
    timeline->secured = timeline->hold.first;
    timeline->longest[0] = larger(timeline->longest[0], timeline->longest[1]);
    timeline->longest[1] = 0;
    if (timeline->listener.on_secure)
        timeline->listener.on_secure(timeline->listener.context);
}

void timeline_release(void *context)
{
    enum { BATCH = 256 };
    struct timeline *timeline = context;
    struct hold *hold = &timeline->hold;
    const uint64_t certain = certain_position(timeline);
    while (hold->first < certain)
        release_oldest(timeline);
    while (hold->first < hold->next && hold_is_overdue(hold)) {
        if (hold->first == certain)
            secure(timeline);
        release_oldest(timeline);
    }
    timeline->release_at = hold->next + BATCH + timeline->cpus.len;
}

void timeline_release_all(struct timeline *timeline)
{
    while (timeline->hold.first < timeline->hold.next)
        release_oldest(timeline);
}

/* The gap reaches back to what has been let go. */
static void take_back(struct timeline *timeline, const struct cpu *cpu)
{
    struct damage *damage = &timeline->damage;
    const bool all = cpu->gap_start < timeline->secured;
    if (timeline->listener.on_retract) {
        damage->longest_withdrawn =
            larger(damage->longest_withdrawn,
                   larger(timeline->longest[1], all ? timeline->longest[0] : 0));
        timeline->listener.on_retract(timeline->listener.context, all);
    } else if (timeline->last_written > cpu->gap_start) {
        if (damage->doubt_to == 0 || cpu->gap_time < damage->doubt_from)
            damage->doubt_from = cpu->gap_time;
        damage->doubt_to = larger(timeline->now, 1);
    }
    timeline->longest[1] = 0;
    timeline->longest[0] = all ? 0 : timeline->longest[0];
}

/* A marker that names no CPU may be that of the one which has been silent longest. */
static struct cpu most_silent(const struct timeline *timeline)
{
    const struct cpu *silent = NULL;
    for (size_t i = 0; i < timeline->cpus.len; i++) {
        const struct cpu *cpu = &timeline->cpus.at[i];
        if (is_heard_of(cpu) && (!silent || cpu->gap_start < silent->gap_start))
            silent = cpu;
    }
    return silent ? *silent : (struct cpu){0};
}

void timeline_take_gap(struct timeline *timeline, const struct event *event)
{
    struct damage *damage = &timeline->damage;
    struct cpu unnamed = event->cpu == NO_CPU ? most_silent(timeline) : (struct cpu){0};
    struct cpu *cpu = event->cpu == NO_CPU ? &unnamed : timeline_cpu(timeline, event->cpu);
    damage_note(&damage->gaps, event);
    damage->lost_events += event->marker.lost;
    damage->has_uncounted_gap |= event->marker.lost == 0;
    damage->longest_withdrawn =
        larger(damage->longest_withdrawn,
               hold_withdraw(&timeline->hold, cpu->gap_start, timeline->hold.next));
    if (cpu->gap_start < timeline->hold.first)
        take_back(timeline, cpu);
    /* Nothing before here is left for this CPU's next marker to withdraw. */
    cpu->gap_start = timeline->hold.next;
    cpu->has_gap = true;
}
