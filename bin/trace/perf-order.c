/* Putting a perf.data's events in time order, by merging the runs that are in order already. */
#include "bin/trace/perf-order.h"

#include "common/program.h"

/* A subject is held as its tid, priority and name's length, 32 bits each, and then the name. */
static inline struct subject subject_at(const struct perf_round *round, uint32_t offset)
{
    const char *at = round->extras.at + offset;
    return (struct subject){
        load32(at, NATIVE), (int32_t)load32(at + 4, NATIVE), {at + 12, load32(at + 8, NATIVE)}};
}

static uint32_t add_bytes(struct perf_round *round, const void *bytes, size_t len)
{
    const size_t offset = round->extras.len;
    if (offset > INT32_MAX)
        report_fatal(NOWHERE,
                     "one round's names pass the limit of 2 GiB; record with a smaller -m");
    buffer_add(&round->extras, (struct slice){bytes, len});
    return (uint32_t)offset;
}

static uint32_t add_subject(struct perf_round *round, const struct subject *subject)
{
    const uint32_t held[] = {subject->tid, (uint32_t)subject->prio, (uint32_t)subject->name.len};
    const uint32_t offset = add_bytes(round, held, sizeof held);
    buffer_add(&round->extras, subject->name);
    return offset;
}

/* Names are short and have slack, so two words and a mask compare them without a branch. */
static inline bool is_same_name(struct slice a, struct slice b)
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

static inline uint32_t hold_subject(struct perf_round *round, const struct subject *subject,
                                    bool has_prio, uint32_t cpu)
{
    /* Each CPU has an idle task of its own name, all with tid 0. */
    uint32_t *recent =
        &round->recent[(subject->tid > 0 ? subject->tid : ~cpu) % COUNT(round->recent)];
    if (*recent > 0) {
        const struct subject known = subject_at(round, *recent - 1);
        if (known.tid == subject->tid && (!has_prio || known.prio == subject->prio) &&
            is_same_name(known.name, subject->name))
            return *recent - 1;
    }
    *recent = add_subject(round, subject) + 1;
    return *recent - 1;
}

static void mark_first_event(struct perf_order *order, const struct event *event)
{
    while (order->has_started.len <= event->cpu)
        APPEND(order->has_started) = false;
    if (!order->has_started.at[event->cpu])
        sink_take(order->sink,
                  &(struct event){.kind = EVENT_GAP, .cpu = event->cpu, .time = event->time});
    order->has_started.at[event->cpu] = true;
}

static inline void deliver(struct perf_order *order, const struct perf_round *round,
                           const struct perf_held *held, struct event *event)
{
    event->kind = held->kind;
    event->cpu = held->cpu;
    event->number = event->target_cpu = held->number;
    if (event->kind == EVENT_GAP)
        event->cpu = held->task;
    else if (round->dropped)
        return;
    else
        event->task = subject_at(round, held->task);
    if (event->kind == EVENT_SWITCH) {
        event->leaving = held->leaving;
        event->next = subject_at(round, held->next);
    } else if (event_is_wake(event->kind)) {
        event->flags = held->flags;
    } else if (held->number_is_long) {
        event->number = load64(round->extras.at + held->number, NATIVE);
    }
    if (order->starts_with_gaps && event->kind < FIRST_CAUSE)
        mark_first_event(order, event);
    sink_take(order->sink, event);
}

/* Adds the events since the last run's end to the heap, as one run. */
static void end_run(struct perf_order *order)
{
    struct perf_round *round = &order->rounds[order->current];
    if (order->run_start == round->events.len)
        return;
    merge_add(&order->heap,
              (struct merge_entry){order->run_first_time, round->first_run + round->runs.len});
    APPEND(round->runs) = (struct perf_run){order->run_start, round->events.len};
    order->run_start = round->events.len;
}

static void deliver_until(struct perf_order *order, uint64_t time)
{
    merge_heap *heap = &order->heap;
    struct event event = {0};
    end_run(order);
    while (heap->len > 0 && heap->at->time <= time) {
        const bool is_older = heap->at->run < order->rounds[order->current].first_run;
        const struct perf_round *round = &order->rounds[order->current ^ is_older];
        const struct perf_held *events = round->events.at;
        struct perf_run *run = &round->runs.at[heap->at->run - round->first_run];
        const uint64_t rival = merge_rival(heap) < time ? merge_rival(heap) : time;
        event.time = heap->at->time;
        do
            deliver(order, round, &events[run->next++], &event);
        while (run->next < run->end && (event.time += events[run->next].step) < rival);
        merge_advance(heap, run->next < run->end, event.time);
    }
}

void perf_order_hold(struct perf_order *order, const struct event *event)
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
    held->task =
        event->kind == EVENT_GAP
            ? event->cpu
            : hold_subject(round, &event->task, event->kind <= EVENT_WAKEUP_NEW, event->cpu);
    if (event->kind == EVENT_SWITCH) {
        held->next = hold_subject(round, &event->next, true, event->cpu);
        held->leaving = (uint8_t)event->leaving;
    } else if (event_is_wake(event->kind)) {
        held->number = event->target_cpu;
        held->flags = (uint8_t)event->flags;
    } else {
        held->number_is_long = event->number > UINT32_MAX;
        held->number = held->number_is_long ? add_bytes(round, &event->number, sizeof event->number)
                                            : (uint32_t)event->number;
    }
}

void perf_order_end_round(struct perf_order *order)
{
    deliver_until(order, order->due);
    order->due = order->newest;
    /* That was the last of the round before, so its memory can serve the next. */
    const struct perf_round *ended = &order->rounds[order->current];
    struct perf_round *round = &order->rounds[order->current ^= 1];
    round->first_run = ended->first_run + ended->runs.len;
    round->runs.len = round->events.len = round->extras.len = order->run_start = 0;
    memset(round->recent, 0, sizeof round->recent);
}

void perf_order_finish(struct perf_order *order, bool drops_round)
{
    order->rounds[order->current].dropped = drops_round;
    deliver_until(order, UINT64_MAX);
    for (size_t i = 0; i < COUNT(order->rounds); i++) {
        free(order->rounds[i].runs.at);
        free(order->rounds[i].events.at);
        free(order->rounds[i].extras.at);
    }
    free(order->heap.at);
    free(order->has_started.at);
}
