/* Counting starts, and the queue in which samples wait for the starts before them. */
#include "bin/ft/ledger.h"

static size_t join_queue(struct ft_ledger *ledger)
{
    if (ledger->spare == 0) {
        if (ledger->queue.len == 0)
            APPEND(ledger->queue) = (struct ft_queued){0};
        ledger->spare = ledger->queue.len;
        APPEND(ledger->queue) = (struct ft_queued){0};
    }
    struct ft_queued *queue = ledger->queue.at;
    const size_t slot = ledger->spare, last = queue[0].previous;
    ledger->spare = queue[slot].next;
    queue[slot].previous = last;
    queue[slot].next = 0;
    queue[slot].complete = false;
    queue[last].next = queue[0].previous = slot;
    return slot;
}

static void release(struct ft_ledger *ledger, size_t slot)
{
    struct ft_queued *queue = ledger->queue.at;
    queue[queue[slot].previous].next = queue[slot].next;
    queue[queue[slot].next].previous = queue[slot].previous;
    queue[slot].next = ledger->spare;
    ledger->spare = slot;
}

/* Fills the slot with the sample, or gives it up if that is NULL, and hands on what is due. */
static void leave_queue(struct ft_ledger *ledger, size_t slot, const struct ft_sample *sample)
{
    struct ft_queued *queue = ledger->queue.at;
    if (sample && slot != queue[0].next) {
        queue[slot].sample = *sample;
        queue[slot].complete = true;
        return;
    }
    if (sample)
        ledger->sink(ledger->context, sample);
    release(ledger, slot);
    while (queue[queue[0].next].complete) {
        ledger->sink(ledger->context, &queue[queue[0].next].sample);
        release(ledger, queue[0].next);
    }
}

void ft_open(struct ft_ledger *ledger, struct ft_start *start, const struct ft_record *record)
{
    start->sample = ft_sample_from(record);
    start->slot = ledger->ordered ? join_queue(ledger) : 0;
    ledger->open++;
}

void ft_settle(struct ft_ledger *ledger, const struct ft_start *start, enum ft_outcome outcome)
{
    const bool complete = outcome == FT_COMPLETE;
    ledger->open--;
    if (!ledger->ordered) {
        ft_settle_alone(ledger, &start->sample, outcome);
        return;
    }
    ft_count(ledger, &start->sample, outcome);
    leave_queue(ledger, start->slot, complete ? &start->sample : NULL);
}
