/* Putting a perf.data's events in time order, by merging the runs that are in order already. */
#include "bin/sched/perf-order.h"

/* A task as an event names it. The name follows. Most events repeat an earlier one's. */
struct held_subject {
    uint32_t tid;
    int32_t prio;
    uint32_t name_len;
};

INLINE struct sched_subject subject_at(const struct perf_round *round, uint32_t offset)
{
    struct held_subject held;
    memcpy(&held, round->subjects.at + offset, sizeof held);
    return (struct sched_subject){
        held.tid, held.prio, {round->subjects.at + offset + sizeof held, held.name_len}};
}

static uint32_t add_subject(struct perf_round *round, const struct sched_subject *subject)
{
    const struct held_subject held = {subject->tid, subject->prio, (uint32_t)subject->name.len};
    const size_t offset = round->subjects.len;
    if (offset > INT32_MAX)
        report_fatal(NOWHERE,
                     "one round's names pass the limit of 2 GiB; record with a smaller -m");
    buffer_add(&round->subjects, (struct slice){(const char *)&held, sizeof held});
    buffer_add(&round->subjects, subject->name);
    return (uint32_t)offset;
}

INLINE uint32_t hold_subject(struct perf_round *round, const struct sched_subject *subject,
                             bool has_prio, uint32_t cpu)
{
    /* Each CPU has an idle task of its own name, all with tid 0. */
    uint32_t *recent =
        &round->recent[(subject->tid > 0 ? subject->tid : ~cpu) % COUNT(round->recent)];
    if (round->subjects.len > 0) {
        const struct sched_subject known = subject_at(round, *recent);
        if (known.tid == subject->tid && (!has_prio || known.prio == subject->prio) &&
            slice_equal(known.name, subject->name))
            return *recent;
    }
    return *recent = add_subject(round, subject);
}

INLINE void deliver(struct sched_timeline *timeline, const struct perf_round *round,
                    const struct perf_held *held)
{
    struct sched_event event;
    event.kind = held->kind;
    event.cpu = held->cpu;
    event.time = held->time;
    event.line = 0;
    event.leaving = held->leaving;
    event.runtime = held->runtime;
    event.target_cpu = held->target_cpu;
    if (event.kind != SCHED_LOSS)
        event.task = subject_at(round, held->task);
    if (event.kind == SCHED_SWITCH)
        event.next = subject_at(round, held->next);
    sched_take_event(timeline, &event);
}

INLINE bool precedes(const struct perf_run *a, const struct perf_run *b)
{
    return a->time < b->time || (a->time == b->time && a->rank < b->rank);
}

/* Adds the events since the last run's end to the heap, as one run. */
static void end_run(struct perf_order *order)
{
    struct perf_round *round = &order->rounds[order->current];
    if (round->run_start == round->events.len)
        return;
    const struct perf_run run = {round->events.at[round->run_start].time, order->ranks++, round,
                                 round->run_start, round->events.len};
    round->run_start = round->events.len;
    size_t place = order->runs.len;
    APPEND(order->runs) = run;
    for (; place > 0 && precedes(&run, &order->runs.at[(place - 1) / 2]); place = (place - 1) / 2)
        order->runs.at[place] = order->runs.at[(place - 1) / 2];
    order->runs.at[place] = run;
}

/* Puts `run` in the place of the heap's first. */
INLINE void replace_first(struct perf_run *heap, size_t count, struct perf_run run)
{
    size_t place = 0;
    for (size_t child = 1; child < count; place = child, child = 2 * child + 1) {
        child += child + 1 < count && precedes(&heap[child + 1], &heap[child]);
        if (precedes(&run, &heap[child]))
            break;
        heap[place] = heap[child];
    }
    heap[place] = run;
}

static void deliver_until(struct perf_order *order, uint64_t time)
{
    end_run(order);
    struct perf_run *heap = order->runs.at;
    while (order->runs.len > 0 && heap->time <= time) {
        struct perf_run run = *heap;
        deliver(order->timeline, run.round, &run.round->events.at[run.next++]);
        if (run.next < run.end)
            run.time = run.round->events.at[run.next].time;
        else
            run = heap[--order->runs.len];
        replace_first(heap, order->runs.len, run);
    }
}

void perf_order_add(struct perf_order *order, const struct sched_event *event)
{
    struct perf_round *round = &order->rounds[order->current];
    /* As in perf, a record without a time waits for nothing. */
    if (event->time == 0 || event->time == UINT64_MAX) {
        if (event->kind != SCHED_OTHER)
            sched_take_event(order->timeline, event);
        return;
    }
    if (event->time > order->newest)
        order->newest = event->time;
    if (event->kind == SCHED_OTHER)
        return;
    if (round->events.len > 0 && event->time < round->events.at[round->events.len - 1].time)
        end_run(order);
    struct perf_held *held = &APPEND(round->events);
    *held = (struct perf_held){.time = event->time,
                               .cpu = (uint16_t)event->cpu,
                               .kind = (uint8_t)event->kind,
                               .leaving = (uint8_t)event->leaving};
    if (event->kind == SCHED_LOSS)
        return;
    held->task = hold_subject(round, &event->task, event->kind != SCHED_STAT_RUNTIME, event->cpu);
    if (event->kind == SCHED_SWITCH)
        held->next = hold_subject(round, &event->next, true, event->cpu);
    else if (event->kind == SCHED_STAT_RUNTIME)
        held->runtime = event->runtime;
    else
        held->target_cpu = event->target_cpu;
}

void perf_order_end_round(struct perf_order *order)
{
    deliver_until(order, order->due);
    order->due = order->newest;
    /* That was the last of the round before, so its memory can serve the next. */
    order->current ^= 1;
    struct perf_round *round = &order->rounds[order->current];
    round->events.len = round->run_start = round->subjects.len = 0;
    memset(round->recent, 0, sizeof round->recent);
}

void perf_order_finish(struct perf_order *order)
{
    deliver_until(order, UINT64_MAX);
    for (size_t i = 0; i < COUNT(order->rounds); i++) {
        free(order->rounds[i].events.at);
        free(order->rounds[i].subjects.at);
    }
    free(order->runs.at);
}
