/*
 * One pass over a trace, which joins the stages:
 *
 *     reader -> timeline -> the program (its own stages, the filter) -> pending -> its rows
 */
#ifndef SCHED_PASS_H
#define SCHED_PASS_H

#include "bin/sched/filter.h"
#include "bin/sched/pending.h"
#include "bin/sched/timeline.h"
#include "bin/trace/read.h"

struct pass {
    /* The program sets these, and leaves the rest zero. */
    struct filter *filter;
    bool pinned;
    /* The wait of a starved task comes last, as an interval that is STARVED. */
    struct listener listener;
    unsigned more_classes; /* of tracepoints than the timeline's, for the listener's on_event */
    /* If set, it is called with the listener's context once the input has ended, while records can
     * still be added. */
    void (*on_end)(void *context);
    /* Likewise, for each gap that withdraws results. */
    void (*on_gap)(void *context, const struct gap *gap);
    struct pending pending; /* PENDING_STREAMS becomes PENDING_LIVE for a live input */

    struct sink sink;
    struct timeline timeline;
    /* Lengths that a later stage adds. Gaps withdraw them as they do records, and at the end
     * `standing` sums up the rest. */
    struct census census;
    struct delay_figures standing;
    uint64_t withdrawals; /* how often records may have been withdrawn */
};

/* Reads the trace, gives the warnings, and releases every record. False if there is no result to
 * print. */
bool pass_run(struct pass *pass, struct input *input);
/* Under PENDING_TO_END, has every record released and recalled now. Call it between events. */
void pass_recall(struct pass *pass);

#endif
