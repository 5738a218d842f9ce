/* sched-blame: says why a task waited: who held the CPU meanwhile, and who woke it. */
#include "bin/blame/report.h"
#include "bin/blame/selection.h"
#include "bin/blame/waits.h"
#include "bin/sched/pass.h"
#include "bin/sched/settings.h"

static const char help[] =
    "usage: sched-blame [filter ...] [--top N] [--over TIME] [--pinned] [-H] [--csv|--tsv] [file "
    "...]\n"
    "Explain the longest waits for a CPU: who held it meanwhile, and who woke the task.\n\n"
    "  --top N           explain the N longest delays; the default is 10\n"
    "  --over TIME       explain every delay at least this long, such as 2ms or 0, as it "
    "ends\n" SETTINGS_HELP "\nexample: sched-record | sched-blame --proc control --over 2ms\n";

struct job {
    struct settings settings;
    struct choice choice;
};

/* The work on one file. */
struct blame {
    struct job *job;
    struct pass pass;
    struct history history;
    struct waits waits;
    uint64_t next_trim; /* a moment */
    bool is_trimming;
    struct explainer explainer;
    struct selection selection;
    bool has_printed;
};

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, &job->settings.view.table);
    for (const char *option; (option = command_option(&command)) != NULL;) {
        if (option_is(option, "--top"))
            choice_top(&job->choice, optarg);
        else if (option_is(option, "--over"))
            choice_over(&job->choice, optarg);
        else
            settings_option(&job->settings, option, optarg);
    }
    return settings_files(&job->settings, &command);
}

/* The delays that are still among the longest are explained first, while their history is there. */
static void trim_history(struct blame *blame)
{
    enum { TRIM_EVERY = 16384 };
    const struct timeline *timeline = &blame->pass.timeline;
    blame->is_trimming = true;
    pass_recall(&blame->pass);
    blame->is_trimming = false;
    waits_trim_history(&blame->waits);
    /* So many events come between that a trim costs each of them little. */
    blame->next_trim = timeline->cpus.moment + TRIM_EVERY + 4 * timeline->roster.tasks.capacity +
                       32 * timeline->cpus.list.len +
                       (selection_streams(&blame->selection) ? 0 : 8 * blame->pass.pending.count);
}

static void on_event(void *context, const struct event *event)
{
    struct blame *blame = context;
    if (event->kind == EVENT_CHARGE)
        return;
    if (blame->pass.timeline.cpus.moment >= blame->next_trim)
        trim_history(blame);
    history_add(&blame->history, event);
    waits_add(&blame->waits, event);
}

static void on_change(void *context, const struct task *task, enum change change,
                      const struct event *event)
{
    waits_change(&((struct blame *)context)->waits, task, change, event);
}

static void on_interval(void *context, const struct task *task, const struct interval *interval)
{
    struct blame *blame = context;
    struct job *job = blame->job;
    if (!filter_keeps(&job->settings.filter, &task->id, interval) ||
        !(is_delay(interval->state) || interval->state == STARVED))
        return;
    if (interval->state != STARVED)
        waits_arrive(&blame->waits, task, interval->cpu);
    if (!selection_admits(&blame->selection, interval))
        return;
    const struct delay *delay = waits_trace(&blame->waits, task, interval);
    /* One that is sure to be printed may be pending for longer than the history lasts. */
    selection_add(&blame->selection, selection_streams(&blame->selection)
                                         ? &explain(&blame->explainer, delay)->delay
                                         : delay);
}

static void print(void *context, const void *delay)
{
    struct blame *blame = context;
    struct view *view = &blame->job->settings.view;
    const struct explanation *explanation = explain(&blame->explainer, delay);
    if (view->table.style != STYLE_REPORT) {
        view_header(view, EXPLANATION_COLUMNS);
        print_rows(view, explanation);
    } else {
        paragraph_begin(view, blame->has_printed);
        print_paragraph(explanation);
    }
    blame->has_printed = true;
}

static const void *renew(void *context, const void *delay)
{
    struct blame *blame = context;
    return blame->is_trimming ? &explain(&blame->explainer, delay)->delay : delay;
}

static size_t size_of(const void *delay)
{
    return delay_size(delay);
}

static void explain_trace(void *context, struct input *input)
{
    struct job *job = context;
    struct blame blame = {.job = job};
    blame.selection =
        (struct selection){job->choice, &blame.pass, &blame, size_of, print, .renew = renew};
    blame.pass = (struct pass){
        .filter = &job->settings.filter,
        .pinned = job->settings.pinned,
        .listener = {&blame, filter_states(&job->settings.filter, DELAYS | 1 << STARVED),
                     on_interval, WAITS_CHANGES, on_change, on_event},
        .more_classes = CLASS_SCHEDULING | CLASS_INTERRUPT,
        .pending = selection_start(&blame.selection),
    };
    blame.waits = (struct waits){.timeline = &blame.pass.timeline, .history = &blame.history};
    blame.explainer = (struct explainer){
        .history = &blame.history,
        .most_holdings =
            job->settings.view.table.style == STYLE_REPORT ? PARAGRAPH_LINES : SIZE_MAX};
    job->settings.view.path = input->path;
    const bool has_result = pass_run(&blame.pass, input);
    waits_finish(&blame.waits, input->name);
    selection_finish(&blame.selection, has_result);
    if (has_result && job->settings.view.table.style != STYLE_REPORT)
        view_header(&job->settings.view, EXPLANATION_COLUMNS);
    else if (has_result && !blame.has_printed)
        report_note((struct place){input->name, 0}, "there is no delay%s to explain",
                    job->choice.over > 0 ? " that long" : "");
    explainer_free(&blame.explainer);
    history_free(&blame.history);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("sched-blame");
    trace_each(read_options(&job, argc, argv), explain_trace, &job);
    program_finish();
}
