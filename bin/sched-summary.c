/* sched-summary: says which tasks waited longest for a CPU. */
#include "bin/sched/accounts.h"
#include "bin/sched/pass.h"
#include "bin/sched/settings.h"

#include <inttypes.h>

static const char help[] =
    "usage: sched-summary [filter ...] [--by-name] [--pinned] [-H] [--csv|--tsv] [file ...]\n"
    "Rank tasks by their longest wait for a CPU, from any recording of the scheduler.\n\n"
    "  --by-name         make one row of all the tasks that end with one name\n" SETTINGS_HELP
    "\nexample: sched-record -t 10s | sched-summary\n";

struct job {
    struct settings settings;
    bool by_name;
    /* Of the file at hand. */
    struct input *input;
    struct accounts accounts;
};

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, &job->settings.view.table);
    for (const char *option; (option = command_option(&command)) != NULL;) {
        if (option_is(option, "--by-name"))
            job->by_name = true;
        else
            settings_option(&job->settings, option, optarg);
    }
    return settings_files(&job->settings, &command);
}

static COLD void report_overflow(const struct job *job)
{
    input_fail(job->input, job->input->line,
               "a sum of times overflows 64 bits; look for a stray time stamp");
}

NEVER_INLINE void add_any_interval(struct job *job, const struct task *task,
                                   const struct interval *interval)
{
    if (!accounts_add_interval(&job->accounts, task, interval))
        report_overflow(job);
}

/* With room, the adding makes no call, and so has no registers to save. */
static void add_interval(void *context, const struct task *task, const struct interval *interval)
{
    struct job *job = context;
    if (!accounts_have_room(&job->accounts, task, interval))
        add_any_interval(job, task, interval);
    else if (!accounts_add_interval(&job->accounts, task, interval))
        report_overflow(job);
}

static void filter_interval(void *context, const struct task *task, const struct interval *interval)
{
    struct job *job = context;
    if (filter_matches(&job->settings.filter, &task->id, interval) && !is_sleep(interval->state))
        add_any_interval(job, task, interval);
}

static void on_change(void *context, const struct task *task, enum change change,
                      const struct event *event)
{
    struct job *job = context;
    if (change == TASK_ENDED)
        accounts_end_task(&job->accounts, task);
    else if ((!job->settings.filter.is_set ||
              filter_matches(&job->settings.filter, &task->id,
                             &(struct interval){.start = event->time, .cpu = event->cpu})) &&
             !accounts_add_charge(&job->accounts, task, event->charge.nsec))
        report_overflow(job);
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
    view_heading(&job->settings.view);
    if (!job->settings.view.table.no_header) {
        output_byte('\n');
        print_rule(111);
        output_text(SLICE("  Task                  |   Runtime ms  | Switches | Average delay ms | "
                          "Maximum delay ms | Maximum delay at     |\n"));
        print_rule(111);
    }
    for (size_t i = 0; i < job->accounts.list.len; i++) {
        const struct account *account = job->accounts.list.at[i];
        const struct delays *delays = &account->delays;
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
    print_runtime(SLICE("TOTAL:"), job->accounts.runtime, job->accounts.switches);
    output_byte('\n');
    print_rule(51);
    output_byte('\n');
}

static void print_table(struct job *job, bool has_charges)
{
    const struct table_writer *table = &job->settings.view.table;
    view_header(&job->settings.view,
                "task,tid,runtime_nsec,switches,delays,delay_sum_nsec,delay_max_nsec,"
                "delay_max_at_nsec,woken_max_nsec,charged_nsec,prio");
    for (size_t i = 0; i < job->accounts.list.len; i++) {
        const struct account *account = job->accounts.list.at[i];
        const struct delays *delays = &account->delays;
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
        table_unsigned_if(table, has_charges, account->charged);
        table_prio(table, !job->by_name && account->id.has_prio, account->id.prio);
        view_end_row(&job->settings.view);
    }
}

static void summarize(void *context, struct input *input)
{
    struct job *job = context;
    struct pass pass = {
        .filter = &job->settings.filter,
        .pinned = job->settings.pinned,
        .listener = {job, filter_states(&job->settings.filter, 1 << RUNNING | DELAYS),
                     job->settings.filter.is_set ? filter_interval : add_interval,
                     TASK_CHARGED | TASK_ENDED, on_change, NULL},
        .pending = {.mode = PENDING_TO_END,
                    .context = &job->accounts,
                    .release = accounts_release,
                    .recall = accounts_recall},
    };
    job->input = input;
    job->settings.view.path = input->path;
    job->accounts = (struct accounts){.pending = &pass.pending, .by_name = job->by_name};
    const bool has_result = pass_run(&pass, input);
    accounts_finish(&job->accounts);
    if (job->accounts.overflowed)
        report_overflow(job);
    if (has_result && job->settings.view.table.style == STYLE_REPORT)
        print_report(job);
    else if (has_result)
        print_table(job, pass.sink.has_seen[EVENT_CHARGE]);
    accounts_free(&job->accounts);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("sched-summary");
    trace_each(read_options(&job, argc, argv), summarize, &job);
    program_finish();
}
