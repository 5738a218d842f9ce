/* The options that choose intervals: -C, --proc and --tid. */
#ifndef SCHED_FILTER_H
#define SCHED_FILTER_H

#include "bin/sched/timeline.h"
#include "common/options.h"

enum { OPTION_PROC = OPTION_OWN, OPTION_TID, OPTION_AFTER_FILTERS };

/* clang-format off */
#define FILTER_OPTIONS \
    {"proc", required_argument, NULL, OPTION_PROC}, \
    {"tid", required_argument, NULL, OPTION_TID}
/* clang-format on */
#define FILTER_LETTERS ":hC:"
#define FILTER_HELP \
    "  -C CPU            keep the intervals of this CPU\n" \
    "  --proc TEXT       keep those of tasks whose name:tid contains TEXT\n" \
    "  --tid TID         keep those of this thread\n"

/* All zeros keeps everything. */
struct sched_filter {
    bool by_cpu, by_tid;
    uint32_t cpu, tid;
    struct slice proc;
};

void sched_filter_option(struct sched_filter *filter, int option);
bool sched_label_contains(const struct sched_identity *id, struct slice text);

INLINE bool sched_filter_keeps(const struct sched_filter *filter, const struct sched_identity *id,
                               uint32_t cpu)
{
    return (!filter->by_cpu || cpu == filter->cpu) && (!filter->by_tid || id->tid == filter->tid) &&
           (filter->proc.len == 0 || sched_label_contains(id, filter->proc));
}

#endif
