/* sched-cycles: measures every period of a task, from when it was due to when its work was done. */
#include "bin/blame/history.h"
#include "bin/sched/cycles.h"
#include "bin/sched/settings.h"
#include "bin/sched/timers.h"

static const char help[] =
    "usage: sched-cycles [filter ...] [--waker TEXT] [--pinned] [-H] [--csv|--tsv] [file ...]\n"
    "Write a row for each period of a task that sleeps on a timer: how long it took, and how much\n"
    "of that its timer was late and it waited, ran and was blocked. The default is TSV.\n\n"
    "  --waker TEXT      begin a cycle at each wake by a task or interrupt whose name has "
    "TEXT\n" SETTINGS_HELP;

static const char columns[] = "due_nsec,response_nsec,latency_nsec,late_nsec,waited_nsec,ran_nsec,"
                              "blocked_nsec,cpu,tid,prio,task";

struct job {
    struct settings settings;
    struct slice waker; /* empty if timers begin the cycles */
};

/* As it is pending. One that only -C, --from or --to leave out still says how long cycles take. */
struct row {
    struct cycle cycle;
    bool is_shown;
};

/* A task that may hang at the end of the input. */
struct suspect {
    struct identity id;
    uint64_t overdue;
    bool waits_for_timer;
};

/* The work on one file. */
struct work {
    struct job *job;
    struct input *input;
    struct pass pass;
    struct timers timers;
    struct history history;
    struct cycles cycles;
    uint64_t count, longest; /* of the cycles that stand */
    struct suspect suspect;  /* that is the most overdue */
};

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    enum { OPTION_WAKER = OPTION_AFTER_SETTINGS };
    static const struct option options[] = {{"waker", required_argument, NULL, OPTION_WAKER},
                                            SETTINGS_OPTIONS};
    const struct command command = {
        .argc = argc,
        .argv = argv,
        .letters = SETTINGS_LETTERS,
        .options = options,
        .help = help,
        .example =
            "sched-record --timers -t 1m | sched-cycles --name control | colstats response_nsec",
        .table = &job->settings.view.table,
    };
    job->settings.view.table.style = STYLE_TSV;
    for (int option; (option = command_option(&command)) != -1;) {
        if (option != OPTION_WAKER)
            settings_option(&job->settings, option, optarg);
        else if ((job->waker = slice_of(optarg)).len == 0)
            report_usage("--waker takes a part of a task's name:tid, or of an interrupt's name");
    }
    return settings_files(&job->settings, &command);
}

static void follow_timers(void *context, const struct event *event)
{
    struct work *work = context;
    uint64_t due = 0;
    if (kind_is(event->kind, CLASS_TIMER) && event->timer.id == 0) {
        input_fail(work->input, event->line,
                   "each timer's pointer is hidden, so they cannot be told apart; give the binary "
                   "recording, or print it with trace-cmd report");
        return;
    }
    const struct task *task = timers_add(&work->timers, event, &due);
    if (task)
        cycles_begin(&work->cycles, task, event, due);
}

static bool is_wanted_waker(struct work *work, const struct event *wake)
{
    const struct holder waker = history_waker(&work->history, wake);
    struct slice name = holder_name(&waker);
    char label[LABEL_ROOM];
    if (holder_is_task(&waker)) {
        char *colon = (char *)memcpy(label, name.at, name.len) + name.len;
        *colon = ':';
        name = slice_between(label, put_unsigned(colon + 1, holder_tid(&waker)));
    }
    return slice_find(name, work->job->waker) != NULL;
}

static void follow_wakers(void *context, const struct event *event)
{
    enum { TRIM_EVERY = 1 << 16 };
    struct work *work = context;
    const struct timeline *timeline = &work->pass.timeline;
    if (timeline->cpus.moment % TRIM_EVERY == 0)
        history_trim(&work->history, UINT64_MAX);
    history_add(&work->history, event);
    if (event->kind != EVENT_WAKING && event->kind != EVENT_WAKEUP)
        return;
    const struct task *task = roster_find(&timeline->roster, event->wake.task.tid);
    if (task && task_is_asleep_for(task, event->kind == EVENT_WAKING) &&
        is_wanted_waker(work, event))
        cycles_begin(&work->cycles, task, event, event->time);
}

static void on_interval(void *context, const struct task *task, const struct interval *interval)
{
    struct work *work = context;
    /* A filter's value has matched even if its task has no cycle. */
    filter_keeps(&work->job->settings.filter, &task->id, interval);
    cycles_add_interval(&work->cycles, task, interval);
}

static void on_cycle(void *context, const struct cycle *cycle, struct stamp stamp)
{
    struct work *work = context;
    struct filter *filter = &work->job->settings.filter;
    const struct interval span = {.start = cycle->due, .state = RUNNING, .cpu = cycle->cpu};
    if (filter_keeps_task(filter, &cycle->id))
        *(struct row *)pending_add(&work->pass.pending, stamp, sizeof(struct row)) =
            (struct row){*cycle, filter_keeps(filter, &cycle->id, &span)};
}

static void print_row(void *context, const void *record)
{
    struct work *work = context;
    struct view *view = &work->job->settings.view;
    const struct row *row = record;
    const struct cycle *cycle = &row->cycle;
    const uint64_t cells[] = {cycle->due,
                              cycle_response(cycle),
                              cycle->first_run - cycle->due,
                              cycle->woken - cycle->due,
                              cycle->waited,
                              cycle->ran,
                              cycle->blocked,
                              cycle->cpu,
                              cycle->id.tid};
    work->count++;
    if (cycle_response(cycle) > work->longest)
        work->longest = cycle_response(cycle);
    if (!row->is_shown)
        return;
    view_header(view, columns);
    for (size_t i = 0; i < COUNT(cells); i++)
        table_unsigned(&view->table, cells[i]);
    table_prio(&view->table, cycle->id.has_prio, cycle->id.prio);
    table_text(&view->table, identity_name(&cycle->id));
    view_end_row(view);
}

static void suspect(struct work *work, struct suspect task)
{
    if (task.overdue > work->suspect.overdue &&
        filter_keeps_task(&work->job->settings.filter, &task.id))
        work->suspect = task;
}

static int by_tid(const void *left, const void *right)
{
    const struct task *a = *(void *const *)left, *b = *(void *const *)right;
    return (a->id.tid > b->id.tid) - (a->id.tid < b->id.tid);
}

/* A recording is often stopped because of a miss, so the last cycle matters most. */
static void end_cycles(void *context)
{
    struct work *work = context;
    const struct roster *roster = &work->pass.timeline.roster;
    const uint64_t now = work->pass.timeline.cpus.now;
    struct map waiting = {0};
    for (const struct timer *timer = work->timers.oldest; timer; timer = timer->newer) {
        const struct task *task = timers_waiter(&work->timers, timer);
        if (!task)
            continue;
        ++*map_count(&waiting, task->id.tid);
        suspect(work,
                (struct suspect){task->id, timers_overdue(&work->timers, task, timer, now), true});
    }
    void **tasks = map_sorted(&roster->tasks, by_tid);
    for (size_t i = 0; i < roster->tasks.count; i++) {
        const struct task *task = roster_find(roster, ((const struct task *)tasks[i])->id.tid);
        if (work->job->waker.len > 0
                ? task_is_asleep_for(task, false)
                : waiting.count > 0 && map_slot(&waiting, task->id.tid)->count > 0)
            cycles_end_asleep(&work->cycles, task);
        const struct cycle *cycle = cycles_open(&work->cycles, task);
        if (cycle && cycle->due < now)
            suspect(work, (struct suspect){cycle->id, now - cycle->due, false});
    }
    free(tasks);
    free(waiting.slots);
}

static void warn_of_hang(const struct work *work)
{
    const struct suspect *task = &work->suspect;
    char label[LABEL_ROOM], time[NUMBER_ROOM];
    if (!filter_names_tasks(&work->job->settings.filter) || task->overdue <= work->longest)
        return;
    const struct slice name = identity_label(&task->id, label);
    report_warning((struct place){work->input->name, 0},
                   "%.*s was still in a cycle when the trace ended, %s ms after %s was due: longer "
                   "than any cycle that ended",
                   SHOWN(name), time_text(time, task->overdue, 3),
                   task->waits_for_timer ? "its timer, which had not fired," : "that");
}

static void conclude(struct work *work)
{
    const bool *has_seen = work->pass.sink.has_seen;
    const bool by_timers = work->job->waker.len == 0;
    if (by_timers && !has_seen[EVENT_TIMER_START] && !has_seen[EVENT_TIMER_ENTRY])
        input_fail(work->input, 0,
                   "no timer events; record with sched-record --timers, or add hrtimer_start, "
                   "hrtimer_expire_entry and hrtimer_expire_exit; or give --waker");
    if (work->count == 0 && work->input->state == INPUT_FAILED)
        return;
    view_header(&work->job->settings.view, columns);
    if (work->count > 0)
        warn_of_hang(work);
    else
        report_note((struct place){work->input->name, 0}, "there is no cycle; %s",
                    by_timers ? "for a task that no timer of its own wakes, give --waker"
                              : "sched-blame --tsv shows the wakers that --waker can name");
}

static void measure_trace(void *context, struct input *input)
{
    struct job *job = context;
    struct work work = {.job = job, .input = input};
    const bool by_timers = job->waker.len == 0;
    work.pass = (struct pass){
        .filter = &job->settings.filter,
        .pinned = job->settings.pinned,
        .listener = {.context = &work,
                     .states = ~(1U << STARVED),
                     .on_interval = on_interval,
                     .on_event = by_timers ? follow_timers : follow_wakers},
        .more_classes = by_timers ? CLASS_TIMER : CLASS_INTERRUPT,
        .on_end = end_cycles,
        .pending = {.mode = PENDING_STREAMS, .context = &work, .release = print_row},
    };
    work.timers.timeline = &work.pass.timeline;
    work.cycles = (struct cycles){.pass = &work.pass, .context = &work, .on_cycle = on_cycle};
    job->settings.view.path = input->path;
    if (pass_run(&work.pass, input))
        conclude(&work);
    cycles_free(&work.cycles);
    history_free(&work.history);
    timers_free(&work.timers);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("sched-cycles");
    trace_each(read_options(&job, argc, argv), measure_trace, &job);
    program_finish();
}
