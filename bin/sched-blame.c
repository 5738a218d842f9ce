/* sched-blame: says why a task waited: who held the CPU meanwhile, and who woke it. */
#include "bin/blame/explanation.h"
#include "bin/blame/ranking.h"
#include "bin/blame/waits.h"

static const char help[] =
    "usage: sched-blame [filter ...] [--top N] [--over TIME] [-H] [--csv|--tsv] [file ...]\n"
    "Explain the longest waits for a CPU: who held it meanwhile, and who woke the task.\n\n"
    "  --top N           explain the N longest delays; the default is 10\n"
    "  --over TIME       explain every delay at least this long, such as 2ms or 0, as it "
    "ends\n" ANALYSIS_HELP;

struct job {
    struct analysis analysis;
    uint64_t over, top; /* a top of 0 prints each delay as it ends */
    struct places places;
    struct shares shares;
    /* The longest delays that are certain, those released since, and the lengths of all, held too.
     */
    struct ranking secured, released, candidates;
    bool has_printed;
};

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    enum { OPTION_TOP = OPTION_AFTER_FILTERS, OPTION_OVER, DEFAULT_TOP = 10 };
    static const struct option options[] = {
        {"top", required_argument, NULL, OPTION_TOP},
        {"over", required_argument, NULL, OPTION_OVER},
        ANALYSIS_OPTIONS,
    };
    const struct command command = {
        .argc = argc,
        .argv = argv,
        .letters = ANALYSIS_LETTERS,
        .options = options,
        .help = help,
        .example = "sched-record | sched-blame --proc control --over 2ms",
        .table = &job->analysis.table,
    };
    bool has_over = false;
    for (int option; (option = command_option(&command)) != -1;) {
        if (option == OPTION_TOP && (job->top = option_whole("--top", optarg, UINT32_MAX)) == 0)
            report_usage("--top takes a number from 1; --over 0 gives every delay");
        else if (option == OPTION_OVER)
            job->over = option_time("--over", optarg, 0);
        else if (option != OPTION_TOP)
            analysis_option(&job->analysis, option);
        has_over |= option == OPTION_OVER;
    }
    if (job->top == 0 && !has_over)
        job->top = DEFAULT_TOP;
    return command_files(&command, true);
}

static void take_event(void *context, const struct event *event)
{
    struct job *job = context;
    /* The delays that kept others out may be withdrawn now. */
    if (event->kind == EVENT_MARKER ||
        (kind_is(event->kind, TIMELINE_CLASSES) && event->time < job->analysis.timeline.now))
        ranking_clear(&job->candidates);
    places_take(&job->places, event);
}

static void take_step(void *context, struct task *task, enum step step, const struct event *event)
{
    places_step(&((struct job *)context)->places, task, step, event);
}

static void forget_task(void *context, struct task *task)
{
    (void)context;
    places_forget(task);
}

/* History does not last as long as the hold, so a delay is explained as it ends, if it may be
 * printed. */
static void explain(void *context, struct task *task, const struct interval *delay)
{
    struct job *job = context;
    if (delay->duration < job->over || delay->duration <= job->candidates.bar) {
        hold_add(&job->analysis.timeline.hold, delay->state, delay->duration, 0);
        return;
    }
    if (job->top > 0)
        ranking_add(&job->candidates, delay->duration, NULL);
    const struct subject subject = {identity_name(&task->id), task->id.tid, task->id.prio};
    const struct holder waker = places_explain(&job->places, task, delay, &job->shares);
    const size_t count = job->shares.list.len, size = count * sizeof(struct share);
    struct explanation *explanation = hold_add(&job->analysis.timeline.hold, delay->state,
                                               delay->duration, sizeof *explanation + size);
    *explanation = (struct explanation){
        *delay, holder_of_task(&job->places.history.names, &subject), waker, count};
    put_bytes((char *)explanation->shares, (const char *)job->shares.list.at, size);
}

static void take_interval(void *context, struct task *task, const struct interval *interval)
{
    struct job *job = context;
    places_arrive(&job->places, task, interval->cpu);
    explain(job, task, interval);
}

static void print(struct job *job, const struct explanation *explanation)
{
    if (job->analysis.table.style != STYLE_REPORT) {
        analysis_header(&job->analysis, EXPLANATION_COLUMNS);
        explanation_print_rows(&job->analysis, explanation);
    } else {
        analysis_heading(&job->analysis);
        output_repeat('\n', job->has_printed);
        explanation_print_report(explanation);
    }
    job->has_printed = true;
}

static void release(void *context, const struct held *held)
{
    struct job *job = context;
    if (job->top == 0)
        print(job, (const struct explanation *)held->attachment);
    else if (held->duration > job->released.bar)
        ranking_add(&job->released, held->duration,
                    memcpy(allocate(held->words, 8), held->attachment, 8 * (size_t)held->words));
}

static void secure(void *context)
{
    struct job *job = context;
    ranking_absorb(&job->secured, &job->released);
}

static void retract(void *context, bool all)
{
    struct job *job = context;
    ranking_clear(&job->released);
    if (all)
        ranking_clear(&job->secured);
}

static void finish(void *context, bool has_result)
{
    struct job *job = context;
    const char *file = job->analysis.input->name;
    places_finish(&job->places, file);
    if (job->top > 0) {
        secure(job);
        ranking_settle(&job->secured);
    }
    for (size_t i = 0; has_result && i < job->secured.list.len; i++)
        print(job, job->secured.list.at[i].item);
    if (has_result && job->analysis.table.style != STYLE_REPORT)
        analysis_header(&job->analysis, EXPLANATION_COLUMNS);
    else if (has_result && !job->has_printed)
        report_note((struct place){file, 0}, "there is no delay%s to explain",
                    job->over > 0 ? " that long" : "");
    retract(job, true);
    ranking_clear(&job->candidates);
    job->has_printed = false;
}

int main(int argc, char **argv)
{
    struct job job = {.analysis = ANALYSIS_INIT};
    program_start("sched-blame");
    const char *const *paths = read_options(&job, argc, argv);
    job.secured.most = job.released.most = job.candidates.most = job.top;
    job.places.timeline = &job.analysis.timeline;
    job.analysis.listener = (struct listener){
        .context = &job,
        .states = DELAYS,
        .on_event = take_event,
        .on_step = take_step,
        .on_interval = take_interval,
        .on_starved = explain,
        .on_end = forget_task,
        .on_release = release,
        .on_secure = job.top > 0 ? secure : NULL,
        .on_retract = job.top > 0 ? retract : NULL,
        .on_finish = finish,
    };
    analysis_run(&job.analysis, paths);
    program_finish();
}
