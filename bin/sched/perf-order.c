/* Putting a perf.data's events in time order, by merging the runs that are in order already. */
#include "bin/sched/perf-order.h"

/* A subject is held as its tid, priority and name's length, 32 bits each, and then the name. */
INLINE struct sched_subject subject_at(const struct perf_round *round, uint32_t offset)
{
    const char *at = round->subjects.at + offset;
    return (struct sched_subject){
        load32(at, NATIVE), (int32_t)load32(at + 4, NATIVE), {at + 12, load32(at + 8, NATIVE)}};
}

static uint32_t add_bytes(struct perf_round *round, const void *bytes, size_t len)
{
    const size_t offset = round->subjects.len;
    if (offset > INT32_MAX)
        report_fatal(NOWHERE,
                     "one round's names pass the limit of 2 GiB; record with a smaller -m");
    buffer_add(&round->subjects, (struct slice){bytes, len});
    return (uint32_t)offset;
}

static uint32_t add_subject(struct perf_round *round, const struct sched_subject *subject)
{
    const uint32_t held[] = {subject->tid, (uint32_t)subject->prio, (uint32_t)subject->name.len};
    const uint32_t offset = add_bytes(round, held, sizeof held);
    buffer_add(&round->subjects, subject->name);
    return offset;
}

/* Names are short and have slack, so two words and a mask compare them without a branch. */
INLINE bool is_same_name(struct slice a, struct slice b)
{
    static const char masks[32] =
        "\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff\xff";
    if (a.len != b.len || a.len > 16)
        return false;
    const char *mask = masks + 16 - a.len;
    return (((load64(a.at, NATIVE) ^ load64(b.at, NATIVE)) & load64(mask, NATIVE)) |
            ((load64(a.at + 8, NATIVE) ^ load64(b.at + 8, NATIVE)) & load64(mask + 8, NATIVE))) ==
           0;
}

INLINE uint32_t hold_subject(struct perf_round *round, const struct sched_subject *subject,
                             bool has_prio, uint32_t cpu)
{
    /* Each CPU has an idle task of its own name, all with tid 0. */
    uint32_t *recent =
        &round->recent[(subject->tid > 0 ? subject->tid : ~cpu) % COUNT(round->recent)];
    if (*recent > 0) {
        const struct sched_subject known = subject_at(round, *recent - 1);
        if (known.tid == subject->tid && (!has_prio || known.prio == subject->prio) &&
            is_same_name(known.name, subject->name))
            return *recent - 1;
    }
    *recent = add_subject(round, subject) + 1;
    return *recent - 1;
}

INLINE void deliver(struct sched_timeline *timeline, const struct perf_round *round,
                    const struct perf_held *held, uint64_t time)
{
    struct sched_event event;
    event.kind = held->kind;
    event.cpu = held->cpu;
    event.time = time;
    event.line = 0;
    event.leaving = held->leaving;
    event.runtime = held->runtime;
    event.target_cpu = held->target_cpu;
    if (event.kind != SCHED_LOSS)
        event.task = subject_at(round, held->task);
    if (event.kind == SCHED_SWITCH)
        event.next = subject_at(round, held->next);
    else if (held->leaving)
        event.runtime = load64(round->subjects.at + held->runtime, NATIVE);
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
    if (order->run_start == round->events.len)
        return;
    const struct perf_run run = {order->run_first_time, order->ranks++, round, order->run_start,
                                 round->events.len};
    order->run_start = round->events.len;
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
        /* The first run keeps its place until it reaches the time of another. */
        uint64_t rival = time;
        for (size_t i = 1; i <= 2 && i < order->runs.len; i++)
            rival = heap[i].time < rival ? heap[i].time : rival;
        struct perf_run run = *heap;
        const struct perf_held *events = run.round->events.at;
        do
            deliver(order->timeline, run.round, &events[run.next++], run.time);
        while (run.next < run.end && (run.time += events[run.next].step) < rival);
        if (run.next == run.end)
            run = heap[--order->runs.len];
        replace_first(heap, order->runs.len, run);
    }
}

void perf_order_hold(struct perf_order *order, const struct sched_event *event)
{
    struct perf_round *round = &order->rounds[order->current];
    if (event->time < order->run_last_time || event->time - order->run_last_time > UINT32_MAX)
        end_run(order);
    if (order->run_start == round->events.len)
        order->run_first_time = event->time;
    struct perf_held *held = &APPEND(round->events);
    *held = (struct perf_held){.step = (uint32_t)(event->time - order->run_last_time),
                               .cpu = (uint16_t)event->cpu,
                               .kind = (uint8_t)event->kind};
    order->run_last_time = event->time;
    if (event->kind == SCHED_SWITCH) {
        held->task = hold_subject(round, &event->task, true, event->cpu);
        held->next = hold_subject(round, &event->next, true, event->cpu);
        held->leaving = (uint8_t)event->leaving;
    } else if (event->kind == SCHED_STAT_RUNTIME) {
        held->task = hold_subject(round, &event->task, false, event->cpu);
        held->leaving = event->runtime > UINT32_MAX;
        held->runtime = held->leaving ? add_bytes(round, &event->runtime, sizeof event->runtime)
                                      : (uint32_t)event->runtime;
    } else if (event->kind != SCHED_LOSS) {
        held->task = hold_subject(round, &event->task, true, event->cpu);
        held->target_cpu = event->target_cpu;
    }
}

void perf_order_end_round(struct perf_order *order)
{
    deliver_until(order, order->due);
    order->due = order->newest;
    /* That was the last of the round before, so its memory can serve the next. */
    order->current ^= 1;
    struct perf_round *round = &order->rounds[order->current];
    round->events.len = order->run_start = round->subjects.len = 0;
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
