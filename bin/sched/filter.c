/* Choosing intervals. */
#include "bin/sched/filter.h"

#include "common/program.h"

#include <inttypes.h>

static bool list_keeps(const filter_list *list, uint32_t number)
{
    bool kept = list->len == 0;
    for (size_t i = 0; i < list->len; i++)
        if (list->at[i].number == number)
            kept = list->at[i].matched = true;
    return kept;
}

bool filter_matches_task(struct filter *filter, const struct identity *id)
{
    char label[LABEL_ROOM];
    const bool by_name =
        filter->proc.len == 0 || slice_find(identity_label(id, label), filter->proc);
    filter->proc_matched |= by_name;
    return list_keeps(&filter->tids, id->tid) && by_name;
}

bool filter_matches(struct filter *filter, const struct identity *id,
                    const struct interval *interval)
{
    const bool by_time =
        interval->start >= filter->from && (!filter->has_to || interval->start < filter->to);
    if (interval->state == STARVED)
        return by_time;
    const bool by_cpu = list_keeps(&filter->cpus, interval->cpu);
    filter->time_matched |= by_time;
    return filter_matches_task(filter, id) && by_cpu && by_time;
}

static void report_list(const filter_list *list, const char *option, struct place file)
{
    for (size_t i = 0; i < list->len; i++) {
        if (!list->at[i].matched)
            report_note(file, "%s %" PRIu32 " matches nothing", option, list->at[i].number);
        list->at[i].matched = false;
    }
}

void filter_report(struct filter *filter, const char *file)
{
    const struct place place = {file, 0};
    if (filter->proc.len > 0 && !filter->proc_matched)
        report_note(
            place,
            "--proc \"%s\" matches nothing; a task's name has at most 15 bytes, and case counts",
            filter->proc.at);
    report_list(&filter->tids, "--tid", place);
    report_list(&filter->cpus, "-C", place);
    if ((filter->from > 0 || filter->has_to) && !filter->time_matched)
        report_note(place, "nothing starts between --from and --to; they take the trace's own "
                           "clock, as \"max at\" does");
    filter->proc_matched = filter->time_matched = false;
}
