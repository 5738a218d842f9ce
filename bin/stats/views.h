/* The three views of a group's values: a summary, a histogram and a cumulative distribution. */
#ifndef STATS_VIEWS_H
#define STATS_VIEWS_H

#include "bin/stats/sample.h"
#include "bin/stats/sheet.h"

enum view { VIEW_SUMMARY, VIEW_HISTOGRAM, VIEW_CDF };

/* What every row of a group starts with, and how its values are scaled. */
struct view_group {
    const struct slice *labels;
    size_t label_count;
    struct wide scale;
};

/* The header's cells after those of the groups' columns. */
void view_header(enum view view, struct sheet *sheet);
void view_rows(enum view view, struct sheet *sheet, const struct view_group *group,
               struct sample *sample);

#endif
