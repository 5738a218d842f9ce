/* The damage that a trace has shown, and the one warning for each kind. */
#ifndef SCHED_DAMAGE_H
#define SCHED_DAMAGE_H

#include "bin/trace/event.h"
#include "common/program.h"

/* All zeros is none. */
struct damage {
    struct tally markers, joins, lost_lines, broken_chains, reversals, shifted_states, missing_cpus;
    uint64_t lost_events, longest_withdrawn;
    bool has_uncounted_loss;
    /* Results between these times were written before a gap reached them. */
    uint64_t doubt_from, doubt_to;
    bool ring_was_full, has_wakes, sleeper_arrived;
};

void damage_note(struct tally *tally, const struct event *event) COLD;
/* A gap between those times has reached results that were written. */
void damage_note_doubt(struct damage *damage, uint64_t from, uint64_t to);
void damage_report(const struct damage *damage, const char *file);
/* To the microsecond, with 3 decimals for milliseconds or 6 for seconds. Returns `text`. */
const char *time_text(char text[NUMBER_ROOM], uint64_t nsec, unsigned decimals);

#endif
