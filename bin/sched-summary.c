/* sched-summary: says which tasks waited longest for a CPU. */
#include "bin/sched/filter.h"
#include "bin/sched/read.h"

#include <inttypes.h>

static const char help[] =
    "usage: sched-summary [-C CPU] [--proc TEXT] [--tid TID] [--csv|--tsv] [file]\n"
    "Rank tasks by their longest wait for a CPU, from a perf.data or the text of perf script,\n"
    "tracefs or trace-cmd report.\n\n" FILTER_HELP;

/* What is known of one task. Times are nanoseconds. */
struct account {
    struct sched_identity id;
    uint64_t runtime, switches;
    uint64_t delays, delay_sum, delay_max, delay_max_at, woken_max;
    uint64_t charged;
};

struct job {
    struct sched_filter filter;
    struct table_writer table;
    struct input input;
    ARRAY(struct account *) accounts;
    uint64_t runtime, switches; /* of all tasks */
};

/* Returns the file. */
static const char *read_options(struct job *job, int argc, char **argv)
{
    static const struct option options[] = {FILTER_OPTIONS, TABLE_OPTIONS, COMMON_OPTIONS};
    const struct command command = {
        .argc = argc,
        .argv = argv,
        .letters = FILTER_LETTERS,
        .options = options,
        .help = help,
        .example = "perf sched record sleep 5; sched-summary perf.data",
        .table = &job->table,
    };
    for (int option; (option = command_option(&command)) != -1;)
        sched_filter_option(&job->filter, option);
    return command_file(&command);
}

static struct account *account_of(struct job *job, struct sched_task *task)
{
    if (!task->account)
        APPEND(job->accounts) = task->account = allocate(1, sizeof(struct account));
    return task->account;
}

static bool add_time(struct job *job, uint64_t *sum, uint64_t time)
{
    if (time > UINT64_MAX - *sum)
        return input_fail(&job->input, job->input.line,
                          "a sum of times overflows 64 bits; look for a stray time stamp");
    *sum += time;
    return true;
}

static void add_interval(void *context, struct sched_task *task,
                         const struct sched_interval *interval)
{
    struct job *job = context;
    if ((interval->state != RUNNING && !sched_is_delay(interval->state)) ||
        !sched_filter_keeps(&job->filter, &task->id, interval->cpu))
        return;
    struct account *account = account_of(job, task);
    uint64_t *sum = interval->state == RUNNING ? &job->runtime : &account->delay_sum;
    if (!add_time(job, sum, interval->duration))
        return;
    if (interval->state == RUNNING) {
        job->switches++;
        account->runtime += interval->duration;
        account->switches++;
        return;
    }
    if (account->delays++ == 0 || interval->duration > account->delay_max) {
        account->delay_max = interval->duration;
        account->delay_max_at = interval->start;
    }
    if (interval->duration > account->woken_max && interval->state == WOKEN)
        account->woken_max = interval->duration;
}

static void add_charge(void *context, struct sched_task *task, uint32_t cpu, uint64_t runtime)
{
    struct job *job = context;
    if (sched_filter_keeps(&job->filter, &task->id, cpu))
        add_time(job, &account_of(job, task)->charged, runtime);
}

static void close_account(void *context, const struct sched_task *task)
{
    (void)context;
    if (task->account)
        ((struct account *)task->account)->id = task->id;
}

/* By longest delay, then tid, then age. */
static int compare_accounts(const void *left, const void *right)
{
    const struct account *a = *(struct account *const *)left, *b = *(struct account *const *)right;
    if (a->delay_max != b->delay_max)
        return a->delay_max > b->delay_max ? -1 : 1;
    if (a->id.tid != b->id.tid)
        return a->id.tid < b->id.tid ? -1 : 1;
    return (a->id.birth > b->id.birth) - (a->id.birth < b->id.birth);
}

/* Prints `before`, then nsec / count to the microsecond, with the point `decimals` from the end. */
static void print_time(const char *before, uint64_t nsec, uint64_t count, unsigned decimals,
                       int width)
{
    char text[NUMBER_ROOM];
    const uint64_t usec = count > 0 ? divide_rounded(nsec, count * 1000) : 0;
    output_text(slice_of(before));
    output_visible(slice_between(text, put_fixed(text, usec, decimals)), width);
}

static void print_runtime(struct slice label, uint64_t runtime, uint64_t switches)
{
    output_text(SLICE("  "));
    output_visible(label, -22);
    print_time("|", runtime, 1, 3, 11);
    output_format(" ms |%9" PRIu64 " |", switches);
}

static void print_rule(size_t width)
{
    output_byte(' ');
    output_repeat('-', width);
    output_byte('\n');
}

static void print_report(const struct job *job)
{
    if (!job->table.no_header) {
        output_byte('\n');
        print_rule(111);
        output_text(SLICE("  Task                  |   Runtime ms  | Switches | Average delay ms | "
                          "Maximum delay ms | Maximum delay at     |\n"));
        print_rule(111);
    }
    for (size_t i = 0; i < job->accounts.len; i++) {
        const struct account *account = job->accounts.at[i];
        char label[SCHED_LABEL_ROOM];
        if (account->switches == 0 && account->delays == 0)
            continue;
        print_runtime(sched_label(&account->id, label), account->runtime, account->switches);
        print_time(" avg:", account->delay_sum, account->delays, 3, 9);
        print_time(" ms | max:", account->delay_max, 1, 3, 9);
        print_time(" ms | max at: ", account->delay_max_at, 1, 6, 0);
        output_text(SLICE(" s\n"));
    }
    print_rule(89);
    print_runtime(SLICE("TOTAL:"), job->runtime, job->switches);
    output_byte('\n');
    print_rule(51);
    output_byte('\n');
}

static void print_table(const struct job *job, bool has_charges)
{
    const struct table_writer *table = &job->table;
    table_header(table, "task,tid,runtime_nsec,switches,delays,delay_sum_nsec,delay_max_nsec,"
                        "delay_max_at_nsec,woken_max_nsec,charged_nsec,prio");
    for (size_t i = 0; i < job->accounts.len; i++) {
        const struct account *account = job->accounts.at[i];
        table_text(table, sched_name(&account->id));
        table_unsigned(table, account->id.tid);
        table_unsigned(table, account->runtime);
        table_unsigned(table, account->switches);
        table_unsigned(table, account->delays);
        table_unsigned(table, account->delay_sum);
        table_unsigned(table, account->delay_max);
        table_unsigned(table, account->delay_max_at);
        table_unsigned(table, account->woken_max);
        table_unsigned_if(table, has_charges, account->charged);
        if (account->id.has_prio)
            table_signed(table, account->id.prio);
        else
            table_empty(table);
        table_end_row();
    }
}

/* A wait that never ended is in no row, though it may be the longest of all. */
static void warn_of_starvation(const struct sched_timeline *timeline, const char *file)
{
    const struct sched_task *task = sched_longest_waiter(timeline);
    char label[SCHED_LABEL_ROOM], time[NUMBER_ROOM];
    if (!task || timeline->now - task->since <= timeline->longest_delay)
        return;
    *put_fixed(time, divide_rounded(timeline->now - task->since, 1000), 3) = '\0';
    const struct slice name = sched_label(&task->id, label);
    report_warning((struct place){file, 0},
                   "%.*s was still waiting when the trace ended, after %s ms: longer than any "
                   "delay in it",
                   SHOWN(name), time);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    struct sched_timeline timeline = {.listener = {&job, add_interval, add_charge, close_account}};
    program_start("sched-summary");
    if (!sched_read(&timeline, &job.input, read_options(&job, argc, argv)))
        program_finish();
    if (sched_report_damage(&timeline, job.input.name))
        warn_of_starvation(&timeline, job.input.name);
    sched_finish(&timeline);
    if (job.accounts.len > 0)
        qsort(job.accounts.at, job.accounts.len, sizeof(struct account *), compare_accounts);
    if (job.table.style == STYLE_REPORT)
        print_report(&job);
    else
        print_table(&job, timeline.has_charges);
    program_finish();
}
