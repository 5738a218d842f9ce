/* colstats: the exact distribution of one column of a table, by group. */
#include "bin/table/reader.h"
#include "bin/table/views.h"
#include "common/map.h"
#include "common/options.h"

static const char help[] =
    "usage: colstats [--by COLUMN[,COLUMN]] [--scale FACTOR] [--hist|--cdf] [--csv|--tsv]\n"
    "                COLUMN [file ...]\n"
    "Print the count, mean, deviation and exact percentiles of a column, given by name or "
    "number.\n\n"
    "  --by COLUMNS      make a row for each group that has the same text in these columns\n"
    "  --scale FACTOR    multiply the values, for instance by 1e-6 from ns to ms\n"
    "  --hist            draw a histogram\n"
    "  --cdf             write each value with the fraction that is no higher, as CSV\n";

enum { MOST_BY = 16 };

struct group {
    struct slice key; /* its texts, each but the last after its length */
    struct sample sample;
};

struct job {
    enum view view;
    struct bignum scale;
    const char *columns[1 + MOST_BY]; /* the values', then the groups' */
    size_t by_count;
    struct results results;

    bool has_table;
    struct buffer by_names[MOST_BY]; /* as the first table's header spells them */
    struct map groups;
    struct buffer key;
};

static void option_by(struct job *job)
{
    for (char *name = optarg, *next = NULL; name; name = next) {
        if ((next = strchr(name, ',')) != NULL)
            *next++ = '\0';
        if (job->by_count == MOST_BY || *name == '\0')
            report_usage("--by takes from 1 to %d columns, with commas between", MOST_BY);
        job->columns[++job->by_count] = name;
    }
}

static struct bignum option_scale(void)
{
    const struct decimal scale = option_positive("--scale");
    if (!sample_admits(scale))
        report_usage("--scale takes a factor from 1e-40 to below 1e20, not \"%s\"", optarg);
    return big_of_decimal(scale);
}

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    enum { OPTION_BY = OPTION_OWN, OPTION_SCALE, OPTION_HIST, OPTION_CDF };
    static const struct option options[] = {
        {"by", required_argument, NULL, OPTION_BY},
        {"scale", required_argument, NULL, OPTION_SCALE},
        {"hist", no_argument, NULL, OPTION_HIST},
        {"cdf", no_argument, NULL, OPTION_CDF},
        TABLE_OPTIONS,
        COMMON_OPTIONS,
    };
    const struct command command = {
        .argc = argc,
        .argv = argv,
        .letters = ":h",
        .options = options,
        .help = help,
        .example = "ft2csv --all --mhz 2600 *.bin | colstats --by event duration_nsec",
        .table = &job->results.table,
    };
    for (int option; (option = command_option(&command)) != -1;) {
        const enum view view = option == OPTION_HIST ? VIEW_HISTOGRAM : VIEW_CDF;
        if (option == OPTION_BY)
            option_by(job);
        else if (option == OPTION_SCALE)
            job->scale = option_scale();
        else if (job->view == VIEW_SUMMARY || job->view == view)
            job->view = view;
        else
            report_usage("--hist and --cdf do not go together");
    }
    if (job->view == VIEW_CDF && job->results.table.style == STYLE_REPORT)
        job->results.table.style = STYLE_CSV;
    if (optind >= argc)
        report_usage("name a COLUMN");
    job->columns[0] = argv[optind++];
    for (size_t i = 0; i <= job->by_count; i++)
        if (job->columns[i][strspn(job->columns[i], "0")] == '\0')
            report_usage("a column is a name, or a number from 1, not \"%s\"", job->columns[i]);
    return command_files(&command, true);
}

static struct slice key_of_row(struct job *job, struct table_reader *table, const size_t *by)
{
    if (job->by_count <= 1)
        return job->by_count == 1 ? table_read_text(table, *by) : SLICE("");
    job->key.len = 0;
    for (size_t i = 0; i < job->by_count; i++) {
        const struct slice text = table_read_text(table, by[i]);
        if (i + 1 < job->by_count)
            buffer_add(&job->key, (struct slice){(const char *)&text.len, sizeof text.len});
        buffer_add(&job->key, text);
    }
    return buffer_slice(&job->key);
}

static void read_rows(struct job *job, struct table_reader *table, const size_t *columns)
{
    struct tally rounded = {0};
    struct group *group = NULL;
    while (table_next(table)) {
        int64_t whole = 0;
        struct decimal value;
        if (table_digits(table, *columns, &whole)) {
            value = (struct decimal){.digits = (uint64_t)whole};
        } else if (table_word(table, *columns).len == 0) {
            continue;
        } else if (!table_decimal(table, *columns, &value) || !sample_admits(value)) {
            table_reject(table, *columns);
            continue;
        }
        const struct slice key = key_of_row(job, table, columns + 1);
        if (!group || !slice_equal(group->key, key))
            group = map_get_named(&job->groups, key, sizeof *group);
        if (!sample_add(&group->sample, value))
            tally_add(&rounded, table->input->line, table_word(table, *columns));
    }
    report_tally(
        table->input->name, &rounded,
        "not all values of the group are 64-bit integers, so they are rounded to 17 digits");
}

static void read_table(void *context, struct input *input)
{
    struct job *job = context;
    struct table_reader table;
    size_t columns[1 + MOST_BY];
    bool found = table_open(&table, input, job->columns, 1 + job->by_count);
    if (!found && input->state != INPUT_FAILED) {
        report_warning((struct place){input->name, 0}, "the input is empty, so it has no values");
        job->has_table = true;
    }
    for (size_t i = 0; found && i <= job->by_count; i++)
        found = table_column(&table, job->columns[i], &columns[i]);
    for (size_t i = 0; found && table.header.len > 0 && i < job->by_count; i++)
        if (job->by_names[i].len == 0 && is_digit(*job->columns[1 + i]))
            buffer_set(&job->by_names[i], table_word(&table, columns[1 + i]));
    if (found)
        read_rows(job, &table, columns);
    job->has_table |= found;
    table_close(&table);
}

/* A group, with its key taken apart. */
struct row {
    struct sample *sample;
    size_t count;
    struct slice labels[];
};

static struct row *row_of(const struct job *job, struct group *group)
{
    struct row *row = allocate(1, sizeof *row + job->by_count * sizeof *row->labels);
    const char *at = group->key.at;
    for (row->sample = &group->sample; row->count < job->by_count; row->count++) {
        size_t len = (size_t)(slice_end(group->key) - at);
        if (row->count + 1 < job->by_count) {
            memcpy(&len, at, sizeof len);
            at += sizeof len;
        }
        row->labels[row->count] = (struct slice){at, len};
        at += len;
    }
    return row;
}

static int compare_rows(const void *left, const void *right)
{
    const struct row *a = *(void *const *)left, *b = *(void *const *)right;
    int order = 0;
    for (size_t i = 0; i < a->count && order == 0; i++)
        order = slice_compare(a->labels[i], b->labels[i]);
    return order;
}

static void print_groups(struct job *job)
{
    void **rows = map_sorted(&job->groups, map_by_name);
    for (size_t i = 0; i < job->groups.count; i++)
        rows[i] = row_of(job, rows[i]);
    qsort(rows, job->groups.count, sizeof *rows, compare_rows);
    if (!job->results.table.no_header) {
        for (size_t i = 0; i < job->by_count; i++)
            results_text(&job->results, job->by_names[i].len > 0 ? buffer_slice(&job->by_names[i])
                                                                 : slice_of(job->columns[1 + i]));
        view_header(job->view, &job->results);
    }
    for (size_t i = 0; i < job->groups.count; i++) {
        struct row *row = rows[i];
        view_rows(job->view, &job->results,
                  &(struct view_group){row->labels, row->count, job->scale}, row->sample);
        free(row);
    }
    results_finish(&job->results);
    free(rows);
}

int main(int argc, char **argv)
{
    struct job job = {.scale = big_of(1, 0)};
    program_start("colstats");
    input_each(read_options(&job, argc, argv), read_table, &job);
    if (job.has_table)
        print_groups(&job);
    program_finish();
}
