/* sched-summary: says which tasks waited longest for a CPU. */
#include "bin/sched/accounts.h"

#include <inttypes.h>

static const char help[] =
    "usage: sched-summary [filter ...] [--by-name] [--pinned] [-H] [--csv|--tsv] [file ...]\n"
    "Rank tasks by their longest wait for a CPU, from any recording of the scheduler.\n\n"
    "  --by-name         make one row of all the tasks that end with one name\n" SETTINGS_HELP
    "\nexample: sched-record -t 10s | sched-summary\n";

struct job {
    struct settings settings;
    bool by_name;
    struct accounts accounts; /* of the file at hand */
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
    struct pass pass;
    pass_start(&pass, &job->settings, input);
    pass_add(&pass, accounts_stage(&job->accounts, &pass, job->by_name));
    const bool has_result = pass_run(&pass);
    if (has_result && job->settings.view.table.style == STYLE_REPORT)
        print_report(job);
    else if (has_result)
        print_table(job, pass.sink.has_seen[EVENT_CHARGE]);
    pass_free(&pass);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("sched-summary");
    trace_each(read_options(&job, argc, argv), summarize, &job);
    program_finish();
}
