/* colplot: writes a gnuplot script that draws a table. */
#include "bin/plot/chart.h"
#include "bin/table/reader.h"

#include <stdio.h>

static const char help[] =
    "usage: colplot [-x COLUMN -y COLUMNS] [--by COLUMNS] [option ...] [file]\n"
    "Write a gnuplot script, with the data inside, that draws a table. The tables of colstats\n"
    "--cdf and --hist, cpuseries, sched-cycles and st2csv need no option.\n\n"
    "  -x COLUMN, -y COLUMNS\n"
    "                    draw a line for each of the one over the other\n"
    "  --by COLUMNS      draw a curve for each of their values\n"
    "  --xlabel TEXT, --ylabel TEXT\n"
    "                    name the axis; with _nsec or _usec at the end, its numbers are times\n"
    "  --limit VALUE     draw a deadline, in the column's unit or as a time such as "
    "10ms\n" PICTURE_HELP
    "\nexample: sched-cycles run.data | colstats --cdf latency_nsec | colplot | gnuplot "
    ">tail.svg\n";

#define REMEDY "choose what to draw with -x and -y"

enum { MOST_BY = 8 };

/* What is drawn, by the names of columns. */
struct recipe {
    enum chart_style style;
    const char *x, *ys[MOST_MEASURES], *x_end;
    const char *by[MOST_BY];
    const char *x_label, *y_label; /* with the unit, as in a column's name; or NULL for that name */
    const char *tid;               /* which tells the groups of one name apart */
};

/* The suite's own tables. Those of colstats have their groups in the columns before x. */
static const struct recipe recipes[] = {
    {CHART_TAIL, "value", {"fraction"}, .y_label = "fraction at or above"},
    {CHART_BARS, "low", {"count"}, "high", .x_label = "value"},
    {CHART_STEPS, "wall", {"cpu"}, .by = {"group"}, .x_label = "time", .y_label = "CPU time_nsec"},
    {CHART_STACK,
     "wall",
     {"cpus"},
     .by = {"group"},
     .x_label = "time",
     .y_label = "tasks, on average"},
    {CHART_POINTS,
     "due_nsec",
     {"response_nsec", "latency_nsec"},
     .by = {"task"},
     .x_label = "time_nsec",
     .tid = "tid"},
    {CHART_POINTS, "release_nsec", {"response_nsec"}, .by = {"task"}, .tid = "pid"},
};

struct job {
    struct picture picture;
    struct recipe recipe; /* from the options */
    struct edge limit;
    struct chart chart;
    /* Where the table has the columns. */
    size_t x, x_end, ys[MOST_MEASURES], by[MOST_BY], by_count;
    struct buffer key;
};

static void read_columns(const char **columns, size_t most, const char *option, char *list)
{
    memset(columns, 0, most * sizeof *columns);
    for (size_t count = 0; list; count++)
        if (count == most || *(columns[count] = option_next_item(&list)) == '\0')
            report_usage("%s takes from 1 to %zu columns, with commas between", option, most);
}

/* Returns the file. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, NULL);
    for (const char *option; (option = command_option(&command)) != NULL;) {
        if (option_is(option, "-x"))
            job->recipe.x = optarg;
        else if (option_is(option, "-y"))
            read_columns(job->recipe.ys, MOST_MEASURES, option, optarg);
        else if (option_is(option, "--by"))
            read_columns(job->recipe.by, MOST_BY, option, optarg);
        else if (option_is(option, "--xlabel"))
            job->recipe.x_label = optarg;
        else if (option_is(option, "--ylabel"))
            job->recipe.y_label = optarg;
        else if (option_is(option, "--limit"))
            job->limit = edge_read(option, optarg);
        else
            picture_option(&job->picture, option, optarg);
    }
    if (!job->recipe.x != !*job->recipe.ys)
        report_usage("-x and -y go together");
    return command_files(&command, false);
}

static bool open_table(const struct job *job, struct table_reader *table, struct input *input)
{
    const char *columns[2 + COUNT(recipes)] = {*job->recipe.ys, job->recipe.x};
    if (job->recipe.x)
        return table_open(table, input, (struct wanted){columns, 2, NULL});
    for (size_t i = 0; i < COUNT(recipes); i++)
        columns[i] = recipes[i].x;
    columns[COUNT(recipes)] = "start_nsec";
    return table_open(table, input, (struct wanted){columns, COUNT(recipes) + 1, REMEDY});
}

static bool suits(const struct recipe *recipe, struct table_reader *table)
{
    for (size_t y = 0; recipe->ys[y]; y++)
        if (!table_has_column(table, recipe->ys[y]))
            return false;
    return table_has_column(table, recipe->x) &&
           (!recipe->x_end || table_has_column(table, recipe->x_end));
}

/* NULL, after an error, if the header is none of the suite's. */
static const struct recipe *recognize(struct table_reader *table)
{
    for (size_t i = 0; i < COUNT(recipes); i++)
        if (suits(&recipes[i], table))
            return &recipes[i];
    const bool is_timeline =
        table_has_column(table, "state") && table_has_column(table, "duration_nsec");
    header_lacks(table->input, table->input->line,
                 (struct wanted){
                     .remedy = is_timeline ? "give a timeline to sched-lanes, or " REMEDY : REMEDY},
                 table->cells.row);
    return NULL;
}

static bool find_axis(struct table_reader *table, const char *name, const char *label,
                      size_t *index, struct chart_column *column)
{
    if (!table_column(table, name, index))
        return false;
    const bool has_name = table->layout.header.len > 0;
    buffer_set(&column->label, has_name ? SLICE("") : SLICE("column "));
    buffer_add(&column->label, label      ? slice_of(label)
                               : has_name ? table_read_text(table, *index)
                                          : slice_of(name));
    struct slice stem = buffer_slice(&column->label);
    column->measure = measure_column(&stem);
    column->label.len = stem.len;
    return true;
}

/* The user's label gives its unit to those of the columns that have none. */
static void relabel(struct buffer *label, const char *text, struct chart_column *columns,
                    size_t count)
{
    if (!text)
        return;
    struct slice stem = slice_of(text);
    const struct measure measure = measure_column(&stem);
    buffer_set(label, count > 0 ? stem : slice_of(text));
    for (size_t i = 0; i < count; i++)
        if (columns[i].measure.nsec == 0)
            columns[i].measure.nsec = measure.nsec;
}

static bool find_groups(struct job *job, struct table_reader *table, const struct recipe *recipe)
{
    const char *const *by = *job->recipe.by ? job->recipe.by : recipe->by;
    const bool is_of_colstats = recipe->style == CHART_TAIL || recipe->style == CHART_BARS;
    for (; is_of_colstats && !*by && job->by_count < job->x && job->by_count < MOST_BY;
         job->by_count++)
        job->by[job->by_count] = job->by_count;
    for (size_t i = 0; i < MOST_BY && by[i]; i++)
        if ((by == job->recipe.by || table_has_column(table, by[i])) &&
            !table_column(table, by[i], &job->by[job->by_count++]))
            return false;
    job->chart.is_grouped = job->by_count > 0;
    job->chart.is_by_thread = job->by_count > 0 && !*job->recipe.by && recipe->tid &&
                              table_has_column(table, recipe->tid);
    /* Text cannot tell the layers of a stack apart. */
    if (recipe->style == CHART_STACK &&
        (job->by_count == 0 || job->picture.terminal == TERMINAL_TEXT))
        job->chart.style = CHART_STEPS;
    return !job->chart.is_by_thread || table_column(table, recipe->tid, &job->by[job->by_count++]);
}

static bool find_columns(struct job *job, struct table_reader *table, const struct recipe *recipe)
{
    struct chart *chart = &job->chart;
    *chart = (struct chart){&job->picture, .style = recipe->style, .limit = job->limit};
    if (!find_axis(table, recipe->x, job->recipe.x ? NULL : recipe->x_label, &job->x, &chart->x) ||
        (recipe->x_end && !table_column(table, recipe->x_end, &job->x_end)))
        return false;
    for (size_t y = 0; y < MOST_MEASURES && recipe->ys[y]; y++, chart->y_count++)
        if (!find_axis(table, recipe->ys[y], job->recipe.x ? NULL : recipe->y_label, &job->ys[y],
                       &chart->ys[y]))
            return false;
    if (recipe->style == CHART_STEPS || recipe->style == CHART_STACK) /* cpuseries counts seconds */
        chart->x.measure = (struct measure){1e9, true};
    for (size_t y = 0; y < chart->y_count; y++) {
        buffer_add(&chart->y_label, y > 0 ? SLICE(", ") : SLICE(""));
        buffer_add(&chart->y_label, buffer_slice(&chart->ys[y].label));
    }
    relabel(&chart->x.label, job->recipe.x_label, &chart->x, 1);
    relabel(&chart->y_label, job->recipe.y_label, chart->ys,
            has_values_on_x(chart) ? 0 : chart->y_count);
    /* The report of colstats --hist has a bar after each count. */
    table->cells.form.ends_in_text |= recipe->style == CHART_BARS;
    table->value_column = job->ys;
    return find_groups(job, table, recipe);
}

static bool read_any_number(struct table_reader *table, size_t column, double *number)
{
    struct slice cell = table_word(table, column);
    struct decimal value;
    if (cell.len == 0)
        return false;
    while (table->cells.form.separator == ' ' && cell.len > 0 && cell.at[cell.len - 1] == '#')
        cell.len--;
    if ((!table_decimal(table, column, &value) && !parse_decimal(slice_trim(cell), &value)) ||
        abs(value.exponent) > 100)
        return table_reject(table, column);
    *number = decimal_to_double(value);
    return true;
}

/* False if the cell is empty, or after a warning. */
static inline bool read_number(struct table_reader *table, size_t column, double *number)
{
    int64_t whole = 0;
    if (!table_digits(table, column, &whole))
        return read_any_number(table, column, number);
    *number = (double)whole;
    return true;
}

static inline struct slice key_of_row(struct job *job, struct table_reader *table)
{
    if (job->by_count <= 1)
        return job->by_count == 1 ? table_read_text(table, *job->by) : SLICE("");
    job->key.len = 0;
    for (size_t i = 0; i < job->by_count; i++) {
        buffer_add(&job->key, i == 0                    ? SLICE("")
                              : job->chart.is_by_thread ? SLICE(":")
                                                        : SLICE(", "));
        buffer_add(&job->key, table_read_text(table, job->by[i]));
    }
    return buffer_slice(&job->key);
}

static void read_rows(struct job *job, struct table_reader *table)
{
    struct chart *chart = &job->chart;
    for (struct point point = {0}; table_next(table);) {
        if (!read_number(table, job->x, &point.x) ||
            (chart->style == CHART_BARS && !read_number(table, job->x_end, &point.x_end)))
            continue;
        const struct slice key = key_of_row(job, table);
        for (size_t y = 0; y < chart->y_count; y++)
            if (read_number(table, job->ys[y], &point.y))
                chart_add(chart, key, y, point);
    }
}

static void draw(struct job *job, struct input *input)
{
    char note[100] = "";
    const size_t count = chart_finish(&job->chart);
    if (count == 0) {
        input_fail(input, 0, "there is no row to draw%s",
                   job->chart.shortlist.candidates.count > 0 &&
                           (job->picture.from.form || job->picture.to.form)
                       ? " between --from and --to"
                       : "");
        return;
    }
    if (count > MOST_DRAWN) {
        snprintf(note, sizeof note, "of %zu groups, only the 12 with the greatest maximum are %s",
                 count, job->chart.style == CHART_STACK ? "named" : "drawn");
        report_note((struct place){input->name, 0}, "%s", note);
    }
    chart_print(&job->chart, note);
}

static void plot_table(void *context, struct input *input)
{
    struct job *job = context;
    struct table_reader table;
    const bool is_open = open_table(job, &table, input);
    const struct recipe *recipe = !is_open        ? NULL
                                  : job->recipe.x ? &job->recipe
                                                  : recognize(&table);
    if (recipe && find_columns(job, &table, recipe)) {
        chart_start(&job->chart, input);
        read_rows(job, &table);
    } else if (!is_open) {
        input_fail(input, 0, "the input is empty; there is no row to draw");
    }
    table_close(&table);
    draw(job, input);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("colplot");
    input_each(read_options(&job, argc, argv), plot_table, &job);
    program_finish();
}
