/* colstats: the distribution of one column of a table, by group. */
#include "bin/stats/groups.h"
#include "bin/stats/histogram.h"

#include <inttypes.h>

static const char help[] =
    "usage: colstats [--by COLUMNS] [--scale FACTOR] [--weight COLUMN] [--digits N]\n"
    "                [--sample N|COLUMN] [--stats LIST | --hist [--bin WIDTH] | --cdf]\n"
    "                [--csv|--tsv] COLUMN [file ...]\n"
    "Print the count, mean, deviation and exact percentiles of a column, given by name or "
    "number.\n\n" GROUP_HELP
    "  --digits N        round percentiles up to N digits, so that memory stays fixed\n"
    "  --sample N|COLUMN\n"
    "                    keep N values of each group, or equally many of those that share COLUMN\n"
    "  --stats LIST      choose from count, min, max, sum, mean, stddev and pN, such as p99.99\n"
    "  --hist            draw a histogram\n"
    "  --bin WIDTH       give it even bins, instead of edges at 1, 2, 5, 10 and so on\n"
    "  --cdf             write each value with the fraction that is no higher, as CSV\n"
    "\nexample: ft2csv --all --mhz 2600 *.bin | colstats --by event duration_nsec\n";

#define USUAL_STATISTICS "count,min,mean,stddev,p50,p95,p99,p99.9,max"

enum view { VIEW_DEFAULT, VIEW_FIGURES, VIEW_HISTOGRAM, VIEW_CDF };

struct group {
    struct slice key;
    struct distribution values;
};

struct binned_group {
    struct slice key;
    struct histogram histogram;
};

/* Cutting groups to equal counts, since a maximum grows with the number of values. */

struct sampling {
    uint64_t count;         /* that is kept; 0 if a column gives it */
    size_t by_count, index; /* of that column, among those of --by */
    struct map least;       /* by the text in that column, the least count of a group */
    struct buffer label;
    const struct least *too_few; /* the least that keeps under a tenth of some group, or NULL */
};

struct least {
    struct slice label;
    uint64_t count;
    struct slice key; /* of the group that has it */
};

/* Reads the value of --sample, once --by is known. */
static struct sampling sampling_of(const char *text, const struct grouping *grouping)
{
    struct sampling sampling = {.by_count = grouping->by_count};
    if (slice_is_digits(slice_of(text))) {
        if ((sampling.count = option_whole("--sample", text, 0, UINT64_MAX)) > 0)
            return sampling;
    }
    for (; sampling.index < grouping->by_count; sampling.index++)
        if (slice_equal_any_case(slice_of(text), slice_of(grouping->by[sampling.index])))
            return sampling;
    report_usage("--sample takes a count from 1, or one of the --by columns, not \"%s\"", text);
}

static struct least *least_of(struct sampling *sampling, struct slice key)
{
    labels_pick(key, sampling->by_count, sampling->index, &sampling->label);
    return map_get_named(&sampling->least, buffer_slice(&sampling->label), sizeof(struct least));
}

/* Every group is to be noted, and then every one cut. */
static void sampling_note(struct sampling *sampling, struct slice key,
                          const struct distribution *values)
{
    if (sampling->count > 0)
        return;
    struct least *least = least_of(sampling, key);
    if (least->count == 0 || distribution_count(values) < least->count)
        *least = (struct least){least->label, distribution_count(values), key};
}

static void sampling_cut(struct sampling *sampling, struct slice key, struct distribution *values)
{
    const struct least *least = sampling->count > 0 ? NULL : least_of(sampling, key);
    if (least && 10 * least->count < distribution_count(values) &&
        (!sampling->too_few || least->count < sampling->too_few->count))
        sampling->too_few = least;
    const struct distribution sample =
        distribution_sample(values, least ? least->count : sampling->count);
    distribution_free(values);
    *values = sample;
}

struct job {
    enum view view;
    ARRAY(struct statistic) statistics;
    bool needs_moments;
    int digits;
    const char *sample; /* or NULL */
    struct sampling sampling;
    struct binning binning;
    struct groups groups;
    struct results results;
};

static void choose_view(struct job *job, enum view view)
{
    if (job->view != VIEW_DEFAULT && job->view != view)
        report_usage("--stats, --hist and --cdf do not go together");
    job->view = view;
}

static void choose_statistics(struct job *job, char *list)
{
    choose_view(job, VIEW_FIGURES);
    for (job->statistics.len = 0; list;) {
        const char *name = option_next_item(&list);
        if (!statistic_parse(name, &APPEND(job->statistics)))
            report_usage(
                "--stats takes count, min, max, sum, mean, stddev and p0 to p100, not \"%s\"",
                name);
        job->needs_moments |= statistic_needs_moments(&job->statistics.at[job->statistics.len - 1]);
    }
}

static void read_option(struct job *job, const char *option)
{
    if (option_is(option, "--digits")) {
        if (strlen(optarg) != 1 || (job->digits = *optarg - '0') < 1 || job->digits > 6)
            report_usage("--digits takes a number from 1 to 6, not \"%s\"", optarg);
    } else if (option_is(option, "--sample")) {
        job->sample = optarg;
    } else if (option_is(option, "--stats")) {
        choose_statistics(job, optarg);
    } else if (option_is(option, "--bin")) {
        if (!ordinal_admits(job->binning.width = option_positive(option, optarg)))
            report_usage("--bin takes a width from 1e-40 to below 1e20, not \"%s\"", optarg);
    } else if (option_is(option, "--hist") || option_is(option, "--cdf")) {
        choose_view(job, option_is(option, "--hist") ? VIEW_HISTOGRAM : VIEW_CDF);
    } else {
        grouping_option(&job->groups.grouping, option);
    }
}

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    static char usual[sizeof USUAL_STATISTICS];
    struct command command;
    command_start(&command, argc, argv, help, &job->results.table);
    for (const char *option; (option = command_option(&command)) != NULL;)
        read_option(job, option);
    if (job->binning.width.digits > 0 && job->view != VIEW_HISTOGRAM)
        report_usage("--bin goes with --hist");
    if (job->view == VIEW_DEFAULT)
        choose_statistics(job, memcpy(usual, USUAL_STATISTICS, sizeof usual));
    if (job->view == VIEW_CDF && job->results.table.style == STYLE_REPORT)
        job->results.table.style = STYLE_CSV;
    if (job->sample &&
        (job->groups.grouping.weight_column || job->digits > 0 || job->view == VIEW_HISTOGRAM))
        report_usage("--sample does not go with --weight, --digits or --hist");
    if (job->sample)
        job->sampling = sampling_of(job->sample, &job->groups.grouping);
    grouping_read_column(&job->groups.grouping, argc, argv);
    return command_files(&command, true);
}

static bool add_value(void *context, void *group, struct decimal value, uint64_t weight)
{
    const struct job *job = context;
    struct distribution *values = &((struct group *)group)->values;
    if (!values->counted && job->groups.grouping.weight_column)
        distribution_keep_counts(values, job->digits);
    else if (job->digits > 0 && values->ordinals.len == values->ordinals.capacity)
        distribution_count_if_smaller(values, job->digits);
    return distribution_add(values, value, weight);
}

static bool add_to_bin(void *context, void *group, struct decimal value, uint64_t weight)
{
    struct job *job = context;
    if (!histogram_add(&((struct binned_group *)group)->histogram, &job->binning, value, weight))
        input_fail(job->groups.input, job->groups.input->line,
                   "this value takes the histograms past their limit of a million bins; choose a "
                   "wider --bin, or leave it out");
    return true;
}

static void read_input(void *context, struct input *input)
{
    const struct place place = {input->name, 0};
    const struct reading reading = groups_read(&((struct job *)context)->groups, input);
    if (reading.lacks_weight)
        report_note(place, LACKS_WEIGHT);
    if (reading.unread > reading.rows)
        report_error(place,
                     "more rows were passed over than read; check the column and the table's form");
}

static void print_figures(struct job *job, struct group *group)
{
    struct figures figures = {&group->values, .scale = job->groups.grouping.scale};
    if (job->needs_moments)
        figures.moments = distribution_moments(&group->values);
    char text[WIDE_ROOM];
    labels_write(group->key, job->groups.grouping.by_count, &job->results);
    for (size_t i = 0; i < job->statistics.len; i++)
        results_figure(&job->results,
                       slice_between(text, figure_put(text, &figures, &job->statistics.at[i])));
    results_end_row(&job->results);
}

/* Values that are shown alike make one row. */
static void print_cdf(struct job *job, struct group *group)
{
    struct figures figures = {&group->values, .scale = job->groups.grouping.scale};
    const uint64_t count = distribution_count(&group->values);
    char texts[2][WIDE_ROOM];
    distribution_sort(&group->values);
    struct slice value = slice_between(*texts, wide_put(*texts, figure_at(&figures, 0)));
    for (uint64_t done = 0; done < count;) {
        char *text = texts[value.at == *texts];
        done = distribution_count_to(&group->values, done);
        const struct slice next =
            slice_between(text, done < count ? wide_put(text, figure_at(&figures, done)) : text);
        if (slice_equal(next, value))
            continue;
        labels_write(group->key, job->groups.grouping.by_count, &job->results);
        results_figure(&job->results, value);
        results_number(&job->results, wide_divide(wide_whole(done), wide_whole(count)));
        results_end_row(&job->results);
        value = next;
    }
}

static void print_values(struct job *job, struct group *group)
{
    if (job->sample)
        sampling_cut(&job->sampling, group->key, &group->values);
    /* That rounds the values of a group that was too small to be counted. */
    if (job->digits > 0)
        distribution_keep_counts(&group->values, job->digits);
    if (job->view == VIEW_CDF)
        print_cdf(job, group);
    else
        print_figures(job, group);
    if (job->digits > 0)
        distribution_free(&group->values);
}

static void print_histogram(struct job *job, struct binned_group *group)
{
    static const char bar[] = "##################################################";
    struct histogram *histogram = &group->histogram;
    if (histogram->total == 0)
        return;
    counts_sort(&histogram->counts);
    const struct map_slot *filled = histogram->counts.slots;
    for (int64_t bin = histogram->first, next; bin <= histogram->last; bin = next) {
        const uint64_t inside = (int64_t)filled->key == bin ? filled++->count : 0;
        int64_t marks = 0;
        next = histogram_next(histogram, &job->binning, bin);
        labels_write(group->key, job->groups.grouping.by_count, &job->results);
        results_number(&job->results, histogram_low_edge(&job->binning, bin));
        results_number(&job->results, histogram_low_edge(&job->binning, next));
        results_number(&job->results, wide_whole(inside));
        /* Rounded up, so that a single outlier shows. */
        if (job->results.table.style == STYLE_REPORT && inside > 0 &&
            wide_floor(
                wide_divide(wide_multiply(wide_of(-(int64_t)inside, 0), wide_whole(strlen(bar))),
                            wide_whole(histogram->total)),
                &marks))
            results_text(&job->results, (struct slice){bar, (size_t)-marks});
        results_end_row(&job->results);
    }
}

static void print_header(struct job *job)
{
    static const char *const headings[][4] = {
        [VIEW_HISTOGRAM] = {"low", "high", "count"}, [VIEW_CDF] = {"value", "fraction"}};
    groups_headings(&job->groups, &job->results);
    for (size_t i = 0; i < job->statistics.len; i++)
        results_figure(&job->results, slice_of(job->statistics.at[i].name));
    for (const char *const *heading = headings[job->view]; *heading; heading++)
        results_figure(&job->results, slice_of(*heading));
    results_end_row(&job->results);
}

static void print_groups(struct job *job)
{
    void **groups = map_sorted_by_name(&job->groups.map);
    for (size_t i = 0; job->sample && i < job->groups.map.count; i++) {
        const struct group *group = groups[i];
        sampling_note(&job->sampling, group->key, &group->values);
    }
    if (!job->results.table.no_header)
        print_header(job);
    for (size_t i = 0; i < job->groups.map.count; i++) {
        if (job->view == VIEW_HISTOGRAM)
            print_histogram(job, groups[i]);
        else
            print_values(job, groups[i]);
    }
    results_finish(&job->results);
    const struct least *too_few = job->sampling.too_few;
    const struct slice name = too_few ? groups_name(&job->groups, too_few->key) : SLICE("");
    if (too_few)
        report_warning(
            NOWHERE,
            "--sample keeps under a tenth of some groups, as \"%.*s\" has so few values (%" PRIu64
            "); leave that group out, or give a count",
            SHOWN(name), too_few->count);
    free(groups);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    program_start("colstats");
    const char *const *paths = read_options(&job, argc, argv);
    job.binning.scale = job.groups.grouping.scale;
    job.groups.context = &job;
    job.groups.add = job.view == VIEW_HISTOGRAM ? add_to_bin : add_value;
    job.groups.group_size =
        job.view == VIEW_HISTOGRAM ? sizeof(struct binned_group) : sizeof(struct group);
    input_each(paths, read_input, &job);
    if (job.groups.has_table)
        print_groups(&job);
    groups_report_empty(&job.groups, false);
    program_finish();
}
