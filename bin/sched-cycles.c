/* sched-cycles: measures every period of a task, from when it was due to when its work was done. */
#include "bin/blame/loops.h"
#include "bin/sched/settings.h"

static const char help[] =
    "usage: sched-cycles [filter ...] [--waker TEXT] [--pinned] [-H] [--csv|--tsv] [file ...]\n"
    "Write a row for each period of a task that sleeps on a timer: how long it took, and how much\n"
    "of that its timer was late and it waited, ran and was blocked. The default is TSV.\n"
    "\n" WAKER_HELP SETTINGS_HELP
    "\nexample: sched-record --timers -t 1m | sched-cycles --name control | "
    "colstats response_nsec\n";

static const char columns[] = "due_nsec,response_nsec,latency_nsec,late_nsec,waited_nsec,ran_nsec,"
                              "blocked_nsec,cpu,tid,prio,task";

struct job {
    struct settings settings;
    struct cadence cadence;
};

/* The work on one file. */
struct work {
    struct job *job;
    struct pass pass;
    struct loops loops;
};

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, &job->settings.view.table);
    job->settings.view.table.style = STYLE_TSV;
    for (const char *option; (option = command_option(&command)) != NULL;) {
        if (!option_is(option, "--waker"))
            settings_option(&job->settings, option, optarg);
        else
            cadence_option(&job->cadence, optarg);
    }
    job->cadence.wants_cycles = true;
    return settings_files(&job->settings, &command);
}

static void on_event(void *context, const struct event *event)
{
    loops_add(&((struct work *)context)->loops, event);
}

static void on_end(void *context)
{
    loops_end(&((struct work *)context)->loops);
}

static void on_interval(void *context, const struct task *task, const struct interval *interval)
{
    struct work *work = context;
    /* A filter's value has matched even if its task has no cycle. */
    filter_keeps(&work->job->settings.filter, &task->id, interval);
    cycles_add_interval(&work->loops.cycles, task, interval);
}

static void on_cycle(void *context, const struct cycle *cycle, const struct interval *span)
{
    struct work *work = context;
    *(struct cycle *)pending_add(&work->pass.pending, span->stamp, sizeof *cycle) = *cycle;
}

static void print_row(void *context, const void *record)
{
    struct work *work = context;
    struct view *view = &work->job->settings.view;
    const struct cycle *cycle = record;
    const uint64_t cells[] = {cycle->due,
                              cycle_response(cycle),
                              cycle->first_run - cycle->due,
                              cycle->woken - cycle->due,
                              cycle->waited,
                              cycle->ran,
                              cycle->blocked,
                              cycle->cpu,
                              cycle->id.tid};
    view_header(view, columns);
    for (size_t i = 0; i < COUNT(cells); i++)
        table_unsigned(&view->table, cells[i]);
    table_prio(&view->table, cycle->id.has_prio, cycle->id.prio);
    table_text(&view->table, identity_name(&cycle->id));
    view_end_row(view);
}

static void measure_trace(void *context, struct input *input)
{
    struct job *job = context;
    struct work work = {.job = job};
    work.pass = (struct pass){
        .filter = &job->settings.filter,
        .pinned = job->settings.pinned,
        .listener = {.context = &work,
                     .states = ~(1U << STARVED),
                     .on_interval = on_interval,
                     .on_event = on_event},
        .more_classes = cadence_is_timed(&job->cadence) ? CLASS_TIMER : CLASS_INTERRUPT,
        .on_end = on_end,
        .pending = {.mode = PENDING_STREAMS, .context = &work, .release = print_row},
    };
    work.loops = (struct loops){job->cadence, &work.pass, input, NULL, &work, .on_cycle = on_cycle};
    loops_start(&work.loops);
    job->settings.view.path = input->path;
    if (pass_run(&work.pass, input) && loops_conclude(&work.loops))
        view_header(&job->settings.view, columns);
    loops_free(&work.loops);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("sched-cycles");
    trace_each(read_options(&job, argc, argv), measure_trace, &job);
    program_finish();
}
