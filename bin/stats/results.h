/* The rows of a result: written at once as a table, or gathered and lined up as a report. */
#ifndef STATS_RESULTS_H
#define STATS_RESULTS_H

#include "bin/stats/wide.h"
#include "common/table-writer.h"

struct results_cell {
    size_t end; /* in results.text */
    bool is_text, ends_row;
};

/* Set the table, and leave the rest zero. */
struct results {
    struct table_writer table;
    struct buffer text;
    ARRAY(struct results_cell) cells;
    ARRAY(size_t) widths;
    size_t column;
};

/* In a report, text stands to the left and numbers and their headings to the right. */
void results_text(struct results *results, struct slice text);
/* A number that is written out already, or a column's heading. */
void results_figure(struct results *results, struct slice text);
void results_number(struct results *results, struct wide value);
void results_end_row(struct results *results);
/* Prints the report, if it is one. */
void results_finish(struct results *results);

#endif
