/* A pass over each trace: reading it into the state machine, and what is said at its end. */
#include "bin/sched/pass.h"

#include "bin/trace/read.h"

#include <stdio.h>
#include <sys/stat.h>

void analysis_option(struct analysis *analysis, int option)
{
    struct filter *filter = &analysis->filter;
    analysis->names_files |= option == 'H';
    filter->is_set |= option != 'H';
    if (option == 'C')
        filter_read_list(&filter->cpus, "-C", CPU_LIMIT - 1);
    else if (option == OPTION_TID)
        filter_read_list(&filter->tids, "--tid", INT32_MAX);
    else if (option == OPTION_PROC)
        filter->proc = slice_of(optarg);
    else if (option == OPTION_FROM)
        filter->from = filter_read_seconds("--from");
    else if (option == OPTION_TO)
        filter->to = filter_read_seconds("--to");
}

void analysis_header(struct analysis *analysis, const char *names)
{
    char header[256];
    if (analysis->has_header)
        return;
    snprintf(header, sizeof header, "%s%s", names, analysis->names_files ? ",file" : "");
    table_header(&analysis->table, header);
    analysis->has_header = true;
}

void analysis_heading(struct analysis *analysis)
{
    if (!analysis->names_files || analysis->has_heading)
        return;
    output_text(analysis->has_header ? SLICE("\n==> ") : SLICE("==> "));
    output_visible(slice_of(analysis->input->path), 0);
    output_text(SLICE(" <==\n"));
    analysis->has_header = analysis->has_heading = true;
}

static void find_missing_cpus(struct timeline *timeline)
{
    for (size_t i = 0; i < timeline->cpus.len; i++) {
        const struct cpu *cpu = &timeline->cpus.at[i];
        char name[2 * NUMBER_ROOM] = "CPU ";
        if (cpu->is_named && cpu->era == 0)
            tally_add(&timeline->damage.missing_cpus, cpu->named_line,
                      slice_between(name, put_unsigned(name + 4, i)));
    }
}

/* Among the tasks that are kept, and whose waits no chain has broken since they began. */
static struct task *longest_waiter(struct timeline *timeline)
{
    struct task *longest = NULL, *task;
    for (size_t index = 0; (task = map_next(&timeline->tasks, &index)) != NULL;) {
        if (!filter_keeps_task(timeline->filter, &task->id) ||
            !timeline_is_waiting(timeline, task) || task->since > timeline->now ||
            task->since < timeline->last_break)
            continue;
        if (!longest || task->since < longest->since ||
            (task->since == longest->since && task->id.tid < longest->id.tid))
            longest = task;
    }
    return longest;
}

/* A wait that never ended is no interval, though it may be the longest of all. */
static void warn_of_starvation(struct timeline *timeline, const char *file)
{
    const struct damage *damage = &timeline->damage;
    struct task *task = longest_waiter(timeline);
    char label[LABEL_ROOM], time[NUMBER_ROOM];
    if (!task || damage->missing_cpus.count > 0 || damage->shifted_states.count > 0 ||
        damage->ring_was_full)
        return;
    const struct interval wait = {task->since, timeline->now - task->since, STARVED, task->cpu};
    if (wait.duration <= timeline->longest[0] || wait.duration <= timeline->longest[1])
        return;
    if (timeline->listener.on_starved && wait.start >= timeline->filter->from &&
        wait.start < timeline->filter->to)
        timeline->listener.on_starved(timeline->listener.context, task, &wait);
    const struct slice name = identity_label(&task->id, label);
    report_warning((struct place){file, 0},
                   "%.*s was still waiting when the trace ended, after %s ms: longer than any "
                   "delay that ended",
                   SHOWN(name), time_text(time, wait.duration, 3));
}

static void pause_input(void *context)
{
    timeline_release(context);
    output_flush();
}

static void analyse(void *context, struct input *input)
{
    struct analysis *analysis = context;
    const struct listener *listener = &analysis->listener;
    struct timeline *timeline = &analysis->timeline;
    const bool wants_causes = listener->on_event != NULL;
    struct sink sink = {wants_causes ? ~0U : TIMELINE_CLASSES,
                        wants_causes,
                        timeline,
                        wants_causes ? timeline_take_with_causes : timeline_take,
                        pause_input,
                        {0}};
    analysis->input = input;
    analysis->has_heading = false;
    *timeline = (struct timeline){.listener = *listener,
                                  .filter = &analysis->filter,
                                  .era = 1,
                                  .hold.is_live = input_is_live(input) && !listener->on_retract};
    if (timeline->hold.is_live)
        interrupt_start_ticking();
    const bool has_result = trace_read(input, &sink);
    if (has_result) {
        timeline_release_all(timeline);
        find_missing_cpus(timeline);
        damage_report(&timeline->damage, input->name);
        warn_of_starvation(timeline, input->name);
        filter_report(&analysis->filter, input->name);
    }
    struct task *task;
    for (size_t index = 0; listener->on_end && (task = map_next(&timeline->tasks, &index)) != NULL;)
        listener->on_end(listener->context, task);
    if (has_result || listener->on_retract)
        timeline_release_all(timeline);
    listener->on_finish(listener->context, has_result);
    map_clear(&timeline->tasks);
    hold_free(&timeline->hold);
    free(timeline->cpus.at);
}

/* perf record --threads makes a folder, with a file for each thread. */
static bool is_perf_folder(const char *path)
{
    char data[4096];
    struct stat status;
    snprintf(data, sizeof data, "%s/data.0", path);
    return stat(data, &status) == 0;
}

void analysis_run(struct analysis *analysis, const char *const *paths)
{
    if (analysis->filter.from >= analysis->filter.to)
        report_usage("--from must be earlier than --to");
    analysis->names_files |= paths[1] != NULL;
    for (; *paths; paths++) {
        if (is_perf_folder(*paths))
            report_error((struct place){*paths, 0},
                         "cannot read this perf.data: it is a folder; " THREADS_REMEDY);
        else
            input_each((const char *[]){*paths, NULL}, analyse, analysis);
    }
}
