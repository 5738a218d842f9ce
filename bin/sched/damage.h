/* The damage that a trace has shown, and the one warning for each kind. */
#ifndef SCHED_DAMAGE_H
#define SCHED_DAMAGE_H

#include "bin/sched/interval.h"
#include "common/memory.h"
#include "common/program.h"

struct delay_figures {
    uint64_t count, longest;
    uint64_t longest_kept; /* of the tasks that the filters keep */
};

/* What the gaps of one kind have done. */
struct withdrawal {
    struct delay_figures delays;
    /* Results between these times were written before a gap reached them. */
    uint64_t doubt_from, doubt_to;
};

/* All zeros is none. */
struct damage {
    struct tally losses, seams[SEAM_CAUSES], mismatches, reversals, shifted_states;
    struct withdrawal withdrawn[RISKS]; /* by the risk of the gap */
    struct delay_figures standing;      /* at the end */
    uint64_t lost_events;
    bool has_uncounted_loss;

    uint64_t hidden_gaps;
    uint64_t last_mismatch; /* a time */
    /* Whether a silence made the roster forget an open wait, and the longest such wait. */
    bool has_forgotten_wait;
    uint64_t longest_forgotten;
    bool has_unrecorded_cpu; /* tasks were put on one that never switched */
    size_t missing_count;
    uint32_t missing_cpus[8]; /* the first of them */

    bool has_wakes, sleeper_arrived;
};

static inline void delay_figures_add(struct delay_figures *sum, const struct delay_figures *more)
{
    sum->count += more->count;
    sum->longest = more->longest > sum->longest ? more->longest : sum->longest;
    sum->longest_kept =
        more->longest_kept > sum->longest_kept ? more->longest_kept : sum->longest_kept;
}

/* A recorder starts and stops its CPUs one by one, which explains only a few silences. */
static inline bool damage_surely_misses_switches(const struct damage *damage)
{
    return damage->mismatches.count > 0 || damage->hidden_gaps > 4096;
}

void damage_note(struct tally *tally, const struct event *event) COLD;
/* The gap, which ends at that time, has reached results that were written. */
void damage_note_doubt(struct damage *damage, const struct gap *gap, uint64_t now);
void damage_note_missing_cpu(struct damage *damage, uint32_t number);
void damage_report(const struct damage *damage, const char *file);

/*
 * A count of the delays, whichever of them the program prints. The warnings need to know how many
 * stand and how many each gap withdraws, and the longest of each.
 */

/* A delay, or several that any gap would treat alike. */
struct census_entry {
    uint64_t moment, count, longest;
    uint8_t risk;
    bool is_kept; /* by the filters of tasks */
};

/* All zeros is an empty one. */
struct census {
    ARRAY(struct census_entry) entries; /* in the order of their moments */
};

static inline void census_add(struct census *census, struct stamp stamp, uint64_t duration,
                              bool is_kept)
{
    APPEND(census->entries) =
        (struct census_entry){stamp.moment, 1, duration, (uint8_t)stamp.risk, is_kept};
}

/*
 * Saves memory by merging the entries between each two edges. An edge is a moment after which a gap
 * may still begin or end, so no gap can tell those entries apart. The edges are in order.
 */
void census_merge(struct census *census, const uint64_t *edges, size_t count);
/* Returns the figures of what it withdrew. */
struct delay_figures census_withdraw(struct census *census, const struct gap *gap);
/* Returns the figures of what stands, and frees the memory. */
struct delay_figures census_finish(struct census *census);

#endif
