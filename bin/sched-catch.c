/* sched-catch: a flight recorder, which writes a file for each long delay or cycle. */
#include "bin/catch/windows.h"
#include "bin/cycle/cycles.h"

static const char help[] =
    "usage: sched-catch --over TIME [filter ...] [--cycles | --waker TEXT] [--mark NAME]\n"
    "                   [--around TIME] [-m N] [--prefix TEXT] [--pinned] [file]\n"
    "Write the events around each long delay or cycle to a file of their own, and print its "
    "name.\n\n"
    "  --over TIME       catch every one at least this long, such as 10ms\n"
    "  --cycles          catch the cycles of sched-cycles instead of delays\n" SOURCE_HELP
    "  --around TIME     keep this much before and after each; the default is 100ms\n"
    "  -m N              end after N files, or with 0 never; else keep only new worsts after 100\n"
    "  --prefix TEXT     begin the files' names with this instead of incident-\n" FILTER_HELP
    "\nexample: sched-record --timers | sched-catch --cycles --name control --over 10ms\n";

struct job {
    struct settings settings;
    struct cycles cycles;
    uint64_t over;
    struct windows windows;
    struct pass pass;
    ARRAY(uint64_t) arrivals; /* by slot: when a task that was woken early had come to its CPU */
    ARRAY(uint64_t) hangs;    /* by slot: 1 + the start of what was last caught while it went on */
};

/* Returns the file. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, NULL);
    job->over = UINT64_MAX;
    job->windows = (struct windows){.prefix = "incident-", .around = 100000000};
    for (const char *option; (option = command_option(&command)) != NULL;) {
        if (option_is(option, "--over"))
            job->over = option_time(option, optarg, 0);
        else if (option_is(option, "--around"))
            job->windows.around = option_time(option, optarg, 0);
        else if (option_is(option, "-m"))
            job->windows.most = option_whole(option, optarg, 0, UINT32_MAX);
        else if (option_is(option, "--prefix"))
            job->windows.prefix = optarg;
        else if (!cycles_option(&job->cycles.options, option))
            settings_option(&job->settings, option, optarg);
        job->windows.has_most |= option_is(option, "-m");
    }
    if (job->over == UINT64_MAX)
        report_usage("--over is needed, with the length from which one is an incident");
    span_check(&job->settings.filter.span);
    return command_files(&command, false);
}

/* To show that a wake was early, a file needs the switch that put the task on its CPU. */
static void on_early_wake(void *context, const struct task *task, enum change change,
                          const struct event *event)
{
    (void)change;
    (void)event;
    *ITEM(((struct job *)context)->arrivals, task->slot) = task->since;
}

static struct incident delay_incident(const struct job *job, const struct task *task,
                                      const struct interval *delay)
{
    const uint64_t arrival =
        task_was_woken_early(task) ? job->arrivals.at[task->slot] : delay->start;
    return (struct incident){
        *delay,          &task->id, "waited", delay->start, time_within(arrival, 0, delay->start),
        job->windows.now};
}

static struct incident cycle_incident(const struct cycle *cycle, const struct interval *span)
{
    return (struct incident){*span,
                             &cycle->id,
                             "took",
                             cycle->overran ? cycle->basis : span->start,
                             time_within(cycle->basis, 0, span->start),
                             cycle->ended_at};
}

static void add_incident(struct job *job, struct incident incident)
{
    if (incident.span.duration >= job->over)
        windows_add(&job->windows, &incident);
}

static void on_delay(void *context, const struct task *task, const struct interval *delay)
{
    add_incident(context, delay_incident(context, task, delay));
}

static void on_cycle(void *context, const struct cycle *cycle, const struct interval *span)
{
    add_incident(context, cycle_incident(cycle, span));
}

/* The task's open delay or cycle, as far as it has come. False if it has none. */
static bool find_open_incident(struct job *job, const struct task *task, struct incident *incident)
{
    const struct timeline *timeline = &job->pass.timeline;
    const bool of_cycles = job->cycles.options.source != NO_CYCLES;
    const struct cycle *cycle = of_cycles ? cycles_unfinished(&job->cycles, task) : NULL;
    const uint64_t start = cycle ? cycle->due : task->since, now = timeline_now(timeline);
    const struct interval span = {start,
                                  now - start,
                                  task->state,
                                  cycle ? cycle->cpu : task->cpu,
                                  {timeline_moment(timeline), task_risk(task)}};
    if ((of_cycles ? !cycle : !task_surely_waits(task)) || now < start ||
        timeline_in_gap(timeline, span.stamp.risk) ||
        !filter_keeps(job->pass.filter, &task->id, &span))
        return false;
    *incident = cycle ? cycle_incident(cycle, &span) : delay_incident(job, task, &span);
    if (cycle)
        incident->basis = time_within(cycle->earlier_basis, 0, incident->basis);
    incident->ended_at = job->windows.now;
    incident->verb = "had hung for";
    return true;
}

/* A hang may outlast the memory, so it is written before the events of its start are forgotten. */
static void catch_hangs(void *context, uint64_t until)
{
    struct job *job = context;
    const struct task *task;
    struct incident incident;
    for (size_t index = 0; filter_names_tasks(job->pass.filter) &&
                           (task = timeline_next_task(&job->pass.timeline, &index)) != NULL;) {
        if (filter_keeps_task(job->pass.filter, &task->id) &&
            find_open_incident(job, task, &incident) && incident.span.duration >= job->over &&
            windows_start_for(&job->windows, &incident) <= until &&
            *ITEM(job->hangs, task->slot) != incident.span.start + 1) {
            job->hangs.at[task->slot] = incident.span.start + 1;
            windows_add(&job->windows, &incident);
        }
    }
}

static void catch_incidents(void *context, struct input *input)
{
    struct job *job = context;
    const bool of_cycles = job->cycles.options.source != NO_CYCLES;
    struct pass *pass = &job->pass;
    job->cycles.take = on_cycle;
    job->windows.on_forgetting = catch_hangs;
    job->cycles.context = job->windows.context = job;
    pass_start(pass, &job->settings, input);
    pass_add(pass, windows_stage(&job->windows, pass));
    if (of_cycles)
        cycles_join(&job->cycles, pass);
    else
        pass_add(pass, (struct stage){job, .changes = TASK_WOKEN_EARLY, .on_change = on_early_wake,
                                      .states = DELAYS | 1 << STARVED, .is_filtered = true,
                                      .on_interval = on_delay});
    if (!job->windows.has_stopped && pass_run(pass) && !job->windows.has_stopped &&
        job->windows.files == 0 && (!of_cycles || cycles_were_found(&job->cycles)))
        report_note(pass_file(pass), "no %s was that long, so there is no file",
                    of_cycles ? "cycle" : "delay");
    pass_free(pass);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("sched-catch");
    trace_each(read_options(&job, argc, argv), catch_incidents, &job);
    program_finish();
}
