/* Choosing intervals: by task, by CPU and by time. */
#ifndef SCHED_FILTER_H
#define SCHED_FILTER_H

#include "bin/sched/interval.h"
#include "common/options.h"

/* A range of numbers, or a name. */
struct filter_value {
    struct slice text; /* as it was given, and ended by a NUL */
    uint32_t first, last;
    bool matched, has_cycle;
};

typedef ARRAY(struct filter_value) filter_list;

/* All zeros keeps everything. */
struct filter {
    bool is_set;
    filter_list cpus, tids, names;
    struct slice proc;
    struct span span;
    bool real_time;
    bool proc_matched, proc_has_cycle, time_matched, real_time_matched;
};

/* Each test of a task or an interval also notes which values have matched, for filter_report. */
bool filter_matches_task(struct filter *filter, const struct identity *id);
bool filter_matches(struct filter *filter, const struct identity *id,
                    const struct interval *interval);

static inline bool filter_keeps_task(struct filter *filter, const struct identity *id)
{
    return !filter->is_set || filter_matches_task(filter, id);
}

static inline bool filter_names_tasks(const struct filter *filter)
{
    return filter->tids.len > 0 || filter->names.len > 0 || filter->proc.len > 0;
}

/* A wait that is STARVED is kept whatever its CPU. */
static inline bool filter_keeps(struct filter *filter, const struct identity *id,
                                const struct interval *interval)
{
    return !filter->is_set || filter_matches(filter, id, interval);
}

/* Names the values that matched nothing, unless the file is NULL, and forgets the matches. */
void filter_report(struct filter *filter, const char *file);

/* Notes that the values which name this task have had a cycle. */
void filter_note_cycle(struct filter *filter, const struct identity *id);
/* The same as filter_report, with a warning for each value that names tasks but had no cycle. */
void filter_report_cycles(struct filter *filter, const char *file, const char *remedy);

#endif
