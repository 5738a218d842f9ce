/* cpuseries: turns rows of CPU slices into CPU use over time. */
#include "bin/series/series-rows.h"
#include "bin/series/series.h"
#include "bin/series/source.h"
#include "bin/series/traces.h"
#include "bin/table/name-sort.h"
#include "bin/table/prefetch.h"
#include "common/options.h"

#include <inttypes.h>

static const char help[] =
    "usage: cpuseries [--interval TIME] [--origin NSEC] [--rate] [--by COLUMN] [--state STATES]\n"
    "                 [--csv|--tsv] [file]\n"
    "Write CPU use over time, from the rows of sched-timeline or of Mitogen's DTrace script.\n\n"
    "  --interval TIME   the length of each, such as 5s; the default is 100ms\n"
    "  --origin NSEC     time 0, instead of the first row's end; 0 keeps the trace's clock\n"
    "  --rate            write how many CPUs were busy, instead of the running total\n"
    "  --by COLUMN       make one series for each value of this column\n"
    "  --state STATES    count these states of sched-timeline, such as delayed, instead of "
    "running\n";

enum { MOST_RATE_ROWS = 10000000 };

struct job {
    int64_t interval, origin;
    bool has_origin, rate;
    const char *by;
    unsigned states; /* whose rows are the slices */
    struct table_writer table;

    struct input *input;
    struct traces traces;
    struct map groups;              /* of struct series */
    uint64_t longest, longest_line; /* the longest slice, under --rate */
    uint64_t excess_line;           /* where one series alone passed the limit of rows */
};

/* Returns the file. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    enum { OPTION_INTERVAL = OPTION_OWN, OPTION_ORIGIN, OPTION_RATE, OPTION_BY, OPTION_STATE };
    static const struct option options[] = {
        {"interval", required_argument, NULL, OPTION_INTERVAL},
        {"origin", required_argument, NULL, OPTION_ORIGIN},
        {"rate", no_argument, NULL, OPTION_RATE},
        {"by", required_argument, NULL, OPTION_BY},
        {"state", required_argument, NULL, OPTION_STATE},
        TABLE_OPTIONS,
        COMMON_OPTIONS,
    };
    const struct command command = {
        .argc = argc,
        .argv = argv,
        .letters = ":h",
        .options = options,
        .help = help,
        .example = "sched-timeline perf.data | cpuseries --rate --by task",
        .table = &job->table,
    };
    for (int option; (option = command_option(&command)) != -1;) {
        if (option == OPTION_INTERVAL)
            job->interval = (int64_t)option_time("--interval", optarg, 1);
        else if (option == OPTION_ORIGIN)
            job->origin = (int64_t)option_whole("--origin", optarg, 0, INT64_MAX);
        else if (option == OPTION_BY)
            job->by = optarg;
        else if (option == OPTION_STATE)
            job->states |= option_states(optarg);
        job->has_origin |= option == OPTION_ORIGIN;
        job->rate |= option == OPTION_RATE;
    }
    if (job->states == 0)
        job->states = 1U << RUNNING;
    return command_files(&command, false);
}

/* Notes the slice's reach. Past the limit, the rest is read only to say what would fit. */
static bool fits_rate(struct job *job, struct series *series, int64_t start, int64_t end)
{
    const bool is_first = series->earliest == series->latest;
    series->earliest = is_first || start < series->earliest ? start : series->earliest;
    series->latest = is_first || end > series->latest ? end : series->latest;
    if ((uint64_t)(end - start) > job->longest) {
        job->longest = (uint64_t)(end - start);
        job->longest_line = job->input->line;
    }
    /* Without groups every interval from the earliest to the latest has a row. */
    if (!job->by && job->excess_line == 0 && series_span(series, job->interval) > MOST_RATE_ROWS)
        job->excess_line = job->input->line;
    return job->excess_line == 0;
}

/* 250 years on either side of time 0 leave room in 64 bits for an interval more. */
static bool is_within_reach(int64_t nsec)
{
    const int64_t reach = 7889400000000000000;
    return nsec >= -reach && nsec <= reach;
}

static inline void add_slice(struct job *job, struct series *series, int64_t clock,
                             int64_t duration)
{
    int64_t start = 0, end = 0;
    if (__builtin_sub_overflow(clock, job->origin, &end) || !is_within_reach(end) ||
        (job->rate && (__builtin_sub_overflow(end, duration, &start) || !is_within_reach(start))))
        input_fail(job->input, job->input->line,
                   "the slice is over the limit of 250 years from time 0; check this row");
    else if (__builtin_add_overflow(series->total, (uint64_t)duration, &series->total))
        input_fail(job->input, job->input->line, "the CPU time overflows 64 bits; check this row");
    else if (!job->rate)
        series_credit(series, end, (uint64_t)duration, job->interval);
    else if (duration > 0 && fits_rate(job, series, start, end))
        series_share(series, start, end, job->interval);
}

static void read_rows(struct job *job, struct source *source)
{
    struct table_reader *table = &source->table;
    size_t by = 0, file = 0;
    if (job->by && !table_column(table, job->by, &by))
        return;
    const bool has_traces = job->rate && table_has_column(table, "file") &&
                            table_column(table, "file", &file) && !(job->by && by == file);
    struct series *series = NULL;
    while (table_next(table)) {
        struct source_row row;
        int64_t start = 0;
        prefetch_groups(table, by, &job->groups);
        if (!source_read(source, &row))
            continue;
        if (!job->has_origin)
            job->origin = row.end;
        job->has_origin = true;
        if (!row.is_slice)
            continue;
        if (job->by || !series)
            series = map_get_named(&job->groups, job->by ? table_read_text(table, by) : SLICE(""),
                                   sizeof *series);
        if (has_traces && row.duration > 0 &&
            !__builtin_sub_overflow(row.end, row.duration, &start))
            traces_add(&job->traces, table_read_text(table, file), start, row.end);
        add_slice(job, series, row.end, row.duration);
    }
}

/* False if this is no table of slices. */
static bool read_table(struct job *job)
{
    struct source source;
    if (source_open(&source, job->input, job->states))
        read_rows(job, &source);
    source_close(&source, job->groups.count > 0);
    return job->input->state != INPUT_FAILED || job->groups.count > 0;
}

/* Names a line only if that may be to blame. */
static void refuse_rate(struct job *job, void *const *groups, uint64_t rows)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    const uint64_t line = job->excess_line > 0                                 ? job->excess_line
                          : job->longest / (uint64_t)job->interval >= rows / 2 ? job->longest_line
                                                                               : 0;
    uint64_t interval =
        (uint64_t)series_fitting_interval(groups, job->groups.count, job->interval, MOST_RATE_ROWS);
    size_t unit = 0;
    for (; unit + 1 < COUNT(units) && interval % 1000 == 0; unit++)
        interval /= 1000;
    input_fail(job->input, line,
               "--rate would write %" PRIu64
               " rows, and the limit is ten million rows; %suse --interval %" PRIu64 "%s",
               rows, line > 0 ? "remove this slice if its time is stray, or " : "", interval,
               units[unit]);
}

static void make_series(void *context, struct input *input)
{
    struct job *job = context;
    job->input = input;
    if (!read_table(job) || !traces_are_apart(&job->traces, input))
        return;
    void **groups = sort_by_name(&job->groups);
    const struct series_view view = {.table = job->table,
                                     .interval = job->interval,
                                     .rate = job->rate,
                                     .grouped = job->by != NULL};
    const uint64_t rows = job->excess_line > 0 ? series_span(*groups, job->interval)
                          : job->rate && job->by
                              ? series_count_rows(&view, groups, job->groups.count)
                              : 0;
    if (rows > MOST_RATE_ROWS)
        refuse_rate(job, groups, rows);
    if (rows <= MOST_RATE_ROWS || !job->by)
        series_print(&view, groups, job->groups.count);
    free(groups);
}

int main(int argc, char **argv)
{
    struct job job = {.interval = 100000000, .table.style = STYLE_CSV};
    program_start("cpuseries");
    input_each(read_options(&job, argc, argv), make_series, &job);
    program_finish();
}
