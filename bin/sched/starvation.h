/* A wait that never ended is no interval, though it may be the longest of all. */
#ifndef SCHED_STARVATION_H
#define SCHED_STARVATION_H

#include "bin/sched/filter.h"
#include "bin/sched/timeline.h"

/* Of the tasks that the filter keeps, the one that has waited longest, with its wait. NULL if
 * damage leaves none sure. */
const struct task *starvation_find(const struct timeline *timeline, struct filter *filter,
                                   struct interval *wait);
void starvation_report(const struct task *task, const struct interval *wait, const char *file);

#endif
