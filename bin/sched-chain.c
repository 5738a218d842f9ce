/* sched-chain: explains a sleep or a cycle, following each wait to the task that ended it. */
#include "bin/blame/chain-report.h"
#include "bin/blame/loops.h"
#include "bin/blame/selection.h"
#include "bin/blame/tracer.h"
#include "bin/sched/settings.h"
#include "common/memory.h"

static const char help[] =
    "usage: sched-chain [filter ...] [--cycles | --waker TEXT] [--top N] [--over TIME] [--pinned]\n"
    "                   [-H] [--csv|--tsv|--folded] [file ...]\n"
    "Explain the longest sleeps or cycles: what the task did, and what those did that it waited "
    "for.\n\n"
    "  --cycles          explain the cycles of sched-cycles instead of sleeps\n" WAKER_HELP
    "  --top N           explain the N longest; the default is 10\n"
    "  --over TIME       explain every one at least this long, such as 2ms or 0, as it ends\n"
    "  --folded          write stacks for flamegraph.pl\n" SETTINGS_HELP
    "\nexample: sched-record --timers | sched-chain --cycles --name control --over 10ms\n";

struct job {
    struct settings settings;
    struct choice choice;
    struct cadence cadence;
    bool folded;
};

/* What came before the wake that began a task's cycle. */
struct prelude {
    uint64_t armed_at;
    struct visit late;
};

/* The work on one file. */
struct work {
    struct job *job;
    struct pass pass;
    struct history history;
    struct waits waits;
    struct loops loops;
    struct past past;
    struct tracer tracer;
    struct selection selection;
    const struct event *wake; /* that is at hand, or NULL */
    struct timer_wake timer_wake;
    ARRAY(struct prelude) preludes; /* by slot */
    uint64_t next_trim;             /* a moment */
    struct buffer text;
    bool lacks_flags, has_printed;
};

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, &job->settings.view.table);
    for (const char *option; (option = command_option(&command)) != NULL;) {
        if (option_is(option, "--cycles") || option_is(option, "--waker"))
            cadence_option(&job->cadence, option_is(option, "--waker") ? optarg : NULL);
        else if (option_is(option, "--top"))
            choice_top(&job->choice, optarg);
        else if (option_is(option, "--over"))
            choice_over(&job->choice, optarg);
        else if (option_is(option, "--folded"))
            job->folded = true;
        else
            settings_option(&job->settings, option, optarg);
    }
    if (job->folded && job->settings.view.table.style != STYLE_REPORT)
        report_usage("--folded does not go with --csv or --tsv");
    return settings_files(&job->settings, &command);
}

static void on_event(void *context, const struct event *event)
{
    enum { TRIM_EVERY = 16384 };
    struct work *work = context;
    const struct cpus *cpus = &work->pass.timeline.cpus;
    if (event->kind == EVENT_CHARGE)
        return;
    if (cpus->moment >= work->next_trim) {
        past_trim_history(&work->past);
        work->next_trim = cpus->moment + TRIM_EVERY + 32 * cpus->list.len;
    }
    history_add(&work->history, event);
    waits_add(&work->waits, event);
    work->wake = kind_is(event->kind, CLASS_WAKE) ? event : NULL;
    work->lacks_flags |= work->wake && event->flags & FLAGS_UNKNOWN;
    const struct timer_wake wake = work->timer_wake = loops_add(&work->loops, event);
    if (wake.task && cadence_is_timed(&work->job->cadence)) {
        const uint64_t armed_at = time_within(wake.armed_at, wake.due, event->time);
        *ITEM(work->preludes, wake.task->slot) = (struct prelude){
            armed_at,
            history_visit(&work->history, event->cpu,
                          time_within(wake.late_from, armed_at, event->time), event->time)};
    }
}

static void on_change(void *context, const struct task *task, enum change change,
                      const struct event *event)
{
    struct work *work = context;
    waits_change(&work->waits, task, change, event);
    /* A chain goes on from a new task to its parent. */
    if (event->kind == EVENT_WAKEUP_NEW)
        past_add_sleep(&work->past, task,
                       &(struct interval){.duration = event->time,
                                          .stamp.moment = work->pass.timeline.cpus.moment},
                       event, NULL);
}

static void on_interval(void *context, const struct task *task, const struct interval *interval)
{
    struct work *work = context;
    const bool is_kept = filter_keeps(&work->job->settings.filter, &task->id, interval);
    const bool is_timed = work->timer_wake.task == task;
    cycles_add_interval(&work->loops.cycles, task, interval);
    if (is_delay(interval->state))
        waits_arrive(&work->waits, task, interval->cpu);
    if (!is_sleep(interval->state)) {
        past_add(&work->past, task, interval);
        return;
    }
    past_add_sleep(&work->past, task, interval, work->wake,
                   is_timed ? &work->timer_wake.late_from : NULL);
    if (work->job->cadence.wants_cycles || is_timed || !is_kept ||
        !selection_admits(&work->selection, interval))
        return;
    tracer_begin(&work->tracer, &task->id, interval, false);
    tracer_add_past(&work->tracer, work->past.count, interval->start,
                    interval->start + interval->duration);
    selection_add(&work->selection, tracer_finish(&work->tracer));
}

static void on_cycle(void *context, const struct cycle *cycle, const struct interval *span)
{
    struct work *work = context;
    const uint64_t end = span->start + span->duration;
    if (!selection_admits(&work->selection, span))
        return;
    const struct task *task = roster_find(&work->pass.timeline.roster, cycle->id.tid);
    tracer_begin(&work->tracer, &cycle->id, span, true);
    tracer_add_past(&work->tracer, past_up_to(&work->past, task, end), cycle->woken, end);
    if (cadence_is_timed(&work->job->cadence)) {
        const struct prelude *prelude = &work->preludes.at[task->slot];
        const struct visit late = history_revisit(&work->history, prelude->late);
        tracer_add_late(&work->tracer, &late);
        tracer_add_own(&work->tracer, CAUSE_SLACK, late.from - prelude->armed_at);
        tracer_add_own(&work->tracer, CAUSE_OVERRUN, prelude->armed_at - cycle->due);
    }
    selection_add(&work->selection, tracer_finish(&work->tracer));
}

static void on_gap(void *context, const struct gap *gap)
{
    struct work *work = context;
    past_withdraw(&work->past, gap);
    tracer_forget(&work->tracer);
}

static void on_end(void *context)
{
    loops_end(&((struct work *)context)->loops);
}

static size_t size_of(const void *chain)
{
    return chain_size(chain);
}

static void print(void *context, const void *chain)
{
    struct work *work = context;
    struct view *view = &work->job->settings.view;
    if (work->job->folded) {
        chain_print_folded(chain);
    } else if (view->table.style != STYLE_REPORT) {
        view_header(view, CHAIN_COLUMNS);
        chain_print_rows(view, chain, &work->text);
    } else {
        paragraph_begin(view, work->has_printed);
        chain_print_paragraph(chain);
    }
    work->has_printed = true;
}

static void conclude(struct work *work, struct place file)
{
    struct job *job = work->job;
    if (job->cadence.wants_cycles && !loops_conclude(&work->loops))
        return;
    if (work->lacks_flags)
        report_warning(
            file, "the text has no flags, which tell a task that wakes another from an interrupt, "
                  "so no chain can be followed; give the binary recording");
    if (job->settings.view.table.style != STYLE_REPORT)
        view_header(&job->settings.view, CHAIN_COLUMNS);
    else if (!work->has_printed && (!job->cadence.wants_cycles || work->pass.standing.count > 0))
        report_note(file, "there is no %s%s to explain",
                    job->cadence.wants_cycles ? "cycle" : "sleep",
                    job->choice.over > 0 ? " that long" : "");
}

static void join_stages(struct work *work, struct input *input)
{
    struct job *job = work->job;
    work->selection = (struct selection){job->choice, &work->pass, work, size_of, .print = print};
    work->pass = (struct pass){
        .filter = &job->settings.filter,
        .pinned = job->settings.pinned,
        .listener = {work, ~(1U << STARVED), on_interval, WAITS_CHANGES, on_change, on_event},
        .more_classes = CLASS_SCHEDULING | CLASS_INTERRUPT | CLASS_TIMER,
        .on_gap = on_gap,
        .on_end = on_end,
        .pending = selection_start(&work->selection),
    };
    work->waits = (struct waits){.timeline = &work->pass.timeline, .history = &work->history};
    work->loops = (struct loops){job->cadence,   &work->pass, input,
                                 &work->history, work,        .on_cycle = on_cycle};
    loops_start(&work->loops);
    work->past.waits = &work->waits;
    work->tracer =
        (struct tracer){&work->past, .explainer = {.history = &work->history, .most_holdings = 1}};
}

static void explain_trace(void *context, struct input *input)
{
    struct work work = {.job = context};
    work.job->settings.view.path = input->path;
    join_stages(&work, input);
    const bool has_result = pass_run(&work.pass, input);
    waits_finish(&work.waits, input->name);
    selection_finish(&work.selection, has_result);
    if (has_result)
        conclude(&work, (struct place){input->name, 0});
    tracer_free(&work.tracer);
    past_free(&work.past);
    loops_free(&work.loops);
    history_free(&work.history);
    free(work.preludes.at);
    free(work.text.at);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("sched-chain");
    trace_each(read_options(&job, argc, argv), explain_trace, &job);
    program_finish();
}
