/* What ft2csv says on standard error about a pass: its counters and its warnings. */
#ifndef FT_COUNTERS_H
#define FT_COUNTERS_H

#include "bin/ft/events.h"
#include "bin/ft/pairing.h"
#include "common/map.h"

/* The counters of one event, in the words of the programs that ft2csv replaces. */
void ft_print_counters(const struct ft_pairing *pairing, const uint64_t counts[FT_OUTCOMES]);
/* Adds each event's counters to `sums`, by name; prints them, a line for each. */
void ft_add_counters(struct map *sums, const struct ft_pairing *pairing);
void ft_print_sums(const struct map *sums);

void ft_warn_absent(const struct ft_pairing *pairing, const char *file, const char *event);
void ft_warn_of_holes(const struct ft_pairing *pairing, const char *file);
/* Warns of what makes the samples of a watched event misleading. */
void ft_warn_misleading(const struct ft_pairing *pairing, const char *file);

#endif
