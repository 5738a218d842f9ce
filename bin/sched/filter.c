/* The options that choose intervals. */
#include "bin/sched/filter.h"

void sched_filter_option(struct sched_filter *filter, int option)
{
    if (option == 'C') {
        filter->cpu = (uint32_t)option_whole("-C", SCHED_CPUS - 1);
        filter->by_cpu = true;
    } else if (option == OPTION_TID) {
        filter->tid = (uint32_t)option_whole("--tid", INT32_MAX);
        filter->by_tid = true;
    } else {
        filter->proc = slice_of(optarg);
    }
}

bool sched_label_contains(const struct sched_identity *id, struct slice text)
{
    char label[SCHED_LABEL_ROOM];
    return slice_find(sched_label(id, label), text) != NULL;
}
