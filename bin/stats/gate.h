/* Whether a figure of a group got worse from one run to another. */
#ifndef STATS_GATE_H
#define STATS_GATE_H

#include "bin/stats/groups.h"

enum { ENOUGH_VALUES = 10 };

enum verdict { WORSE, BETTER, UNSURE, SAME, GONE, APPEARED, WITHIN };

struct rule {
    struct statistic statistic;
    struct wide scale;
    struct wide share, amount; /* of the tolerance */
    bool lower_is_worse;
    bool samples; /* the larger of two runs is first cut to the other's count */
};

/* What a group has come to in one run. */
struct outcome {
    uint64_t count;
    struct fraction figure; /* unless there is no value */
};

struct comparison {
    enum verdict verdict;
    /* With the old run whose figure is nearest to the new one, and how far that is. */
    struct outcome before, after;
    struct fraction distance;
    /* Against some old run: the figure is on the worse side, and there are enough values. */
    bool has_risen, can_judge;
};

struct outcome rule_measure(const struct rule *rule, struct distribution *values);
/* Whether the figure lies beyond the limit, on the worse side. */
bool rule_is_past(const struct rule *rule, struct fraction figure, struct fraction limit);
/* `runs` has a group's values in that many old runs, and then in the new one. */
struct comparison rule_compare(const struct rule *rule, struct distribution *runs,
                               size_t baselines);

/* The rows of colcompare, kept as text until their order is known. */

struct verdict_row {
    struct slice key;
    const char *statistic;
    size_t start; /* of its figures in the text, each ended by a NUL */
    enum verdict verdict;
};

struct worse_row {
    size_t index;
    struct fraction change; /* with 0 under it, greater than any other */
};

/* Set the first two, and leave the rest zero. */
struct verdict_rows {
    const char *const *headings; /* of the figures, up to a NULL */
    bool names_statistics;       /* in a last column */
    ARRAY(struct verdict_row) rows;
    ARRAY(struct worse_row) worse;
    struct buffer text;
};

/* Begins a row. The size of the change counts only if it is worse. */
void verdict_rows_add(struct verdict_rows *rows, struct slice key, const char *statistic,
                      enum verdict verdict, struct fraction change);
/* Adds the row's next figure; NULL leaves it empty. */
void verdict_rows_figure(struct verdict_rows *rows, const struct fraction *figure);
/* In the order in which they came. A report puts the worse first, by the size of their change. */
void verdict_rows_print(struct verdict_rows *rows, const struct groups *groups,
                        struct results *results);

#endif
