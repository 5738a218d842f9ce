/* sched-summary: says which tasks waited longest for a CPU. */
#include "bin/sched/accounts.h"
#include "bin/sched/pass.h"

#include <inttypes.h>

static const char help[] =
    "usage: sched-summary [filter ...] [--by-name] [-H] [--csv|--tsv] [file ...]\n"
    "Rank tasks by their longest wait for a CPU, from any recording of the scheduler.\n\n"
    "  --by-name         make one row of all the tasks that end with one name\n" ANALYSIS_HELP;

struct job {
    struct analysis analysis;
    bool by_name;
    struct accounts accounts;
    uint64_t runtime, switches; /* of all tasks */
};

/* What is held of a delay. With no state it is the task's end, which must follow its delays. */
struct entry {
    struct account *account;
    uint64_t start;
};

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    enum { OPTION_BY_NAME = OPTION_AFTER_FILTERS };
    static const struct option options[] = {{"by-name", no_argument, NULL, OPTION_BY_NAME},
                                            ANALYSIS_OPTIONS};
    const struct command command = {
        .argc = argc,
        .argv = argv,
        .letters = ANALYSIS_LETTERS,
        .options = options,
        .help = help,
        .example = "sched-record -t 10s | sched-summary",
        .table = &job->analysis.table,
    };
    for (int option; (option = command_option(&command)) != -1;) {
        if (option == OPTION_BY_NAME)
            job->by_name = true;
        else
            analysis_option(&job->analysis, option);
    }
    return command_files(&command, true);
}

static struct account *account_of(struct job *job, struct task *task)
{
    return task->account ? task->account : (task->account = accounts_open(&job->accounts));
}

static void report_overflow(const struct job *job)
{
    input_fail(job->analysis.input, job->analysis.input->line,
               "a sum of times overflows 64 bits; look for a stray time stamp");
}

static inline void hold_entry(struct job *job, struct account *account,
                              const struct interval *interval)
{
    struct entry *entry =
        hold_add(&job->analysis.timeline.hold, interval->state, interval->duration, sizeof *entry);
    *entry = (struct entry){account, interval->start};
}

static void add_interval(void *context, struct task *task, const struct interval *interval)
{
    struct job *job = context;
    struct account *account = account_of(job, task);
    if (is_delay(interval->state)) {
        hold_entry(job, account, interval);
    } else if (accounts_add_time(&job->accounts, &job->runtime, interval->duration)) {
        job->switches++;
        account->runtime += interval->duration;
        account->switches++;
    } else {
        report_overflow(job);
    }
}

static void add_charge(void *context, struct task *task, uint64_t runtime)
{
    struct job *job = context;
    struct account *account = account_of(job, task);
    account->is_charged = true;
    if (!accounts_add_time(&job->accounts, &account->charged, runtime))
        report_overflow(job);
}

static void close_account(void *context, struct task *task)
{
    struct job *job = context;
    struct account *account = task->account;
    if (account)
        account->id = task->id;
    if (account && job->by_name)
        hold_entry(job, account, &(struct interval){.state = UNKNOWN});
}

static void release(void *context, const struct held *held)
{
    struct job *job = context;
    const struct entry *entry = (const struct entry *)held->attachment;
    const struct delays delay = {1, held->duration, held->duration, entry->start,
                                 held->state == WOKEN ? held->duration : 0};
    if (held->state == UNKNOWN)
        accounts_fold(&job->accounts, entry->account);
    else
        accounts_add_delays(&job->accounts, &entry->account->delays, &delay);
}

static void secure(void *context)
{
    accounts_secure(&((struct job *)context)->accounts);
}

static void retract(void *context, bool all)
{
    accounts_retract(&((struct job *)context)->accounts, all);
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

static void print_report(struct job *job)
{
    analysis_heading(&job->analysis);
    if (!job->analysis.table.no_header) {
        output_byte('\n');
        print_rule(111);
        output_text(SLICE("  Task                  |   Runtime ms  | Switches | Average delay ms | "
                          "Maximum delay ms | Maximum delay at     |\n"));
        print_rule(111);
    }
    for (size_t i = 0; i < job->accounts.list.len; i++) {
        const struct account *account = job->accounts.list.at[i];
        const struct delays *delays = &account->secured;
        char label[LABEL_ROOM];
        if (account->switches == 0 && delays->count == 0)
            continue;
        print_runtime(job->by_name ? identity_name(&account->id)
                                   : identity_label(&account->id, label),
                      account->runtime, account->switches);
        print_time(" avg:", delays->sum, delays->count, 3, 9);
        print_time(" ms | max:", delays->max, 1, 3, 9);
        print_time(" ms | max at: ", delays->max_at, 1, 6, 0);
        output_text(SLICE(" s\n"));
    }
    print_rule(89);
    print_runtime(SLICE("TOTAL:"), job->runtime, job->switches);
    output_byte('\n');
    print_rule(51);
    output_byte('\n');
}

static void print_table(struct job *job)
{
    const struct table_writer *table = &job->analysis.table;
    analysis_header(&job->analysis,
                    "task,tid,runtime_nsec,switches,delays,delay_sum_nsec,delay_max_nsec,"
                    "delay_max_at_nsec,woken_max_nsec,charged_nsec,prio");
    for (size_t i = 0; i < job->accounts.list.len; i++) {
        const struct account *account = job->accounts.list.at[i];
        const struct delays *delays = &account->secured;
        if (account->switches == 0 && delays->count == 0 && !account->is_charged)
            continue;
        table_text(table, identity_name(&account->id));
        table_unsigned_if(table, !job->by_name, account->id.tid);
        table_unsigned(table, account->runtime);
        table_unsigned(table, account->switches);
        table_unsigned(table, delays->count);
        table_unsigned(table, delays->sum);
        table_unsigned(table, delays->max);
        table_unsigned(table, delays->max_at);
        table_unsigned(table, delays->woken_max);
        table_unsigned_if(table, job->analysis.timeline.has_charges, account->charged);
        table_prio(table, !job->by_name && account->id.has_prio, account->id.prio);
        analysis_end_row(&job->analysis);
    }
}

static void finish(void *context, bool has_result)
{
    struct job *job = context;
    accounts_sort(&job->accounts);
    if (job->accounts.overflowed)
        report_overflow(job);
    if (has_result)
        (job->analysis.table.style == STYLE_REPORT ? print_report : print_table)(job);
    accounts_clear(&job->accounts);
    job->runtime = job->switches = 0;
}

int main(int argc, char **argv)
{
    struct job job = {.analysis = ANALYSIS_INIT};
    program_start("sched-summary");
    job.analysis.listener = (struct listener){
        .context = &job,
        .states = 1 << RUNNING | DELAYS,
        .on_interval = add_interval,
        .on_charge = add_charge,
        .on_end = close_account,
        .on_release = release,
        .on_secure = secure,
        .on_retract = retract,
        .on_finish = finish,
    };
    analysis_run(&job.analysis, read_options(&job, argc, argv));
    program_finish();
}
