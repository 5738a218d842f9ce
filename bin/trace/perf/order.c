/* Putting a perf.data's events in time order, by merging the runs that are in order already. */
#include "bin/trace/perf/order.h"

/* In the merge, a run's number is that of its round, and below that its index in the round. */
enum { INDEX_BITS = 32 };

static void end_run(struct perf_round *round)
{
    if (round->runs.len > 0)
        round->runs.at[round->runs.len - 1].end = round->events.words.len;
}

void perf_order_begin_run(struct perf_order *order, uint64_t time)
{
    struct perf_round *round = &order->rounds[order->rounds_ended % 2];
    end_run(round);
    merge_add(&order->heap,
              (struct merge_entry){time, order->rounds_ended << INDEX_BITS | round->runs.len});
    APPEND(round->runs).next = queue_end(&round->events);
}

static void put_loss_before_first(struct perf_order *order, const struct event *event)
{
    bool *has_started = ITEM(order->has_started, event->cpu);
    if (!*has_started)
        sink_put(order->sink,
                 &(struct event){.kind = EVENT_LOSS, .cpu = event->cpu, .time = event->time});
    *has_started = true;
}

static inline bool hand_on(void *context, uint64_t number, uint64_t *time, uint64_t rival)
{
    (void)rival;
    struct perf_order *order = context;
    const struct perf_round *round = &order->rounds[(number >> INDEX_BITS) % 2];
    struct perf_run *run = &round->runs.at[(uint32_t)number];
    struct event event;
    queue_read(&round->events, &run->next, &event);
    if (!order->drops_rest || event.kind == EVENT_LOSS) {
        if (order->starts_with_gaps && kind_is(event.kind, TIMELINE_CLASSES))
            put_loss_before_first(order, &event);
        sink_put(order->sink, &event);
    }
    if (run->next.word == run->end)
        return false;
    *time = queue_time_at(&round->events, run->next);
    return true;
}

void perf_order_hand_on(struct perf_order *order, uint64_t last)
{
    end_run(&order->rounds[order->rounds_ended % 2]);
    merge_until(&order->heap, last, hand_on, order);
}

void perf_order_end_round(struct perf_order *order)
{
    perf_order_hand_on(order, order->due);
    order->due = order->newest;
    /* That was the last of the round before, so its memory can serve the next. */
    struct perf_round *round = &order->rounds[++order->rounds_ended % 2];
    queue_reset(&round->events);
    round->runs.len = 0;
}

void perf_order_finish(struct perf_order *order, bool drops_round)
{
    order->drops_rest = drops_round;
    order->due = UINT64_MAX;
    perf_order_end_round(order);
    for (size_t i = 0; i < COUNT(order->rounds); i++) {
        free(order->rounds[i].runs.at);
        queue_free(&order->rounds[i].events);
    }
    free(order->heap.at);
    free(order->has_started.at);
}
