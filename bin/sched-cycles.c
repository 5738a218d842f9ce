/* sched-cycles: measures every period of a task, from when it was due to when its work was done. */
#include "bin/cycle/cycles.h"

static const char help[] =
    "usage: sched-cycles [filter ...] [--waker TEXT] [--mark NAME] [--pinned] [-H] [--csv|--tsv]\n"
    "                    [file ...]\n"
    "Write a row for each period of a task that sleeps on a timer: how long it took, and how much\n"
    "of that its timer was late and it waited, ran and was blocked. The default is TSV.\n"
    "\n" SOURCE_HELP SETTINGS_HELP
    "\nexample: sched-record --timers -t 1m | sched-cycles --name control | "
    "colstats response_nsec\n";

static const char columns[] = "due_nsec,response_nsec,latency_nsec,late_nsec,waited_nsec,ran_nsec,"
                              "blocked_nsec,cpu,tid,prio,task";

struct job {
    struct settings settings;
    struct cycle_options cycles;
    struct pass pass; /* over the file at hand */
};

/* As it is pending. */
struct row {
    uint64_t figures[8]; /* the columns up to cpu */
    struct identity id;
};

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, &job->settings.view.table);
    job->settings.view.table.style = STYLE_TSV;
    for (const char *option; (option = command_option(&command)) != NULL;)
        if (!cycles_option(&job->cycles, option))
            settings_option(&job->settings, option, optarg);
    if (job->cycles.source == NO_CYCLES)
        job->cycles.source = BY_TIMER;
    return settings_files(&job->settings, &command);
}

static void on_cycle(void *context, const struct cycle *cycle, const struct interval *span)
{
    struct job *job = context;
    *(struct row *)pending_add(&job->pass.pending, span->stamp, sizeof(struct row)) = (struct row){
        {cycle->due, span->duration, cycle->first_run - cycle->due, cycle->woken - cycle->due,
         cycle->waited, cycle->ran, cycle->blocked, cycle->cpu},
        cycle->id};
}

static void print_row(void *context, const void *record)
{
    struct view *view = &((struct job *)context)->settings.view;
    const struct row *row = record;
    view_header(view, columns);
    for (size_t i = 0; i < COUNT(row->figures); i++)
        table_unsigned(&view->table, row->figures[i]);
    table_unsigned(&view->table, row->id.tid);
    table_prio(&view->table, row->id.has_prio, row->id.prio);
    table_text(&view->table, identity_name(&row->id));
    view_end_row(view);
}

static void measure_trace(void *context, struct input *input)
{
    struct job *job = context;
    struct cycles cycles = {job->cycles, on_cycle, .context = job};
    pass_start(&job->pass, &job->settings, input);
    job->pass.pending = (struct pending){.context = job, .release = print_row};
    cycles_join(&cycles, &job->pass);
    if (pass_run(&job->pass))
        view_header(&job->settings.view, columns);
    pass_free(&job->pass);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("sched-cycles");
    trace_each(read_options(&job, argc, argv), measure_trace, &job);
    program_finish();
}
