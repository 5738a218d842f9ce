/* Reading a scheduler trace of any kind into the timeline. */
#ifndef SCHED_READ_H
#define SCHED_READ_H

#include "bin/sched/timeline.h"
#include "common/input.h"

/* False, after an error, if there is nothing to report. */
bool sched_read(struct sched_timeline *timeline, struct input *input, const char *path);

/* The two readers. */
void sched_read_text(struct sched_timeline *timeline, struct input *input);
bool sched_is_perf_data(struct input *input);
void sched_read_perf_data(struct sched_timeline *timeline, struct input *input);

#endif
