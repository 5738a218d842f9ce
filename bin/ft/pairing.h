/* One pass over a trace, which turns the records of any set of events into samples. */
#ifndef FT_PAIRING_H
#define FT_PAIRING_H

#include "bin/ft/ledger.h"

struct ft_cpu_start {
    struct ft_start start;
    uint64_t passed; /* records passed over */
    bool counts;     /* whatever the type of its end */
};

/* One CPU's open starts, at most one for each event. */
typedef ARRAY(struct ft_cpu_start) ft_cpu;

/* Large, so allocate it. It can serve one file after another. */
struct ft_pairing {
    struct ft_format format;
    struct ft_rules rules;
    struct ft_ledger ledger;
    uint64_t total;
    struct ft_holes holes;
    bool is_backwards; /* the record at hand is stamped earlier than the one before */
    uint64_t backward_starts, first_backward_start;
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

/* What ft2csv says on standard error about a pass: its counters and its warnings. */

/* The counters of one event, summed over the files. All zeros has had none. */
struct ft_counters {
    uint64_t total, counts[FT_OUTCOMES];
    unsigned shown;       /* a bit for each outcome that some file's layout and rules can have */
    uint64_t best_effort; /* the samples that -b would keep */
};

void ft_counters_add(struct ft_counters *counters, const struct ft_pairing *pairing,
                     unsigned event);
/* In the words of the programs that ft2csv replaces. */
void ft_counters_print(const struct ft_counters *counters);
/* Adds each event's counters to `sums`, by name; prints them, a line for each. */
void ft_add_counters(struct map *sums, const struct ft_pairing *pairing);
void ft_print_sums(const struct map *sums);

void ft_warn_absent(const struct ft_pairing *pairing, const char *file, const char *event);
/* Warns of what makes the samples of a watched event misleading. */
void ft_warn_misleading(const struct ft_pairing *pairing, const char *file);

#endif
