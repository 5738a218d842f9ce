/* The two tables that hold slices of CPU time: DTrace's, and that of sched-timeline. */
#ifndef SERIES_SHAPE_H
#define SERIES_SHAPE_H

#include "bin/sched/state.h"
#include "bin/table/reader.h"

struct shape {
    const char *time, *duration, *kind; /* the names of the columns */
    const struct slice *kinds;          /* the keywords of the last, by state */
    bool is_timeline;                   /* whose time is a slice's start, and not its end */
};

/* Opens the table, and tells which it is. NULL if there is no table. */
const struct shape *shape_open(struct table_reader *table, struct input *input);
/* What the keyword in that column of the row stands for, or UNKNOWN. */
enum state shape_state(const struct shape *shape, const struct table_reader *table, size_t column);
/* Says that no row has one of those states. */
void shape_note_no_slice(const struct shape *shape, unsigned states, const char *file);

#endif
