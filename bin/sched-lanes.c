/* sched-lanes: writes a gnuplot script that draws a timeline as lanes. */
#include "bin/plot/lane.h"
#include "bin/plot/shortlist.h"
#include "bin/sched/state.h"
#include "bin/table/reader.h"

#include <math.h>

static const char help[] =
    "usage: sched-lanes [--name NAMES] [option ...] [file]\n"
    "Write a gnuplot script, with the data inside, that draws the rows of sched-timeline: a lane\n"
    "for each CPU, and one for each of the 12 tasks with the longest delays.\n\n"
    "  --name NAMES      give the first lanes to the tasks that have these names\n" PICTURE_HELP
    "\nexample: sched-timeline incident-102.956209.txt | sched-lanes -T png | gnuplot "
    ">incident.png\n";

/* The stripes of all CPUs may be this many. */
enum { MOST_STRIPES = 300000, MOST_COLUMNS = 1024, CPU_LIMIT = 1 << 16 };

enum column { DURATION, START, STATE, CPU, TID, TASK, COLUMNS };
static const char *const columns[COLUMNS] = {"duration_nsec", "start_nsec", "state",
                                             "cpu",           "tid",        "task"};

static const enum paint paints[] = {
    [RUNNING] = PAINT_RUNNING,   [WOKEN] = PAINT_DELAYED,
    [PREEMPTED] = PAINT_DELAYED, [STARVED] = PAINT_DELAYED,
    [SLEEPING] = PAINT_ASLEEP,   [SLEEPING_UNINTERRUPTIBLY] = PAINT_BLOCKED};

struct task {
    struct candidate candidate;
    struct lane lane;
    uint64_t tid;
    struct stripe longest;
    double ran;
    bool is_named;
};

/* An interval of a task, as it waits to be drawn. */
struct item {
    double start, end;
    enum paint paint;
};

struct name {
    struct slice text;
    bool has_matched;
};

struct job {
    struct picture picture;
    struct map names; /* of struct name */
    struct range wanted, seen;
    struct map cpus; /* of struct lane */
    struct shortlist tasks;
    struct buffer file;
};

/* Returns the file. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, NULL);
    for (const char *option; (option = command_option(&command)) != NULL;) {
        if (!option_is(option, "--name"))
            picture_option(&job->picture, option, optarg);
        for (char *rest = optarg; option_is(option, "--name") && rest;)
            map_get_named(&job->names, slice_of(option_next_item(&rest)), sizeof(struct name));
    }
    job->wanted = picture_range(&job->picture, (struct measure){1, true});
    return command_files(&command, false);
}

static void take_item(void *context, struct candidate *candidate, const void *waiting)
{
    const struct item *item = waiting;
    (void)context;
    *lane_add(&((struct task *)candidate)->lane, MOST_COLUMNS) =
        (struct stripe){item->start, item->end, .paint = (uint8_t)item->paint};
}

static void set_name(struct stripe *stripe, struct slice name)
{
    stripe->name_len = (uint8_t)(name.len < sizeof stripe->name ? name.len : sizeof stripe->name);
    put_bytes(stripe->name, name.at, stripe->name_len);
}

static void add_to_cpu(struct job *job, uint64_t cpu, struct stripe stripe, struct slice name)
{
    struct lane *lane = map_find(&job->cpus, cpu);
    lane = lane ? lane : map_get(&job->cpus, cpu, sizeof *lane);
    if (stripe.paint != PAINT_RUNNING)
        return;
    const size_t share =
        job->cpus.count > 32 ? MOST_STRIPES / 8 / job->cpus.count + 2 : MOST_COLUMNS;
    set_name(&stripe, name);
    *lane_add(lane, share) = stripe;
}

/* The row's interval counts whole towards the longest delay, though it is drawn clipped. */
static void add_row(struct job *job, struct table_reader *table, const size_t *column,
                    const int64_t *number, enum paint paint)
{
    const struct stripe whole = {(double)number[START],
                                 (double)number[START] + (double)number[DURATION],
                                 .tid = (uint32_t)number[TID], .paint = (uint8_t)paint};
    struct stripe stripe = whole;
    if (whole.start >= job->wanted.high ||
        (whole.end <= job->wanted.low && whole.start < job->wanted.low))
        return;
    stripe.start = whole.start > job->wanted.low ? whole.start : job->wanted.low;
    stripe.end = whole.end < job->wanted.high ? whole.end : job->wanted.high;
    job->seen.low = stripe.start < job->seen.low ? stripe.start : job->seen.low;
    job->seen.high = stripe.end > job->seen.high ? stripe.end : job->seen.high;
    const struct slice name = table_read_text(table, column[TASK]);
    add_to_cpu(job, (uint64_t)number[CPU], stripe, name);
    struct task *task = (struct task *)shortlist_enter(
        &job->tasks, (struct slice){(const char *)&number[TID], sizeof *number});
    const double delay = paint == PAINT_DELAYED ? (double)number[DURATION] : 0;
    if (delay > task->candidate.maximum) {
        task->candidate.maximum = delay;
        task->tid = (uint64_t)number[TID];
        task->longest = delay > 0 ? whole : (struct stripe){0};
    }
    set_name(&task->longest, name);
    struct name *named = job->names.count > 0 ? map_find_named(&job->names, name) : NULL;
    if (named)
        named->has_matched = task->is_named = true;
    task->ran += paint == PAINT_RUNNING ? stripe.end - stripe.start : 0;
    shortlist_put(&job->tasks, &task->candidate, &(struct item){stripe.start, stripe.end, paint});
}

static inline bool read_whole(struct table_reader *table, size_t column, int64_t *number)
{
    struct decimal value;
    uint64_t whole = 0;
    if (table_digits(table, column, number))
        return true;
    if (!table_decimal(table, column, &value) || value.negative ||
        !decimal_to_whole(value, 0, &whole) || whole > INT64_MAX)
        return table_reject(table, column);
    *number = (int64_t)whole;
    return true;
}

/* Traces do not share a clock, or their tids. */
static bool is_of_first_trace(struct job *job, struct table_reader *table, size_t column)
{
    const struct slice file = table_read_text(table, column);
    if (!job->file.at)
        buffer_set(&job->file, file);
    return slice_equal(file, buffer_slice(&job->file)) ||
           input_fail(table->input, table->input->line,
                      "\"%.*s\" is a second trace; draw one at a time", SHOWN(file));
}

static void read_rows(struct job *job, struct table_reader *table)
{
    enum { STATES = COUNT(paints) - RUNNING };
    size_t column[COLUMNS], file = 0;
    int64_t number[COLUMNS] = {0};
    struct tally unknown = {0};
    for (enum column i = 0; i < COLUMNS; i++)
        if (!table_column(table, columns[i], &column[i]))
            return;
    const bool has_files = table_has_column(table, "file") && table_column(table, "file", &file);
    table->value_column = &column[DURATION];
    while (table_next(table)) {
        if (!read_whole(table, column[START], &number[START]) ||
            !read_whole(table, column[DURATION], &number[DURATION]) ||
            !read_whole(table, column[CPU], &number[CPU]) ||
            !read_whole(table, column[TID], &number[TID]))
            continue;
        const size_t state = table_keyword(table, column[STATE], state_names + RUNNING, STATES);
        if (state == STATES || number[CPU] >= CPU_LIMIT)
            tally_add(&unknown, table->input->line, table->cells.row);
        else if (!has_files || is_of_first_trace(job, table, file))
            add_row(job, table, column, number, paints[RUNNING + state]);
    }
    report_tally(table->input->name, &unknown,
                 "a row of an unknown state, or of a CPU past 65,535, was passed over");
}

/* Named tasks come first, then those with a delay that is long enough to see, then the busiest. */
static void rank_tasks(struct job *job, struct range range)
{
    enum { PIXELS = 700 };
    struct task *task;
    for (size_t index = 0; (task = map_next(&job->tasks.candidates, &index)) != NULL;) {
        const bool has_delay = task->candidate.maximum * PIXELS > range.high - range.low;
        task->candidate.tier = 2 * task->is_named + has_delay;
        if (has_delay)
            continue;
        task->candidate.maximum = task->ran;
        task->longest.end = task->longest.start;
    }
}

static void draw(struct job *job, struct input *input)
{
    const struct range range = {isfinite(job->wanted.low) ? job->wanted.low : job->seen.low,
                                isfinite(job->wanted.high) ? job->wanted.high : job->seen.high};
    struct candidate *tasks[MOST_DRAWN];
    ARRAY(struct track) tracks = {0};
    rank_tasks(job, range);
    const size_t count = shortlist_choose(&job->tasks, tasks);
    if (count == 0) {
        input_fail(input, 0, "there is no row to draw%s",
                   job->picture.from.form || job->picture.to.form ? " between --from and --to"
                                                                  : "");
        return;
    }
    shortlist_replay(&job->tasks);
    for (uint64_t cpu = 0; tracks.len < job->cpus.count; cpu++)
        if (map_find(&job->cpus, cpu))
            APPEND(tracks) = (struct track){map_find(&job->cpus, cpu), true, .number = cpu};
    for (size_t i = 0; i < count && i < MOST_DRAWN; i++) {
        struct task *task = (struct task *)tasks[i];
        APPEND(tracks) = (struct track){&task->lane, false, task->tid, task->longest, task->ran};
    }
    lanes_print(&job->picture, range, tracks.at, tracks.len);
    free(tracks.at);
    void **names = map_sorted_by_name(&job->names);
    for (size_t i = 0; i < job->names.count; i++)
        if (!((struct name *)names[i])->has_matched)
            report_warning((struct place){input->name, 0},
                           "--name \"%.*s\" matches nothing that is drawn; check its spelling",
                           SHOWN(((struct name *)names[i])->text));
    free(names);
}

static void plot_timeline(void *context, struct input *input)
{
    struct job *job = context;
    struct table_reader table;
    job->tasks.spool.owner = input;
    if (table_open(&table, input,
                   (struct wanted){columns, START + 1, "give the table of sched-timeline"}))
        read_rows(job, &table);
    else
        input_fail(input, 0, "the input is empty; there is no row to draw");
    table_close(&table);
    draw(job, input);
}

int main(int argc, char **argv)
{
    struct job job = {.seen = {INFINITY, -INFINITY},
                      .tasks = {sizeof(struct task), sizeof(struct item), .take = take_item}};
    program_start("sched-lanes");
    input_each(read_options(&job, argc, argv), plot_timeline, &job);
    program_finish();
}
