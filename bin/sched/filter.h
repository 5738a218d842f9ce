/* The options that choose intervals: by task, and by place and time. */
#ifndef SCHED_FILTER_H
#define SCHED_FILTER_H

#include "bin/sched/interval.h"
#include "common/memory.h"

struct filter_value {
    uint32_t number;
    bool matched;
};

typedef ARRAY(struct filter_value) filter_list;

/* Set `to` to UINT64_MAX, and leave the rest zero, to keep everything. */
struct filter {
    bool is_set;
    filter_list cpus, tids;
    struct slice proc;
    uint64_t from, to;
    bool proc_matched, time_matched;
};

/* These read optarg. */
void filter_read_list(filter_list *list, const char *option, uint64_t most);
uint64_t filter_read_seconds(const char *option);

/* Each notes which values have matched. */
bool filter_keeps_task(struct filter *filter, const struct identity *id);
bool filter_keeps_place(struct filter *filter, uint32_t cpu, uint64_t start);
/* Names the values that matched nothing in the file, and forgets the matches. */
void filter_report(struct filter *filter, const char *file);

#endif
