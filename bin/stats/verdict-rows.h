/* The rows of colcompare, kept as text until their order is known. */
#ifndef STATS_VERDICT_ROWS_H
#define STATS_VERDICT_ROWS_H

#include "bin/stats/groups.h"
#include "bin/stats/verdict.h"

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
