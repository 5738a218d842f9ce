/* sched-cycles: measures every period of a task, from when it was due to when its work was done. */
#include "bin/blame/loops.h"
#include "bin/sched/settings.h"

static const char help[] =
    "usage: sched-cycles [filter ...] [--waker TEXT] [--pinned] [-H] [--csv|--tsv] [file ...]\n"
    "Write a row for each period of a task that sleeps on a timer: how long it took, and how much\n"
    "of that its timer was late and it waited, ran and was blocked. The default is "
    "TSV.\n\n" WAKER_HELP SETTINGS_HELP;

static const char columns[] = "due_nsec,response_nsec,latency_nsec,late_nsec,waited_nsec,ran_nsec,"
                              "blocked_nsec,cpu,tid,prio,task";

struct job {
    struct settings settings;
    struct slice waker; /* empty if timers begin the cycles */
};

/* As it is pending. One that only -C, --from or --to leave out still says how long cycles take. */
struct row {
    struct cycle cycle;
    bool is_shown;
};

/* The work on one file. */
struct work {
    struct job *job;
    struct pass pass;
    struct history history;
    struct loops loops;
};

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    enum { OPTION_WAKER = OPTION_AFTER_SETTINGS };
    static const struct option options[] = {{"waker", required_argument, NULL, OPTION_WAKER},
                                            SETTINGS_OPTIONS};
    const struct command command = {
        .argc = argc,
        .argv = argv,
        .letters = SETTINGS_LETTERS,
        .options = options,
        .help = help,
        .example =
            "sched-record --timers -t 1m | sched-cycles --name control | colstats response_nsec",
        .table = &job->settings.view.table,
    };
    job->settings.view.table.style = STYLE_TSV;
    for (int option; (option = command_option(&command)) != -1;) {
        if (option != OPTION_WAKER)
            settings_option(&job->settings, option, optarg);
        else
            job->waker = option_waker(optarg);
    }
    return settings_files(&job->settings, &command);
}

static void on_event(void *context, const struct event *event)
{
    enum { TRIM_EVERY = 1 << 16 };
    struct work *work = context;
    if (work->job->waker.len > 0) {
        if (work->pass.timeline.cpus.moment % TRIM_EVERY == 0)
            history_trim(&work->history, UINT64_MAX, 1);
        history_add(&work->history, event);
    }
    loops_add(&work->loops, event);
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

static void on_cycle(void *context, const struct cycle *cycle, struct stamp stamp)
{
    struct work *work = context;
    struct filter *filter = &work->job->settings.filter;
    const struct interval span = {.start = cycle->due, .state = RUNNING, .cpu = cycle->cpu};
    if (filter_keeps_task(filter, &cycle->id))
        *(struct row *)pending_add(&work->pass.pending, stamp, sizeof(struct row)) =
            (struct row){*cycle, filter_keeps(filter, &cycle->id, &span)};
}

static void print_row(void *context, const void *record)
{
    struct work *work = context;
    struct view *view = &work->job->settings.view;
    const struct row *row = record;
    const struct cycle *cycle = &row->cycle;
    const uint64_t cells[] = {cycle->due,
                              cycle_response(cycle),
                              cycle->first_run - cycle->due,
                              cycle->woken - cycle->due,
                              cycle->waited,
                              cycle->ran,
                              cycle->blocked,
                              cycle->cpu,
                              cycle->id.tid};
    loops_count(&work->loops, cycle);
    if (!row->is_shown)
        return;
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
    const bool by_timers = job->waker.len == 0;
    work.pass = (struct pass){
        .filter = &job->settings.filter,
        .pinned = job->settings.pinned,
        .listener = {.context = &work,
                     .states = ~(1U << STARVED),
                     .on_interval = on_interval,
                     .on_event = on_event},
        .more_classes = by_timers ? CLASS_TIMER : CLASS_INTERRUPT,
        .on_end = on_end,
        .pending = {.mode = PENDING_STREAMS, .context = &work, .release = print_row},
    };
    work.loops =
        (struct loops){&work.pass,
                       input,
                       &work.history,
                       job->waker,
                       .wants_cycles = true,
                       .timers.timeline = &work.pass.timeline,
                       .cycles = {.pass = &work.pass, .context = &work, .on_cycle = on_cycle}};
    job->settings.view.path = input->path;
    if (pass_run(&work.pass, input) && loops_conclude(&work.loops))
        view_header(&job->settings.view, columns);
    loops_free(&work.loops);
    history_free(&work.history);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("sched-cycles");
    trace_each(read_options(&job, argc, argv), measure_trace, &job);
    program_finish();
}
