/* sched-timeline: writes every interval in which a task ran, waited or slept as a row. */
#include "bin/sched/filter.h"
#include "bin/sched/read.h"

static const char help[] =
    "usage: sched-timeline [-C CPU] [--proc TEXT] [--tid TID] [--state STATE] [--csv|--tsv] "
    "[file]\n"
    "Write a row for each interval in which a task ran, waited or slept, from a perf.data or\n"
    "the text of perf script, tracefs or trace-cmd report. The default is TSV.\n\n" FILTER_HELP
    "  --state STATE     keep running, woken, preempted, delayed (both of those), sleeping\n"
    "                    (both kinds) or sleeping_uninterruptibly\n";

struct job {
    struct sched_filter filter;
    unsigned states; /* a bit for each that is kept */
    struct table_writer table;
    struct clock_column clock;
};

static unsigned option_states(void)
{
    static const struct {
        const char *word;
        unsigned states;
    } choices[] = {
        {"running", 1U << RUNNING},
        {"woken", 1U << WOKEN},
        {"preempted", 1U << PREEMPTED},
        {"delayed", 1U << WOKEN | 1U << PREEMPTED},
        {"sleeping", 1U << SLEEPING | 1U << SLEEPING_UNINTERRUPTIBLY},
        {"sleeping_uninterruptibly", 1U << SLEEPING_UNINTERRUPTIBLY},
    };
    for (size_t i = 0; i < COUNT(choices); i++)
        if (slice_equal_any_case(slice_of(optarg), slice_of(choices[i].word)))
            return choices[i].states;
    report_usage("--state takes running, woken, preempted, delayed, sleeping or "
                 "sleeping_uninterruptibly, not \"%s\"",
                 optarg);
}

/* Returns the file. */
static const char *read_options(struct job *job, int argc, char **argv)
{
    enum { OPTION_STATE = OPTION_AFTER_FILTERS };
    static const struct option options[] = {
        {"state", required_argument, NULL, OPTION_STATE},
        FILTER_OPTIONS,
        TABLE_OPTIONS,
        COMMON_OPTIONS,
    };
    const struct command command = {
        .argc = argc,
        .argv = argv,
        .letters = FILTER_LETTERS,
        .options = options,
        .help = help,
        .example = "sched-timeline --state delayed perf.data | colstats --by task duration_nsec",
        .table = &job->table,
    };
    for (int option; (option = command_option(&command)) != -1;) {
        if (option == OPTION_STATE)
            job->states = option_states();
        else
            sched_filter_option(&job->filter, option);
    }
    return command_file(&command);
}

/* It waits for the first row, so that an input that is refused leaves no output. */
static void print_header_once(struct job *job)
{
    table_header(&job->table, "start_nsec,duration_nsec,state,cpu,tid,prio,task");
    job->table.no_header = true;
}

static void print_row(void *context, struct sched_task *task, const struct sched_interval *interval)
{
    static const struct slice names[] = {
        [RUNNING] = SLICE_INIT("RUNNING"),
        [WOKEN] = SLICE_INIT("WOKEN"),
        [PREEMPTED] = SLICE_INIT("PREEMPTED"),
        [SLEEPING] = SLICE_INIT("SLEEPING"),
        [SLEEPING_UNINTERRUPTIBLY] = SLICE_INIT("SLEEPING_UNINTERRUPTIBLY"),
    };
    struct job *job = context;
    const struct table_writer *table = &job->table;
    if (!(job->states >> interval->state & 1) ||
        !sched_filter_keeps(&job->filter, &task->id, interval->cpu))
        return;
    print_header_once(job);
    table_end_cell(table, put_clock(output_room(NUMBER_ROOM), &job->clock, interval->start));
    table_unsigned(table, interval->duration);
    table_plain(table, names[interval->state]);
    table_unsigned(table, interval->cpu);
    table_unsigned(table, task->id.tid);
    table_signed(table, task->id.prio);
    table_text(table, sched_name(&task->id));
    table_end_row();
}

int main(int argc, char **argv)
{
    struct job job = {.states = ~0U, .table.style = STYLE_TSV};
    struct sched_timeline timeline = {.listener = {.context = &job, .on_interval = print_row}};
    struct input input;
    program_start("sched-timeline");
    if (sched_read(&timeline, &input, read_options(&job, argc, argv))) {
        print_header_once(&job);
        sched_report_damage(&timeline, input.name);
    }
    sched_finish(&timeline);
    program_finish();
}
