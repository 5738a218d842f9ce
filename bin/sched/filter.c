/* Choosing intervals. */
#include "bin/sched/filter.h"

static bool list_keeps(const filter_list *list, uint32_t number)
{
    bool kept = list->len == 0;
    for (size_t i = 0; i < list->len; i++)
        if (list->at[i].first <= number && number <= list->at[i].last)
            kept = list->at[i].matched = true;
    return kept;
}

static bool names_keep(const filter_list *list, struct slice name)
{
    bool kept = list->len == 0;
    for (size_t i = 0; i < list->len; i++)
        if (slice_equal(name, list->at[i].text))
            kept = list->at[i].matched = true;
    return kept;
}

bool filter_matches_task(struct filter *filter, const struct identity *id)
{
    char label[LABEL_ROOM];
    const bool by_proc =
        filter->proc.len == 0 || slice_find(identity_label(id, label), filter->proc);
    const bool by_name = names_keep(&filter->names, identity_name(id));
    const bool by_prio = !filter->real_time || (id->has_prio && id->prio < FIRST_ORDINARY_PRIO);
    filter->proc_matched |= by_proc;
    filter->real_time_matched |= by_prio;
    return list_keeps(&filter->tids, id->tid) && by_proc && by_name && by_prio;
}

bool filter_matches(struct filter *filter, const struct identity *id,
                    const struct interval *interval)
{
    const bool by_time = span_holds(&filter->span, interval->start);
    if (interval->state == STARVED)
        return by_time;
    const bool by_cpu = list_keeps(&filter->cpus, interval->cpu);
    filter->time_matched |= by_time;
    return filter_matches_task(filter, id) && by_cpu && by_time;
}

static void report_list(const filter_list *list, const char *option, const char *hint,
                        struct place file)
{
    for (size_t i = 0; i < list->len; i++) {
        if (!list->at[i].matched && file.file)
            report_note(file, "%s %s matches nothing%s", option, list->at[i].text.at, hint);
        list->at[i].matched = false;
    }
}

void filter_report(struct filter *filter, const char *file)
{
    const struct place place = {file, 0};
    static const char hint[] = "; a task's name has at most 15 bytes, and case counts";
    if (file && filter->proc.len > 0 && !filter->proc_matched)
        report_note(place, "--proc \"%s\" matches nothing%s", filter->proc.at, hint);
    report_list(&filter->names, "--name", hint, place);
    report_list(&filter->tids, "--tid", "", place);
    report_list(&filter->cpus, "-C", "", place);
    if (file && filter->real_time && !filter->real_time_matched)
        report_note(place, "--rt matches nothing; no task has a priority below 100");
    if (file && (filter->span.from > 0 || filter->span.has_to) && !filter->time_matched)
        report_note(place, "nothing starts between --from and --to; they take the trace's own "
                           "clock, as \"max at\" does");
    filter->proc_matched = filter->time_matched = filter->real_time_matched = false;
}

void filter_note_cycle(struct filter *filter, const struct identity *id)
{
    filter->proc_has_cycle = true;
    for (size_t i = 0; i < filter->names.len; i++)
        filter->names.at[i].has_cycle |= slice_equal(identity_name(id), filter->names.at[i].text);
    for (size_t i = 0; i < filter->tids.len; i++)
        filter->tids.at[i].has_cycle |=
            filter->tids.at[i].first <= id->tid && id->tid <= filter->tids.at[i].last;
}

static void report_cycles(const filter_list *list, const char *option, const char *file,
                          const char *remedy)
{
    for (size_t i = 0; i < list->len; i++) {
        if (!list->at[i].has_cycle && file)
            report_warning((struct place){file, 0}, "%s %s has no cycle; %s", option,
                           list->at[i].text.at, remedy);
        list->at[i].has_cycle = false;
    }
}

void filter_report_cycles(struct filter *filter, const char *file, const char *remedy)
{
    if (file && filter->proc.len > 0 && !filter->proc_has_cycle)
        report_warning((struct place){file, 0}, "--proc \"%s\" has no cycle; %s", filter->proc.at,
                       remedy);
    filter->proc_has_cycle = false;
    report_cycles(&filter->names, "--name", file, remedy);
    report_cycles(&filter->tids, "--tid", file, remedy);
}
