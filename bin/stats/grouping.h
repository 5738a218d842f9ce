/* The options that choose a column, and the groups into which its values go. */
#ifndef STATS_GROUPING_H
#define STATS_GROUPING_H

#include "bin/stats/figures.h"
#include "common/options.h"

enum { MOST_BY = 16 };

#define GROUP_HELP \
    "  --by COLUMNS      make a row for each group that has the same text in these columns\n" \
    "  --scale FACTOR    multiply the values, for instance by 1e-6 from ns to ms\n" \
    "  --weight COLUMN   count each row as often as this column says\n"

/* All zeros is what no option has changed. */
struct grouping {
    const char *column, *by[MOST_BY];
    size_t by_count;
    const char *weight_column; /* or NULL */
    struct wide scale;
};

void grouping_option(struct grouping *grouping, const char *option);
/* Reads the COLUMN operand, after the options. */
void grouping_read_column(struct grouping *grouping, int argc, char **argv);

#endif
