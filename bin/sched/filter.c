/* The options that choose intervals. */
#include "bin/sched/filter.h"

#include "common/options.h"
#include "common/program.h"

#include <inttypes.h>

void filter_read_list(filter_list *list, const char *option, uint64_t most)
{
    list->len = 0;
    for (char *rest = optarg; rest;) {
        const uint64_t number = option_whole(option, option_next_item(&rest), most);
        APPEND(*list) = (struct filter_value){(uint32_t)number, false};
    }
}

uint64_t filter_read_seconds(const char *option)
{
    struct decimal seconds;
    uint64_t nsec = 0;
    if (!parse_decimal(slice_of(optarg), &seconds) || seconds.negative ||
        !decimal_to_whole(seconds, 9, &nsec))
        report_usage("%s takes seconds of the trace's clock, such as 116.25, not \"%s\"", option,
                     optarg);
    return nsec;
}

static bool list_keeps(const filter_list *list, uint32_t number)
{
    bool kept = list->len == 0;
    for (size_t i = 0; i < list->len; i++)
        if (list->at[i].number == number)
            kept = list->at[i].matched = true;
    return kept;
}

bool filter_keeps_task(struct filter *filter, const struct identity *id)
{
    char label[LABEL_ROOM];
    const bool by_name =
        filter->proc.len == 0 || slice_find(identity_label(id, label), filter->proc);
    filter->proc_matched |= by_name;
    return list_keeps(&filter->tids, id->tid) && by_name;
}

bool filter_keeps_place(struct filter *filter, uint32_t cpu, uint64_t start)
{
    const bool by_time = start >= filter->from && (start < filter->to || filter->to == UINT64_MAX);
    filter->time_matched |= by_time;
    return list_keeps(&filter->cpus, cpu) && by_time;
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
    if ((filter->from > 0 || filter->to < UINT64_MAX) && !filter->time_matched)
        report_note(place, "nothing starts between --from and --to; they take the trace's own "
                           "clock, as \"max at\" does");
    filter->proc_matched = filter->time_matched = false;
}
