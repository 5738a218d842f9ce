/* sched-chain: explains a sleep or a cycle, following each wait to the task that ended it. */
#include "bin/blame/report.h"
#include "bin/blame/selection.h"
#include "bin/cycle/cycles.h"

static const char help[] =
    "usage: sched-chain [filter ...] [--cycles | --waker TEXT] [--mark NAME] [--top N]\n"
    "                   [--over TIME] [--pinned] [-H] [--csv|--tsv|--folded] [file ...]\n"
    "Explain the longest sleeps or cycles: what the task did, and what those did that it waited "
    "for.\n\n"
    "  --cycles          explain the cycles of sched-cycles instead of sleeps\n" SOURCE_HELP
    "  --top N           explain the N longest; the default is 10\n"
    "  --over TIME       explain every one at least this long, such as 2ms or 0, as it ends\n"
    "  --folded          write stacks for flamegraph.pl\n" SETTINGS_HELP
    "\nexample: sched-record --timers | sched-chain --cycles --name control --over 10ms\n";

struct job {
    struct settings settings;
    struct selection_options selection;
    struct cycle_options cycles;
    bool folded;
};

/* The work on one file. */
struct work {
    struct job *job;
    struct pass pass;
    struct history history;
    struct waits waits;
    struct timers timers;
    struct cycles cycles;
    struct past past;
    struct tracer tracer;
    struct selection selection;
    bool lacks_flags, has_flags, has_printed;
};

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, &job->settings.view.table);
    for (const char *option; (option = command_option(&command)) != NULL;) {
        if (option_is(option, "--folded"))
            job->folded = true;
        else if (!cycles_option(&job->cycles, option) && !selection_option(&job->selection, option))
            settings_option(&job->settings, option, optarg);
    }
    if (job->folded && job->settings.view.table.style != STYLE_REPORT)
        report_usage("--folded does not go with --csv or --tsv");
    return settings_files(&job->settings, &command);
}

static void on_wake(void *context, const struct event *event)
{
    struct work *work = context;
    struct timer_wake *wake = &work->timers.wake;
    *(event->flags & FLAGS_UNKNOWN ? &work->lacks_flags : &work->has_flags) = true;
    if (wake->task)
        wake->note = past_note_timer(&work->past, wake->task, wake->late_from);
}

static void on_sleep(void *context, const struct task *task, const struct interval *sleep)
{
    struct work *work = context;
    if (work->timers.wake.task == task || !selection_admits(&work->selection, sleep))
        return;
    tracer_begin(&work->tracer, &task->id, sleep, false);
    tracer_add_past(&work->tracer, work->past.count, sleep->start, sleep->start + sleep->duration);
    selection_add(&work->selection, tracer_finish(&work->tracer));
}

static void on_cycle(void *context, const struct cycle *cycle, const struct interval *span)
{
    struct work *work = context;
    const uint64_t end = span->start + span->duration;
    if (!selection_admits(&work->selection, span))
        return;
    const struct task *task = timeline_task(&work->pass.timeline, cycle->id.tid);
    const uint64_t last_piece = past_up_to(&work->past, task, end);
    tracer_begin(&work->tracer, &cycle->id, span, true);
    tracer_add_past(&work->tracer, last_piece, cycle->is_timed ? cycle->fired_at : cycle->due, end);
    if (cycle->is_timed) {
        const uint64_t armed_at = time_within(cycle->armed_at, cycle->due, cycle->fired_at);
        const struct visit late = history_visit(
            &work->history, cycle->timer_cpu,
            time_within(cycle->late_from, armed_at, cycle->fired_at), cycle->fired_at);
        tracer_add_late(&work->tracer, &late, cycle->timer_note);
        tracer_add_slack(&work->tracer, late.from - armed_at);
        tracer_add_overrun(&work->tracer, last_piece, cycle->due, armed_at);
    }
    selection_add(&work->selection, tracer_finish(&work->tracer));
}

static size_t size_of(const void *chain)
{
    return chain_size(chain);
}

static void print(void *context, const void *chain)
{
    struct work *work = context;
    if (work->job->folded)
        chain_print_folded(chain);
    else
        chain_print(&work->job->settings.view, chain, !work->has_printed);
    work->has_printed = true;
}

static void conclude(struct work *work)
{
    struct job *job = work->job;
    const bool of_cycles = job->cycles.source != NO_CYCLES;
    if (work->lacks_flags && !work->has_flags)
        report_warning(pass_file(&work->pass),
                       "the trace has no flags, which tell a task that wakes another from an "
                       "interrupt, so no chain can be followed; %s",
                       work->pass.sink.is_perfetto
                           ? "in Perfetto only compact wakings have them, from 2023 on"
                           : "give the binary recording");
    if (job->settings.view.table.style != STYLE_REPORT)
        view_header(&job->settings.view, CHAIN_COLUMNS);
    else if (!work->has_printed && (!of_cycles || cycles_were_found(&work->cycles)))
        report_note(pass_file(&work->pass), "there is no %s%s to explain",
                    of_cycles ? "cycle" : "sleep", job->selection.over > 0 ? " that long" : "");
}

static void explain_trace(void *context, struct input *input)
{
    struct job *job = context;
    struct work work = {
        .job = job,
        .cycles = {job->cycles, on_cycle, &work, &work.history, .timers = &work.timers},
        .selection = {job->selection, &work, size_of, .print = print}};
    struct pass *pass = &work.pass;
    pass_start(pass, &job->settings, input);
    pass_add(pass, history_stage(&work.history, KEEP_PAST));
    pass_add(pass, waits_stage(&work.waits, pass, &work.history, false));
    pass_add(pass, timers_stage(&work.timers, pass));
    pass_add(pass, past_stage(&work.past, &work.waits));
    pass_add(pass, tracer_stage(&work.tracer, &work.past,
                                job->settings.view.table.style == STYLE_REPORT && !job->folded));
    pass_add(pass, (struct stage){&work, CLASS_WAKE, on_wake,
                                  .states = job->cycles.source == NO_CYCLES ? SLEEPS : 0,
                                  .is_filtered = true, .on_interval = on_sleep});
    cycles_join(&work.cycles, pass);
    pass_add(pass, selection_stage(&work.selection, pass));
    if (pass_run(pass))
        conclude(&work);
    pass_free(pass);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("sched-chain");
    trace_each(read_options(&job, argc, argv), explain_trace, &job);
    program_finish();
}
