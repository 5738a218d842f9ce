/* Whether a figure of a group got worse from one run to another. */
#ifndef STATS_GATE_H
#define STATS_GATE_H

#include "bin/stats/groups.h"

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

/* The rows of colcompare, kept as text until their order is known. */

struct verdict_row {
    struct slice key;
    size_t start; /* of its figures in the text, each ended by a NUL */
    enum verdict verdict;
};

struct worse_row {
    size_t index;
    struct fraction change; /* with 0 under it, greater than any other */
};

/* Set the headings, and leave the rest zero. */
struct verdict_rows {
    const char *const *headings; /* of the figures, up to a NULL */
    ARRAY(struct verdict_row) rows;
    ARRAY(struct worse_row) worse;
    struct buffer text;
};

/* Begins a row. The size of the change counts only if it is worse. */
void verdict_rows_add(struct verdict_rows *rows, struct slice key, enum verdict verdict,
                      struct fraction change);
/* Adds the row's next figure; NULL leaves it empty. */
void verdict_rows_figure(struct verdict_rows *rows, const struct fraction *figure);
/* In the order in which they came. A report puts the worse first, by the size of their change. */
void verdict_rows_print(struct verdict_rows *rows, const struct groups *groups,
                        struct results *results);

#endif
