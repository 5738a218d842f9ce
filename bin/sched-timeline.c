/* sched-timeline: writes every interval in which a task ran, waited or slept as a row. */
#include "bin/sched/pass.h"

#include <stddef.h>

static const char help[] =
    "usage: sched-timeline [filter ...] [--state STATES] [-H] [--csv|--tsv] [file ...]\n"
    "Write a row for each interval in which a task ran, waited or slept. The default is TSV.\n\n"
    "  --state STATES    keep these of running, woken, preempted, delayed (both of those),\n"
    "                    sleeping (both kinds) and sleeping_uninterruptibly\n" ANALYSIS_HELP;

static const char columns[] = "start_nsec,duration_nsec,state,cpu,tid,prio,task";

/* What is held of a row, beside its state and duration. */
struct row {
    uint64_t start;
    uint32_t tid;
    int32_t prio;
    uint16_t cpu;
    uint8_t name_len;
    char name[];
};

static unsigned states_named(struct slice word)
{
    static const struct {
        const char *word;
        unsigned states;
    } choices[] = {
        {"running", 1U << RUNNING},
        {"woken", 1U << WOKEN},
        {"preempted", 1U << PREEMPTED},
        {"delayed", DELAYS},
        {"sleeping", 1U << SLEEPING | 1U << SLEEPING_UNINTERRUPTIBLY},
        {"sleeping_uninterruptibly", 1U << SLEEPING_UNINTERRUPTIBLY},
    };
    for (size_t i = 0; i < COUNT(choices); i++)
        if (slice_equal_any_case(word, slice_of(choices[i].word)))
            return choices[i].states;
    report_usage("--state takes running, woken, preempted, delayed, sleeping or "
                 "sleeping_uninterruptibly, not \"%.*s\"",
                 SHOWN(word));
}

static unsigned option_states(void)
{
    unsigned states = 0;
    for (char *rest = optarg; rest;)
        states |= states_named(slice_of(option_next_item(&rest)));
    return states;
}

/* Returns the files. */
static const char *const *read_options(struct analysis *analysis, int argc, char **argv)
{
    enum { OPTION_STATE = OPTION_AFTER_FILTERS };
    static const struct option options[] = {{"state", required_argument, NULL, OPTION_STATE},
                                            ANALYSIS_OPTIONS};
    const struct command command = {
        .argc = argc,
        .argv = argv,
        .letters = ANALYSIS_LETTERS,
        .options = options,
        .help = help,
        .example = "sched-timeline --state delayed perf.data | colstats --by task duration_nsec",
        .table = &analysis->table,
    };
    analysis->table.style = STYLE_TSV;
    for (int option; (option = command_option(&command)) != -1;) {
        if (option == OPTION_STATE)
            analysis->listener.states = option_states();
        else
            analysis_option(analysis, option);
    }
    return command_files(&command, true);
}

static void hold_row(void *context, struct task *task, const struct interval *interval)
{
    struct analysis *analysis = context;
    const struct identity *id = &task->id;
    struct row *row = hold_add(&analysis->timeline.hold, interval->state, interval->duration,
                               offsetof(struct row, name) + id->name_len);
    row->start = interval->start;
    row->tid = id->tid;
    row->prio = id->prio;
    row->cpu = (uint16_t)interval->cpu;
    row->name_len = id->name_len;
    put_bytes(row->name, id->name, id->name_len);
}

static void print_row(void *context, const struct held *held)
{
    struct analysis *analysis = context;
    const struct table_writer *table = &analysis->table;
    const struct row *row = (const struct row *)held->attachment;
    if (!analysis->has_header)
        analysis_header(analysis, columns);
    const char separator = table_separator(table);
    const struct slice state = state_name(held->state);
    char *to = put_unsigned(output_room(5 * (size_t)NUMBER_ROOM), row->start);
    *to++ = separator;
    to = put_short(to, held->duration);
    *to++ = separator;
    to = put_bytes(to, state.at, state.len);
    *to++ = separator;
    to = put_short(to, row->cpu);
    *to++ = separator;
    table_end_cell(table, put_short(to, row->tid));
    table_prio(table, true, row->prio);
    table_text(table, (struct slice){row->name, row->name_len});
    analysis_end_row(analysis);
}

static void finish(void *context, bool has_result)
{
    if (has_result)
        analysis_header(context, columns);
}

int main(int argc, char **argv)
{
    struct analysis analysis = ANALYSIS_INIT;
    program_start("sched-timeline");
    analysis.listener = (struct listener){.context = &analysis,
                                          .states = ~0U,
                                          .on_interval = hold_row,
                                          .on_release = print_row,
                                          .on_finish = finish};
    analysis_run(&analysis, read_options(&analysis, argc, argv));
    program_finish();
}
