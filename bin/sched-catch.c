/* sched-catch: a flight recorder, which writes a file for each long delay or cycle. */
#include "bin/catch/windows.h"
#include "bin/cycle/cycles.h"

static const char help[] =
    "usage: sched-catch --over TIME [filter ...] [--cycles | --waker TEXT] [--around TIME] [-m N]\n"
    "                   [--prefix TEXT] [--pinned] [file]\n"
    "Write the events around each long delay or cycle to a file of their own, and print its "
    "name.\n\n"
    "  --over TIME       catch every one at least this long, such as 10ms\n"
    "  --cycles          catch the cycles of sched-cycles instead of delays\n" SOURCE_HELP
    "  --around TIME     keep this much before and after each; the default is 100ms\n"
    "  -m N              end after N files; the default is 100, and 0 is no limit\n"
    "  --prefix TEXT     begin the files' names with this instead of incident-\n" FILTER_HELP
    "\nexample: sched-record --timers | sched-catch --cycles --name control --over 10ms\n";

struct job {
    struct settings settings;
    struct cycles cycles;
    uint64_t over;
    struct windows windows;
    ARRAY(uint64_t) arrivals; /* by slot: when a task that was woken early had come to its CPU */
};

/* Returns the file. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, NULL);
    job->over = UINT64_MAX;
    job->windows = (struct windows){.prefix = "incident-", .around = 100000000, .most = 100};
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
    }
    if (job->over == UINT64_MAX)
        report_usage("--over is needed, with the length from which one is an incident");
    span_check(&job->settings.filter.span);
    return command_files(&command, false);
}

/* The window begins `around` before the lead, or at the basis if that is earlier. */
static void add_incident(struct job *job, const struct interval *incident, uint64_t basis,
                         uint64_t lead)
{
    const uint64_t from = lead > job->windows.around ? lead - job->windows.around : 0;
    basis = incident->start < basis ? incident->start : basis;
    if (incident->duration >= job->over)
        windows_add_incident(&job->windows, incident, basis, basis < from ? basis : from);
}

/* To show that a wake was early, a file needs the switch that put the task on its CPU. */
static void on_early_wake(void *context, const struct task *task, enum change change,
                          const struct event *event)
{
    (void)change;
    (void)event;
    *ITEM(((struct job *)context)->arrivals, task->slot) = task->since;
}

static void on_delay(void *context, const struct task *task, const struct interval *delay)
{
    struct job *job = context;
    add_incident(job, delay,
                 task_was_woken_early(task) ? job->arrivals.at[task->slot] : delay->start,
                 delay->start);
}

static void on_cycle(void *context, const struct cycle *cycle, const struct interval *span)
{
    add_incident(context, span, cycle->basis, cycle->overran ? cycle->basis : span->start);
}

static void catch_incidents(void *context, struct input *input)
{
    struct job *job = context;
    const bool of_cycles = job->cycles.options.source != NO_CYCLES;
    struct pass pass;
    job->cycles.take = on_cycle;
    job->cycles.context = job;
    pass_start(&pass, &job->settings, input);
    pass_add(&pass, windows_stage(&job->windows, &pass));
    if (of_cycles)
        cycles_join(&job->cycles, &pass);
    else
        pass_add(&pass,
                 (struct stage){job, .changes = TASK_WOKEN_EARLY, .on_change = on_early_wake,
                                .states = DELAYS, .is_filtered = true, .on_interval = on_delay});
    if (!job->windows.has_stopped && pass_run(&pass) && !job->windows.has_stopped &&
        job->windows.files == 0 && (!of_cycles || cycles_were_found(&job->cycles)))
        report_note(pass_file(&pass), "no %s was that long, so there is no file",
                    of_cycles ? "cycle" : "delay");
    pass_free(&pass);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("sched-catch");
    trace_each(read_options(&job, argc, argv), catch_incidents, &job);
    program_finish();
}
