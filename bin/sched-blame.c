/* sched-blame: says why a task waited: who held the CPU meanwhile, and who woke it. */
#include "bin/blame/interruptions.h"
#include "bin/blame/report.h"
#include "bin/blame/selection.h"

static const char help[] =
    "usage: sched-blame [filter ...] [--interrupted] [--top N] [--over TIME] [--pinned] [-H]\n"
    "                   [--csv|--tsv] [file ...]\n"
    "Explain the longest waits for a CPU: who held it meanwhile, and who woke the task.\n\n"
    "  --interrupted     count each interruption of a running task as a delay too\n"
    "  --top N           explain the N longest delays; the default is 10\n"
    "  --over TIME       explain every delay at least this long, such as 2ms or 0, as it "
    "ends\n" SETTINGS_HELP "\nexample: sched-record | sched-blame --proc control --over 2ms\n";

struct job {
    struct settings settings;
    struct selection_options selection;
    bool takes_interruptions;
};

/* The work on one file. */
struct blame {
    struct job *job;
    struct pass pass;
    struct history history;
    struct waits waits;
    struct interruptions interruptions;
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
    for (const char *option; (option = command_option(&command)) != NULL;)
        if (option_is(option, "--interrupted"))
            job->takes_interruptions = true;
        else if (!selection_option(&job->selection, option))
            settings_option(&job->settings, option, optarg);
    return settings_files(&job->settings, &command);
}

/* The delays that are still among the longest are explained first, while their history is there. */
static void trim_history(void *context, const struct event *event)
{
    enum { TRIM_EVERY = 16384 };
    struct blame *blame = context;
    const uint64_t moment = timeline_moment(&blame->pass.timeline);
    (void)event;
    if (moment < blame->next_trim)
        return;
    blame->is_trimming = true;
    pass_recall(&blame->pass);
    blame->is_trimming = false;
    interruptions_keep_history(&blame->interruptions);
    /* So many events come between that a trim costs each of them little. */
    blame->next_trim = moment + TRIM_EVERY + 8 * waits_trim_history(&blame->waits) +
                       (selection_streams(&blame->selection) ? 0 : 8 * blame->pass.pending.count);
}

static void add_delay(void *context, const struct delay *delay)
{
    struct blame *blame = context;
    /* One that is sure to be printed may be pending for longer than the history lasts. */
    if (selection_admits(&blame->selection, &delay->interval))
        selection_add(&blame->selection, selection_streams(&blame->selection)
                                             ? &explain(&blame->explainer, delay)->delay
                                             : delay);
}

static void on_delay(void *context, const struct task *task, const struct interval *interval)
{
    struct blame *blame = context;
    if (selection_admits(&blame->selection, interval))
        add_delay(blame, waits_trace(&blame->waits, task, interval));
}

static void print(void *context, const void *delay)
{
    struct blame *blame = context;
    explanation_print(&blame->job->settings.view, explain(&blame->explainer, delay),
                      !blame->has_printed);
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
    const bool is_report = job->settings.view.table.style == STYLE_REPORT;
    struct blame blame = {
        .job = job,
        .explainer = {&blame.history, .most_holdings = is_report ? PARAGRAPH_LINES : SIZE_MAX},
        .interruptions = {&blame.pass, &blame.history, add_delay, .context = &blame},
        .selection = {job->selection, &blame, size_of, print, .renew = renew}};
    struct pass *pass = &blame.pass;
    pass_start(pass, &job->settings, input);
    pass_add(pass, history_stage(&blame.history, KEEP_PAST));
    pass_add(pass, waits_stage(&blame.waits, pass, &blame.history, true));
    pass_add(pass, (struct stage){&blame, CLASS_SWITCH | CLASS_INTERRUPT, trim_history,
                                  .states = DELAYS | 1 << STARVED, .is_filtered = true,
                                  .on_interval = on_delay});
    if (job->takes_interruptions)
        pass_add(pass, interruptions_stage(&blame.interruptions));
    pass_add(pass, selection_stage(&blame.selection, pass));
    const bool has_result = pass_run(pass);
    if (has_result && !is_report)
        view_header(&job->settings.view, EXPLANATION_COLUMNS);
    else if (has_result && !blame.has_printed && input->state != INPUT_FAILED)
        report_note(pass_file(pass), "there is no delay%s to explain",
                    job->selection.over > 0 ? " that long" : "");
    explainer_free(&blame.explainer);
    pass_free(pass);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("sched-blame");
    trace_each(read_options(&job, argc, argv), explain_trace, &job);
    program_finish();
}
