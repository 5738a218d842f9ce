/* Counts what becomes of each start, and hands on the samples, in their starts' order if asked. */
#ifndef FT_LEDGER_H
#define FT_LEDGER_H

#include "bin/ft/sample.h"
#include "common/memory.h"

/* A start that is still open. */
struct ft_start {
    struct ft_sample sample;
    size_t turn;
};

/* A place in the queue of starts. Number 0 heads the ring; the spare ones are linked by `next`. */
struct ft_turn {
    struct ft_sample sample;
    size_t previous, next;
    bool complete;
};

struct ft_ledger {
    ft_sink *sink;
    void *context;
    bool ordered;
    uint64_t counts[FT_EVENTS][FT_OUTCOMES];
    uint64_t unstamped; /* samples that start at time 0 */
    ARRAY(struct ft_turn) queue;
    size_t spare;
};

size_t ft_queue_join(struct ft_ledger *ledger);
/* Fills the turn with the sample, or gives it up if that is NULL, and hands on what is due. */
void ft_queue_leave(struct ft_ledger *ledger, size_t turn, const struct ft_sample *sample);

INLINE void ft_open(struct ft_ledger *ledger, struct ft_start *start,
                    const struct ft_record *record)
{
    start->sample = (struct ft_sample){
        .start = record->time, .pid = record->pid, .cpu = record->cpu, .event = record->event};
    if (ledger->ordered)
        start->turn = ft_queue_join(ledger);
}

INLINE void ft_settle(struct ft_ledger *ledger, const struct ft_start *start,
                      enum ft_outcome outcome)
{
    const bool complete = outcome == FT_COMPLETE;
    ledger->counts[start->sample.event][outcome]++;
    if (complete && start->sample.start == 0)
        ledger->unstamped++;
    if (ledger->ordered)
        ft_queue_leave(ledger, start->turn, complete ? &start->sample : NULL);
    else if (complete)
        ledger->sink(ledger->context, &start->sample);
}

#endif
