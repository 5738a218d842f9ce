/* sched-blame: says why a task waited: who held the CPU meanwhile, and who woke it. */
#include "bin/blame/ranking.h"
#include "bin/blame/report.h"
#include "bin/blame/waits.h"
#include "bin/sched/pass.h"
#include "bin/sched/settings.h"

static const char help[] =
    "usage: sched-blame [filter ...] [--top N] [--over TIME] [--pinned] [-H] [--csv|--tsv] [file "
    "...]\n"
    "Explain the longest waits for a CPU: who held it meanwhile, and who woke the task.\n\n"
    "  --top N           explain the N longest delays; the default is 10\n"
    "  --over TIME       explain every delay at least this long, such as 2ms or 0, as it "
    "ends\n" SETTINGS_HELP;

struct job {
    struct settings settings;
    uint64_t over, top; /* a top of 0 prints each delay as it ends */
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
    struct ranking longest; /* of the delays that were released */
    /* By risk: a new delay that is no longer cannot enter the top, unless there were withdrawals
     * since. */
    struct {
        uint64_t duration, withdrawals;
    } bars[RISKS];
    bool has_printed;
};

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    enum { OPTION_TOP = OPTION_AFTER_SETTINGS, OPTION_OVER, DEFAULT_TOP = 10 };
    static const struct option options[] = {
        {"top", required_argument, NULL, OPTION_TOP},
        {"over", required_argument, NULL, OPTION_OVER},
        SETTINGS_OPTIONS,
    };
    const struct command command = {
        .argc = argc,
        .argv = argv,
        .letters = SETTINGS_LETTERS,
        .options = options,
        .help = help,
        .example = "sched-record | sched-blame --proc control --over 2ms",
        .table = &job->settings.view.table,
    };
    bool has_over = false;
    for (int option; (option = command_option(&command)) != -1;) {
        if (option == OPTION_TOP && (job->top = option_whole("--top", optarg, UINT32_MAX)) == 0)
            report_usage("--top takes a number from 1; --over 0 gives every delay");
        else if (option == OPTION_OVER)
            job->over = option_time("--over", optarg, 0);
        else if (option != OPTION_TOP)
            settings_option(&job->settings, option, optarg);
        has_over |= option == OPTION_OVER;
    }
    if (job->top == 0 && !has_over)
        job->top = DEFAULT_TOP;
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
                       (blame->job->top > 0 ? 8 * blame->pass.pending.count : 0);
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

static uint64_t bar_for(const struct blame *blame, enum risk risk)
{
    return blame->bars[risk].withdrawals == blame->pass.withdrawals ? blame->bars[risk].duration
                                                                    : 0;
}

static void add_pending(struct blame *blame, struct stamp stamp, const struct delay *delay)
{
    put_bytes(pending_add(&blame->pass.pending, stamp, delay_size(delay)), (const char *)delay,
              delay_size(delay));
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
    if (interval->duration < job->over ||
        interval->duration <= bar_for(blame, interval->stamp.risk))
        return;
    const struct delay *delay = waits_trace(&blame->waits, task, interval);
    /* One that is sure to be printed may be pending for longer than the history lasts. */
    add_pending(blame, interval->stamp,
                job->top > 0 ? delay : &explain(&blame->explainer, delay)->delay);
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
        if (blame->has_printed)
            output_byte('\n');
        else
            view_heading(view);
        print_paragraph(explanation);
    }
    blame->has_printed = true;
}

static void rank(void *context, const void *record)
{
    struct ranking *longest = &((struct blame *)context)->longest;
    const struct delay *delay = record;
    const struct interval *interval = &delay->interval;
    if (ranking_admits(longest, interval->duration, interval->stamp.moment))
        ranking_add(longest, (struct ranked){
                                 interval->duration, interval->stamp.moment,
                                 memcpy(allocate(1, delay_size(delay)), delay, delay_size(delay))});
}

static void recall(void *context, struct stamp stamp)
{
    struct blame *blame = context;
    ranking_settle(&blame->longest);
    for (size_t i = 0; i < blame->longest.list.len; i++) {
        const struct delay *delay = blame->longest.list.at[i].item;
        add_pending(blame, stamp,
                    blame->is_trimming ? &explain(&blame->explainer, delay)->delay : delay);
    }
    /* A gap that withdraws these withdraws every later delay of their risk too, but a stray time
     * does not. */
    const struct ranked bar = blame->longest.bar;
    if (bar.order != stamp.moment && bar.duration > bar_for(blame, stamp.risk)) {
        blame->bars[stamp.risk].duration = bar.duration;
        blame->bars[stamp.risk].withdrawals = blame->pass.withdrawals;
    }
    ranking_clear(&blame->longest);
}

static void print_rest(struct blame *blame, const char *file)
{
    struct job *job = blame->job;
    if (job->top > 0)
        ranking_settle(&blame->longest);
    for (size_t i = 0; i < blame->longest.list.len; i++)
        print(blame, blame->longest.list.at[i].item);
    if (job->settings.view.table.style != STYLE_REPORT)
        view_header(&job->settings.view, EXPLANATION_COLUMNS);
    else if (!blame->has_printed)
        report_note((struct place){file, 0}, "there is no delay%s to explain",
                    job->over > 0 ? " that long" : "");
}

static void explain_trace(void *context, struct input *input)
{
    struct job *job = context;
    struct blame blame = {.job = job, .longest.most = job->top};
    blame.pass = (struct pass){
        .filter = &job->settings.filter,
        .pinned = job->settings.pinned,
        .listener = {&blame, filter_states(&job->settings.filter, DELAYS | 1 << STARVED),
                     on_interval, WAITS_CHANGES, on_change, on_event},
        .more_classes = CLASS_SCHEDULING | CLASS_INTERRUPT,
        .pending = {.mode = job->top > 0 ? PENDING_TO_END : PENDING_STREAMS,
                    .context = &blame,
                    .release = job->top > 0 ? rank : print,
                    .recall = recall},
    };
    blame.waits = (struct waits){.timeline = &blame.pass.timeline, .history = &blame.history};
    blame.explainer = (struct explainer){
        .history = &blame.history,
        .most_shares = job->settings.view.table.style == STYLE_REPORT ? PARAGRAPH_LINES : SIZE_MAX};
    job->settings.view.path = input->path;
    const bool has_result = pass_run(&blame.pass, input);
    waits_finish(&blame.waits, input->name);
    if (has_result)
        print_rest(&blame, input->name);
    ranking_free(&blame.longest);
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
