/* The three views of a group's values: a summary, a histogram and a cumulative distribution. */
#ifndef TABLE_VIEWS_H
#define TABLE_VIEWS_H

#include "bin/table/distribution.h"
#include "bin/table/results.h"

enum view { VIEW_SUMMARY, VIEW_HISTOGRAM, VIEW_CDF };

/* What every row of a group starts with, and how its values are scaled. */
struct view_group {
    const struct slice *labels;
    size_t label_count;
    struct bignum scale;
};

/* The header's cells after those of the groups' columns. */
void view_header(enum view view, struct results *results);
void view_rows(enum view view, struct results *results, const struct view_group *group,
               struct sample *sample);

#endif
