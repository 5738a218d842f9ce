/*
 * A delay with its causes. Working those out takes as long as the delay had holders, so a delay
 * that may never be printed is kept unexplained, as the CPUs that it visited.
 */
#ifndef BLAME_EXPLANATION_H
#define BLAME_EXPLANATION_H

#include "bin/blame/history.h"

struct delay {
    struct interval interval;
    struct holder task, waker;
    bool may_be_throttled; /* it was preempted, and arrived where it was known to wait */
    int32_t left_prio;
    bool is_explained; /* which of the two below it begins */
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

/* Of the struct that the delay begins. */
size_t delay_size(const struct delay *delay);
/* Of a delay that begins either struct, and whose history is not trimmed yet. Valid until the next
 * call. */
const struct explanation *explain(struct explainer *explainer, const struct delay *delay);
void explainer_free(struct explainer *explainer);

#endif
