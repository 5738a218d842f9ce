/* Counts what becomes of each start, and hands on the samples, in their starts' order if asked. */
#ifndef FT_LEDGER_H
#define FT_LEDGER_H

#include "bin/ft/sample.h"
#include "common/memory.h"

/* A start that is still open. */
struct ft_start {
    struct ft_sample sample;
    size_t slot;
};

/* A slot in the queue of starts. Number 0 heads the ring; the spare ones are linked by `next`. */
struct ft_queued {
    struct ft_sample sample;
    size_t previous, next;
    bool complete;
};

/* The samples that the bound has dropped. */
struct ft_too_long {
    uint64_t count;
    struct ft_sample longest;
};

struct ft_ledger {
    ft_sink *sink;
    void *context;
    bool ordered;
    size_t open;
    uint64_t counts[FT_EVENTS][FT_OUTCOMES];
    uint64_t unstamped; /* samples that start at time 0 */
    struct ft_too_long too_long;
    ARRAY(struct ft_queued) queue;
    size_t spare;
};

static inline struct ft_sample ft_sample_from(const struct ft_record *start)
{
    return (struct ft_sample){
        .start = start->time, .pid = start->pid, .cpu = start->cpu, .event = start->event};
}

void ft_open(struct ft_ledger *ledger, struct ft_start *start, const struct ft_record *record);
void ft_settle(struct ft_ledger *ledger, const struct ft_start *start, enum ft_outcome outcome);

static inline void ft_count(struct ft_ledger *ledger, const struct ft_sample *sample,
                            enum ft_outcome outcome)
{
    ledger->counts[sample->event][outcome]++;
    if (outcome == FT_COMPLETE && sample->start == 0)
        ledger->unstamped++;
    if (outcome != FT_FILTERED || sample->end < sample->start)
        return;
    ledger->too_long.count++;
    if (sample->duration > ledger->too_long.longest.duration)
        ledger->too_long.longest = *sample;
}

/* For a start that is settled at once while no other is open, and so need not queue. */
static inline void ft_settle_alone(struct ft_ledger *ledger, const struct ft_sample *sample,
                                   enum ft_outcome outcome)
{
    ft_count(ledger, sample, outcome);
    if (outcome == FT_COMPLETE)
        ledger->sink(ledger->context, sample);
}

#endif
