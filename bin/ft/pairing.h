/* One pass over a trace, which turns the records of any set of events into samples. */
#ifndef FT_PAIRING_H
#define FT_PAIRING_H

#include "bin/ft/by-cpu.h"
#include "bin/ft/by-pid.h"
#include "bin/ft/holes.h"

/* Large, so allocate it. It can serve one file after another. */
struct ft_pairing {
    struct ft_format format;
    struct ft_rules rules;
    struct ft_ledger ledger;
    uint64_t total;
    struct ft_holes holes;
    /* The events that occur, in order of first appearance, and how many records precede each. */
    uint8_t present[FT_EVENTS];
    size_t present_count;
    uint64_t first[FT_EVENTS];

    uint8_t roles[FT_EVENTS];
    ft_cpu cpus[FT_CPUS];
    size_t cpus_used;
    struct ft_tasks tasks;
};

/* Begins a file, with no event watched. */
void ft_pairing_begin(struct ft_pairing *pairing, const struct ft_format *format,
                      const struct ft_rules *rules);
/* `any_task` takes the event as -b would. */
void ft_pairing_watch(struct ft_pairing *pairing, unsigned event, bool any_task);
void ft_pairing_run(struct ft_pairing *pairing, struct input *input);
bool ft_pairing_saw(const struct ft_pairing *pairing, unsigned event);

#endif
