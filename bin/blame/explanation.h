/*
 * A delay with its causes. Working those out takes as long as the delay had holders. Where hundreds
 * of tasks wait and each delay is longer than the last, that would be most of the work. So a delay
 * that may never be printed is kept unexplained, as a list of the CPUs that it visited.
 */
#ifndef BLAME_EXPLANATION_H
#define BLAME_EXPLANATION_H

#include "bin/blame/history.h"

struct delay {
    struct interval interval;
    struct holder task, waker;
    bool may_be_throttled; /* it was preempted, and arrived where it was known to wait */
    int32_t left_prio;
    bool is_explained; /* it begins a struct explanation; else a struct unexplained */
    size_t count;      /* of their visits or holdings */
};

struct unexplained {
    struct delay delay;
    struct visit visits[];
};

struct explanation {
    struct delay delay;
    bool is_throttled;
    size_t holders;            /* which may be more than the holdings */
    struct holding holdings[]; /* the longest first */
};

/* Set the first two, and leave the rest zero. */
struct explainer {
    struct history *history;
    size_t most_holdings; /* that an explanation keeps */
    struct holdings holdings;
    struct buffer last;
};

/* The size of the whole struct that begins with the delay. */
size_t delay_size(const struct delay *delay);
/*
 * Takes either kind of delay. The history of an unexplained one must not have been trimmed yet. The
 * result is valid until the next call.
 */
const struct explanation *explain(struct explainer *explainer, const struct delay *delay);
void explainer_free(struct explainer *explainer);

#endif
