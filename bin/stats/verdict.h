/* Whether a figure of a group got worse from one run to another. */
#ifndef STATS_VERDICT_H
#define STATS_VERDICT_H

#include "bin/stats/figures.h"

enum { ENOUGH_VALUES = 10 };

enum verdict { WORSE, BETTER, UNSURE, SAME, GONE, APPEARED, WITHIN };

struct rule {
    struct statistic statistic;
    struct wide share, amount; /* of the tolerance */
    bool lower_is_worse;
};

/* The values that a group has in one run. */
struct run {
    struct figures figures;
    uint64_t count;
    struct fraction figure; /* unless there is no value */
};

void run_measure(struct run *run, struct distribution *values, struct wide scale,
                 const struct rule *rule);

/* Whether the figure lies beyond the limit, on the worse side. */
bool rule_is_past(const struct rule *rule, struct fraction figure, struct fraction limit);
/* Whether the runs have the values that a clear change needs. */
bool rule_can_judge(const struct rule *rule, const struct run *before, const struct run *after);
enum verdict rule_verdict(const struct rule *rule, struct run *before, struct run *after);

#endif
