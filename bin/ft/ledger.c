/* Counting starts, and the queue in which samples wait for the starts before them. */
#include "bin/ft/ledger.h"

static size_t join_queue(struct ft_ledger *ledger)
{
    if (ledger->spare == 0) {
        if (ledger->queue.len == 0)
            APPEND(ledger->queue) = (struct ft_turn){0};
        ledger->spare = ledger->queue.len;
        APPEND(ledger->queue) = (struct ft_turn){0};
    }
    struct ft_turn *queue = ledger->queue.at;
    const size_t turn = ledger->spare, last = queue[0].previous;
    ledger->spare = queue[turn].next;
    queue[turn].previous = last;
    queue[turn].next = 0;
    queue[turn].complete = false;
    queue[last].next = queue[0].previous = turn;
    return turn;
}

static void release(struct ft_ledger *ledger, size_t turn)
{
    struct ft_turn *queue = ledger->queue.at;
    queue[queue[turn].previous].next = queue[turn].next;
    queue[queue[turn].next].previous = queue[turn].previous;
    queue[turn].next = ledger->spare;
    ledger->spare = turn;
}

/* Fills the turn with the sample, or gives it up if that is NULL, and hands on what is due. */
static void leave_queue(struct ft_ledger *ledger, size_t turn, const struct ft_sample *sample)
{
    struct ft_turn *queue = ledger->queue.at;
    if (sample && turn != queue[0].next) {
        queue[turn].sample = *sample;
        queue[turn].complete = true;
        return;
    }
    if (sample)
        ledger->sink(ledger->context, sample);
    release(ledger, turn);
    while (queue[queue[0].next].complete) {
        ledger->sink(ledger->context, &queue[queue[0].next].sample);
        release(ledger, queue[0].next);
    }
}

void ft_open(struct ft_ledger *ledger, struct ft_start *start, const struct ft_record *record)
{
    start->sample = ft_sample_from(record);
    start->turn = ledger->ordered ? join_queue(ledger) : 0;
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
    ledger->counts[start->sample.event][outcome]++;
    ledger->unstamped += complete && start->sample.start == 0;
    leave_queue(ledger, start->turn, complete ? &start->sample : NULL);
}
