/* cpuseries: turns rows of CPU slices into CPU use over time. */
#include "bin/sched/state.h"
#include "bin/series/series.h"
#include "bin/table/reader.h"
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
    "running\n"
    "\nexample: sched-timeline perf.data | cpuseries --rate --by task\n";

enum { MOST_RATE_ROWS = 10000000 };

/* The two tables that hold slices. */
struct shape {
    const char *time, *duration, *kind;
    const struct slice *kinds; /* by state */
    size_t kind_count;
    bool time_is_start;
};

static const struct slice ops[] = {[RUNNING] = SLICE_INIT("SCHED"),
                                   SLICE_INIT("READ"),
                                   SLICE_INIT("WRITE"),
                                   SLICE_INIT("START"),
                                   SLICE_INIT("EXIT")};

static const struct shape dtrace = {"wall_nsec", "cpu_nsec", "op", ops, COUNT(ops), false};
static const struct shape timeline = {"start_nsec", "duration_nsec",    "state",
                                      state_names,  COUNT(state_names), true};

struct columns {
    size_t time, duration, kind, by, file;
};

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
    struct command command;
    command_start(&command, argc, argv, help, &job->table);
    for (const char *option; (option = command_option(&command)) != NULL;) {
        if (option_is(option, "--interval"))
            job->interval = (int64_t)option_time(option, optarg, 1);
        else if (option_is(option, "--origin"))
            job->origin = (int64_t)option_whole(option, optarg, 0, INT64_MAX);
        else if (option_is(option, "--by"))
            job->by = optarg;
        else if (option_is(option, "--state"))
            job->states |= option_states(optarg);
        job->has_origin |= option_is(option, "--origin");
        job->rate |= option_is(option, "--rate");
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

/* "12.0" will do, but "12.000" may be twelve thousand. */
static bool read_any_nsec(struct table_reader *table, size_t column, int64_t *nsec)
{
    struct decimal value;
    if (!parse_decimal(table_word(table, column), &value) || value.exponent != 0 || value.rounded ||
        value.digits > INT64_MAX || slice_ends(table_word(table, column), SLICE(".000")))
        return table_reject(table, column);
    *nsec = value.negative ? -(int64_t)value.digits : (int64_t)value.digits;
    return true;
}

static inline bool read_nsec(struct table_reader *table, size_t column, int64_t *nsec)
{
    int64_t other = 0;
    if (table_digits(table, column, nsec))
        return true;
    const bool read = read_any_nsec(table, column, &other);
    *nsec = other;
    return read;
}

static inline bool read_time(struct table_reader *table, size_t column, struct clock_reader *clock,
                             int64_t *nsec)
{
    uint64_t digits = 0;
    if (!clock_parse(clock, table_raw_cell(table, column), &digits) || digits > INT64_MAX)
        return read_nsec(table, column, nsec);
    *nsec = (int64_t)digits;
    return true;
}

static enum state kind_of(const struct table_reader *table, size_t column,
                          const struct shape *shape)
{
    const size_t kind =
        RUNNING + table_keyword(table, column, shape->kinds + RUNNING, shape->kind_count - RUNNING);
    return kind < shape->kind_count ? (enum state)kind : UNKNOWN;
}

static void note_no_slice(const struct job *job, const struct shape *shape)
{
    struct buffer names = {0};
    for (enum state state = RUNNING; state <= SLEEPING_UNINTERRUPTIBLY; state++) {
        if (job->states >> state & 1) {
            buffer_add(&names, names.len > 0 ? SLICE(" or ") : SLICE(""));
            buffer_add(&names, shape->kinds[state]);
        }
    }
    report_note((struct place){job->input->name, 0}, "there is no slice, as no row's %s is %s%s",
                shape->kind, names.at, shape == &timeline ? "; choose others with --state" : "");
    free(names.at);
}

static void read_rows(struct job *job, struct table_reader *table, const struct shape *shape)
{
    struct columns column = {0};
    if (!table_column(table, shape->time, &column.time) ||
        !table_column(table, shape->kind, &column.kind) ||
        !table_column(table, shape->duration, &column.duration) ||
        (job->by && !table_column(table, job->by, &column.by)))
        return;
    if (shape == &dtrace && job->states != 1U << RUNNING) {
        input_fail(job->input, 0,
                   "this table has no states; --state is for the rows of sched-timeline");
        return;
    }
    const bool has_traces = job->rate && table_has_column(table, "file") &&
                            table_column(table, "file", &column.file) &&
                            !(job->by && column.by == column.file);
    table->value_column = &column.duration;
    struct series *series = NULL;
    struct clock_reader clock = {0};
    struct tally unknown = {0};
    /* The keyword of a running task fits in a word. */
    const size_t slice_len = shape->kinds[RUNNING].len, unused_bits = 64 - 8 * slice_len;
    char keyword[8] = "";
    const uint64_t slice_word = load64(memcpy(keyword, shape->kinds[RUNNING].at, slice_len), LITTLE)
                                << unused_bits;
    while (table_next(table)) {
        prefetch_groups(table, column.by, &job->groups);
        const struct slice cell = table_raw_cell(table, column.kind);
        const bool is_plain_slice =
            cell.len == slice_len && load64(cell.at, LITTLE) << unused_bits == slice_word;
        const enum state kind = is_plain_slice ? RUNNING : kind_of(table, column.kind, shape);
        const bool is_slice = job->states >> kind & 1;
        int64_t start = 0, end = 0, duration = 0;
        if (!read_time(table, column.time, &clock, &end) ||
            ((is_slice || shape->time_is_start) && !read_nsec(table, column.duration, &duration)))
            continue;
        if (duration < 0 || (shape->time_is_start && __builtin_add_overflow(end, duration, &end))) {
            table_reject(table, column.duration);
            continue;
        }
        if (!job->has_origin)
            job->origin = end;
        job->has_origin = true;
        if (kind == UNKNOWN)
            tally_add(&unknown, job->input->line, table_word(table, column.kind));
        if (!is_slice)
            continue;
        if (job->by || !series)
            series =
                map_get_named(&job->groups, job->by ? table_read_text(table, column.by) : SLICE(""),
                              sizeof *series);
        if (has_traces && duration > 0 && !__builtin_sub_overflow(end, duration, &start))
            traces_add(&job->traces, table_read_text(table, column.file), start, end);
        add_slice(job, series, end, duration);
    }
    report_tally(job->input->name, &unknown,
                 "a row of an unknown kind was not counted; slices are SCHED or RUNNING");
    if (table->rows_seen > 0 && !series && table_unread(table) == 0 &&
        job->input->state != INPUT_FAILED)
        note_no_slice(job, shape);
}

/* False if this is no table of slices. */
static bool read_table(struct job *job)
{
    const char *const names[] = {dtrace.time,   dtrace.duration,   dtrace.kind,
                                 timeline.time, timeline.duration, timeline.kind};
    struct table_reader table;
    if (table_open(&table, job->input, (struct wanted){names, COUNT(names), NULL})) {
        const bool is_timeline =
            table_has_column(&table, timeline.time) ||
            (table_has_column(&table, timeline.kind) && !table_has_column(&table, dtrace.time));
        read_rows(job, &table, is_timeline ? &timeline : &dtrace);
    } else if (job->input->state == INPUT_ENDED) {
        report_note((struct place){job->input->name, 0}, "the input is empty");
    }
    table_close(&table);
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
    void **groups = map_sorted_by_name(&job->groups);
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
