/* Pairing by CPU: a start is followed through the later records of its CPU. */
#ifndef FT_BY_CPU_H
#define FT_BY_CPU_H

#include "bin/ft/ledger.h"

struct ft_cpu_start {
    struct ft_start start;
    uint64_t passed; /* records passed over */
    bool counts;     /* whatever the type of its end */
};

/* One CPU's open starts, at most one for each event. */
typedef ARRAY(struct ft_cpu_start) ft_cpu;

/* Completes the sample. `counts` is whether it does whatever the type of its end. */
static inline enum ft_outcome ft_cpu_judge_end(const struct ft_rules *rules, enum ft_layout layout,
                                               struct ft_sample *sample, bool counts,
                                               const struct ft_record *end)
{
    sample->end = end->time;
    sample->duration = sample->end - sample->start;
    if (end->irq && !rules->ignore_irqs)
        return FT_INTERRUPTED;
    if (sample->end < sample->start + (layout == FT_CURRENT))
        return layout == FT_CLASSIC ? FT_FILTERED : FT_INCOMPLETE;
    if (rules->bound > 0 && sample->duration > rules->bound)
        return FT_FILTERED;
    return counts || end->real_time ? FT_COMPLETE : FT_NON_RT;
}

static inline void ft_cpu_follow(ft_cpu *cpu, struct ft_ledger *ledger,
                                 const struct ft_rules *rules, enum ft_layout layout,
                                 const struct ft_record *record)
{
    for (size_t i = cpu->len; i-- > 0;) {
        struct ft_cpu_start *open = &cpu->at[i];
        const unsigned event = open->start.sample.event;
        enum ft_outcome outcome = FT_INTERRUPTED;
        if (record->event == event + 1) {
            ledger->counts[event][FT_INTERLEAVED] += open->passed;
            outcome = ft_cpu_judge_end(rules, layout, &open->start.sample, open->counts, record);
        } else if (record->event == event || rules->no_interleaving) {
            outcome = FT_INCOMPLETE;
        } else if (!record->irq || rules->ignore_irqs) {
            open->passed++;
            continue;
        }
        ft_settle(ledger, &open->start, outcome);
        if (i != --cpu->len)
            *open = cpu->at[cpu->len];
    }
}

static inline void ft_cpu_open(ft_cpu *cpu, struct ft_ledger *ledger,
                               const struct ft_record *record, bool any_task)
{
    struct ft_cpu_start *open = &APPEND(*cpu);
    ft_open(ledger, &open->start, record);
    open->passed = 0;
    open->counts = any_task || record->real_time;
}

static inline void ft_cpu_abandon(ft_cpu *cpu, struct ft_ledger *ledger)
{
    while (cpu->len > 0)
        ft_settle(ledger, &cpu->at[--cpu->len].start, FT_INCOMPLETE);
}

#endif
