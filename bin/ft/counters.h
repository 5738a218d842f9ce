/* What ft2csv says on standard error about a pass: its counters and its warnings. */
#ifndef FT_COUNTERS_H
#define FT_COUNTERS_H

#include "bin/ft/events.h"
#include "bin/ft/pairing.h"
#include "common/map.h"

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
