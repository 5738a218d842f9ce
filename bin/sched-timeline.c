/* sched-timeline: writes every interval in which a task ran, waited or slept as a row. */
#include "bin/sched/pass.h"

#include <stddef.h>

static const char help[] =
    "usage: sched-timeline [filter ...] [--state STATES] [--pinned] [-H] [--csv|--tsv] [file ...]\n"
    "Write a row for each interval in which a task ran, waited or slept. The default is TSV.\n\n"
    "  --state STATES    keep these of running, woken, preempted, delayed (both of those),\n"
    "                    sleeping (both kinds) and sleeping_uninterruptibly\n" SETTINGS_HELP
    "\nexample: sched-timeline --state delayed perf.data | colstats --by task duration_nsec\n";

static const char columns[] = "start_nsec,duration_nsec,state,cpu,tid,prio,task";

struct job {
    struct settings settings;
    unsigned states; /* a bit for each that is wanted */
    struct pass pass;
};

/* As it is pending. */
struct row {
    uint64_t start, duration;
    uint32_t tid;
    int32_t prio;
    uint16_t cpu;
    uint8_t state, name_len;
    char name[];
};

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, &job->settings.view.table);
    job->settings.view.table.style = STYLE_TSV;
    for (const char *option; (option = command_option(&command)) != NULL;) {
        if (option_is(option, "--state"))
            job->states = option_states(optarg);
        else
            settings_option(&job->settings, option, optarg);
    }
    return settings_files(&job->settings, &command);
}

static void on_interval(void *context, const struct task *task, const struct interval *interval)
{
    struct job *job = context;
    const struct identity *id = &task->id;
    struct row *row =
        pending_add(&job->pass.pending, interval->stamp, offsetof(struct row, name) + id->name_len);
    row->start = interval->start;
    row->duration = interval->duration;
    row->tid = id->tid;
    row->prio = id->prio;
    row->cpu = (uint16_t)interval->cpu;
    row->state = (uint8_t)interval->state;
    row->name_len = id->name_len;
    put_bytes(row->name, id->name, id->name_len);
}

static void print_row(void *context, const void *record)
{
    struct view *view = context;
    const struct table_writer *table = &view->table;
    const struct row *row = record;
    if (!view->has_begun)
        view_header(view, columns);
    const char separator = table_separator(table);
    const struct slice state = state_name(row->state);
    char *to = put_unsigned(output_room(5 * (size_t)NUMBER_ROOM), row->start);
    *to++ = separator;
    to = put_short(to, row->duration);
    *to++ = separator;
    to = put_bytes(to, state.at, state.len);
    *to++ = separator;
    to = put_short(to, row->cpu);
    *to++ = separator;
    table_end_cell(table, put_short(to, row->tid));
    table_prio(table, true, row->prio);
    table_text(table, (struct slice){row->name, row->name_len});
    view_end_row(view);
}

static void print_timeline(void *context, struct input *input)
{
    struct job *job = context;
    pass_start(&job->pass, &job->settings, input);
    job->pass.pending = (struct pending){.context = &job->settings.view, .release = print_row};
    pass_add(&job->pass, (struct stage){job, .states = job->states, .is_filtered = true,
                                        .on_interval = on_interval});
    if (pass_run(&job->pass))
        view_header(&job->settings.view, columns);
}

int main(int argc, char **argv)
{
    struct job job = {.states = ENDED_STATES};
    program_start("sched-timeline");
    trace_each(read_options(&job, argc, argv), print_timeline, &job);
    program_finish();
}
