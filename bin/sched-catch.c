/* sched-catch: a flight recorder, which writes a file for each long delay or cycle. */
#include "bin/blame/loops.h"
#include "bin/catch/windows.h"
#include "bin/sched/settings.h"
#include "common/memory.h"

static const char help[] =
    "usage: sched-catch --over TIME [filter ...] [--cycles | --waker TEXT] [--around TIME] [-m N]\n"
    "                   [--prefix TEXT] [--pinned] [file]\n"
    "Write the events around each long delay or cycle to a file of their own, and print its "
    "name.\n\n"
    "  --over TIME       catch every one at least this long, such as 10ms\n"
    "  --cycles          catch the cycles of sched-cycles instead of delays\n" WAKER_HELP
    "  --around TIME     keep this much before and after each; the default is 100ms\n"
    "  -m N              end after N files; the default is 100, and 0 is no limit\n"
    "  --prefix TEXT     begin the files' names with this instead of incident-\n" FILTER_HELP
    "\nexample: sched-record --timers | sched-catch --cycles --name control --over 10ms\n";

struct job {
    struct settings settings;
    struct cadence cadence;
    uint64_t over;
    struct pass pass;
    struct loops loops;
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
        else if (option_is(option, "--cycles") || option_is(option, "--waker"))
            cadence_option(&job->cadence, option_is(option, "--waker") ? optarg : NULL);
        else if (option_is(option, "--around"))
            job->windows.around = option_time(option, optarg, 0);
        else if (option_is(option, "-m"))
            job->windows.most = option_whole(option, optarg, 0, UINT32_MAX);
        else if (option_is(option, "--prefix"))
            job->windows.prefix = optarg;
        else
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

static void on_event(void *context, const struct event *event)
{
    struct job *job = context;
    windows_add_event(&job->windows, event);
    if (job->cadence.wants_cycles)
        loops_add(&job->loops, event);
}

/* A wake is known to be early only where the task is known to run. */
static void on_early_wake(void *context, const struct task *task, enum change change,
                          const struct event *event)
{
    (void)change;
    (void)event;
    *ITEM(((struct job *)context)->arrivals, task->slot) = task->since;
}

static void on_interval(void *context, const struct task *task, const struct interval *interval)
{
    struct job *job = context;
    const bool is_kept = filter_keeps(&job->settings.filter, &task->id, interval);
    if (job->cadence.wants_cycles)
        cycles_add_interval(&job->loops.cycles, task, interval);
    else if (is_kept && is_delay(interval->state))
        add_incident(job, interval,
                     task_was_woken_early(task) ? job->arrivals.at[task->slot] : interval->start,
                     interval->start);
}

static void on_cycle(void *context, const struct cycle *cycle, const struct interval *span)
{
    add_incident(context, span, cycle->basis, cycle->overran ? cycle->basis : span->start);
}

static void on_gap(void *context, const struct gap *gap)
{
    windows_add_gap(&((struct job *)context)->windows, gap);
}

static void on_end(void *context)
{
    struct job *job = context;
    if (job->cadence.wants_cycles)
        loops_end(&job->loops);
    windows_close_all(&job->windows);
}

static void catch_incidents(void *context, struct input *input)
{
    struct job *job = context;
    const bool wants_cycles = job->cadence.wants_cycles;
    const unsigned states =
        filter_states(&job->settings.filter, wants_cycles ? ~(1U << STARVED) : DELAYS);
    job->pass = (struct pass){
        .filter = &job->settings.filter,
        .pinned = job->settings.pinned,
        .listener = {job, states, on_interval, TASK_WOKEN_EARLY, on_early_wake, on_event},
        .more_classes = ALL_CLASSES,
        .on_gap = on_gap,
        .on_end = on_end,
        .pending = {.mode = PENDING_STREAMS, .context = &job->windows, .release = windows_release},
    };
    job->loops = (struct loops){job->cadence, &job->pass, input, NULL, job, .on_cycle = on_cycle};
    job->windows.pass = &job->pass;
    job->windows.input = input;
    loops_start(&job->loops);
    if (windows_start(&job->windows) && pass_run(&job->pass, input) &&
        (!wants_cycles || (loops_conclude(&job->loops) && job->pass.standing.count > 0)) &&
        job->windows.files == 0 && !job->windows.has_stopped)
        report_note((struct place){input->name, 0}, "no %s was that long, so there is no file",
                    wants_cycles ? "cycle" : "delay");
    windows_finish(&job->windows);
    loops_free(&job->loops);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("sched-catch");
    trace_each(read_options(&job, argc, argv), catch_incidents, &job);
    program_finish();
}
