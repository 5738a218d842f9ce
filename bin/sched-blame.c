/* sched-blame: says why a task waited: who held the CPU meanwhile, and who woke it. */
#include "bin/blame/explanation.h"
#include "bin/blame/ranking.h"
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
    struct shares shares;
    /* The longest explanations that were released, and the lengths of the longest delays so far. */
    struct ranking longest, candidates;
    uint64_t gaps; /* when the last candidate came */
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

static void on_event(void *context, const struct event *event)
{
    enum { TRIM_EVERY = 16384 };
    struct blame *blame = context;
    const struct timeline *timeline = &blame->pass.timeline;
    if (event->kind == EVENT_CHARGE)
        return;
    if (timeline->cpus.moment >= blame->next_trim) {
        waits_trim_history(&blame->waits);
        blame->next_trim = timeline->cpus.moment + TRIM_EVERY +
                           4 * timeline->roster.tasks.capacity + timeline->cpus.list.len;
    }
    history_add(&blame->history, event);
    waits_add(&blame->waits, event);
}

static void on_change(void *context, const struct task *task, enum change change,
                      const struct event *event)
{
    waits_change(&((struct blame *)context)->waits, task, change, event);
}

/* A delay may be pending for longer than the history lasts, so it is explained as it ends, if it
 * may be printed. */
static void on_interval(void *context, const struct task *task, const struct interval *delay)
{
    struct blame *blame = context;
    struct job *job = blame->job;
    if (!filter_keeps(&job->settings.filter, &task->id, delay) ||
        !(is_delay(delay->state) || delay->state == STARVED))
        return;
    if (delay->state != STARVED)
        waits_arrive(&blame->waits, task, delay->cpu);
    /* The delays that kept others out may have been withdrawn. */
    if (blame->gaps != blame->pass.gaps)
        ranking_clear(&blame->candidates);
    blame->gaps = blame->pass.gaps;
    if (delay->duration < job->over ||
        (delay->stamp.risk == RISK_ANY_GAP && delay->duration <= blame->candidates.bar))
        return;
    if (job->top > 0)
        ranking_add(&blame->candidates, (struct ranked){delay->duration, 0, NULL});
    const struct subject subject = {identity_name(&task->id), task->id.tid, task->id.prio};
    const struct holder waker = waits_explain(&blame->waits, task, delay, &blame->shares);
    const size_t count = blame->shares.list.len;
    struct explanation *explanation =
        pending_add(&blame->pass.pending, delay->stamp, explanation_size(count));
    *explanation =
        (struct explanation){*delay, holder_of_task(&blame->history.names, &subject), waker, count};
    put_bytes((char *)explanation->shares, (const char *)blame->shares.list.at,
              count * sizeof(struct share));
}

static void print(void *context, const void *explanation)
{
    struct blame *blame = context;
    struct view *view = &blame->job->settings.view;
    if (view->table.style != STYLE_REPORT) {
        view_header(view, EXPLANATION_COLUMNS);
        explanation_print_rows(view, explanation);
    } else {
        if (blame->has_printed)
            output_byte('\n');
        else
            view_heading(view);
        explanation_print_report(explanation);
    }
    blame->has_printed = true;
}

static void rank(void *context, const void *record)
{
    struct ranking *longest = &((struct blame *)context)->longest;
    const struct explanation *explanation = record;
    const struct interval *delay = &explanation->delay;
    const size_t size = explanation_size(explanation->count);
    if (delay->duration >= longest->bar)
        ranking_add(longest, (struct ranked){delay->duration, delay->stamp.moment,
                                             memcpy(allocate(1, size), record, size)});
}

static void recall(void *context, struct stamp stamp)
{
    struct blame *blame = context;
    ranking_settle(&blame->longest);
    for (size_t i = 0; i < blame->longest.list.len; i++) {
        const struct explanation *explanation = blame->longest.list.at[i].item;
        const size_t size = explanation_size(explanation->count);
        memcpy(pending_add(&blame->pass.pending, stamp, size), explanation, size);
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
    struct blame blame = {.job = job, .longest.most = job->top, .candidates.most = job->top};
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
    job->settings.view.path = input->path;
    const bool has_result = pass_run(&blame.pass, input);
    waits_finish(&blame.waits, input->name);
    if (has_result)
        print_rest(&blame, input->name);
    ranking_free(&blame.longest);
    ranking_free(&blame.candidates);
    shares_free(&blame.shares);
    history_free(&blame.history);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("sched-blame");
    trace_each(read_options(&job, argc, argv), explain_trace, &job);
    program_finish();
}
