/* colcompare: says whether a column got worse between two runs. Higher is worse. */
#include "bin/stats/groups.h"
#include "bin/table/name-sort.h"

static const char help[] =
    "usage: colcompare [--by COLUMNS] [--stat STAT] [--tolerance 10%|AMOUNT] [--scale FACTOR]\n"
    "                  [--csv|--tsv] COLUMN OLD NEW\n"
    "Say whether a column got higher between two tables. The status is 3 if it clearly "
    "did.\n\n" GROUP_HELP
    "  --stat STAT       compare count, min, max, sum, pN such as p99, or the default, mean\n"
    "  --tolerance LIMIT\n"
    "                    allow a rise of this share (10%) or amount; of both, the larger\n";

enum { STATUS_WORSE = 3, ENOUGH_VALUES = 10 };
enum side { OLD, NEW, SIDES };
enum verdict { WORSE, BETTER, UNSURE, SAME, GONE, APPEARED };

struct group {
    struct slice key;
    struct distribution values[SIDES];
    enum verdict verdict;
};

/* One side of a group that has values there. */
struct run {
    struct figures figures;
    struct moments moments;
    uint64_t count;
    struct fraction figure;
};

struct job {
    struct statistic statistic;
    struct bignum share, amount; /* of the tolerance */
    enum side side;              /* that is being read */
    struct groups groups;
    struct results results;

    size_t in_common, judged;
    struct tally gone;
    size_t unsure_rises;
    const struct group *largest_rise;
    struct bignum largest;
};

static void option_tolerance(struct job *job)
{
    const struct slice text = slice_of(optarg);
    const bool is_share = slice_ends(text, SLICE("%"));
    struct decimal value;
    if (!parse_decimal((struct slice){text.at, text.len - is_share}, &value) || value.negative ||
        !ordinal_admits(value))
        report_usage("--tolerance takes a share such as 10%%, or an amount, not \"%s\"", optarg);
    value.exponent -= is_share ? 2 : 0;
    *(is_share ? &job->share : &job->amount) = big_of_decimal(value);
}

/* Returns the two files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    enum { OPTION_STAT = OPTION_AFTER_GROUPS, OPTION_TOLERANCE };
    static const struct option options[] = {
        {"stat", required_argument, NULL, OPTION_STAT},
        {"tolerance", required_argument, NULL, OPTION_TOLERANCE},
        GROUP_OPTIONS,
    };
    const struct command command = {
        .argc = argc,
        .argv = argv,
        .letters = ":h",
        .options = options,
        .help = help,
        .example = "colcompare --by task --stat p99 duration_nsec baseline.tsv tonight.tsv",
        .table = &job->results.table,
    };
    bool has_tolerance = false;
    for (int option; (option = command_option(&command)) != -1;) {
        has_tolerance |= option == OPTION_TOLERANCE;
        if (option == OPTION_TOLERANCE)
            option_tolerance(job);
        else if (option != OPTION_STAT)
            grouping_option(&job->groups.grouping, option);
        else if (!statistic_parse(optarg, &job->statistic) || job->statistic.kind == STAT_STDDEV)
            report_usage(
                "--stat takes one of count, min, max, sum, mean and p0 to p100, not \"%s\"",
                optarg);
    }
    if (!has_tolerance)
        job->share = big_of(1, -1);
    grouping_read_column(&job->groups.grouping, argc, argv);
    if (argc - optind != SIDES ||
        (strcmp(argv[optind], "-") == 0 && strcmp(argv[optind + 1], "-") == 0))
        report_usage("name two files, OLD and NEW, of which one may be -");
    return command_files(&command, true);
}

static bool add_value(void *context, void *group, struct decimal value, uint64_t weight)
{
    return distribution_add(&((struct group *)group)->values[((struct job *)context)->side], value,
                            weight);
}

/* False if the group has no value on that side. */
static bool measure(struct job *job, struct group *group, enum side side, struct run *run)
{
    run->figures =
        (struct figures){&group->values[side], &job->groups.grouping.scale, &run->moments, false};
    run->count = distribution_count(&group->values[side]);
    if (run->count > 0)
        run->figure = figure_exact(&run->figures, &job->statistic);
    return run->count > 0;
}

static struct bignum size_of(struct bignum a)
{
    a.negative = false;
    return a;
}

static struct fraction difference(struct fraction a, struct fraction b)
{
    return (struct fraction){
        big_subtract(big_multiply(a.over, b.under), big_multiply(b.over, a.under)),
        big_multiply(a.under, b.under)};
}

static bool is_above(struct fraction a, struct fraction b)
{
    return big_compare(difference(a, b).over, big_whole(0)) > 0;
}

static struct fraction limit_of(const struct job *job, struct fraction figure)
{
    const struct bignum share = big_multiply(size_of(figure.over), job->share);
    const struct bignum amount = big_multiply(figure.under, job->amount);
    return (struct fraction){big_add(figure.over, big_compare(share, amount) > 0 ? share : amount),
                             figure.under};
}

static struct bignum value_of(struct fraction a)
{
    return big_divide(a.over, a.under);
}

static struct bignum square(struct bignum a)
{
    return big_multiply(a, a);
}

/* The square of the standard error of its mean. */
static struct bignum error_of_mean(struct run *run)
{
    const struct fraction variance =
        figure_exact(&run->figures, &(struct statistic){.kind = STAT_STDDEV});
    return big_divide(variance.over, big_multiply(variance.under, big_whole(run->count)));
}

static uint64_t count_above(struct run *run, struct fraction limit)
{
    uint64_t low = 0, high = run->count;
    distribution_sort(run->figures.values);
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (is_above((struct fraction){figure_at(&run->figures, middle), big_whole(1)}, limit))
            high = middle;
        else
            low = middle + 1;
    }
    return run->count - low;
}

/* With a of n and b of m above the limit, b/m - a/n must reach three standard errors. This has no
 * fractions. */
static bool more_are_above(struct run *from, struct run *to, struct fraction limit)
{
    const uint64_t a = count_above(from, limit), b = count_above(to, limit),
                   all = from->count + to->count;
    const struct bignum n = big_whole(from->count), m = big_whole(to->count);
    const struct bignum excess =
        big_subtract(big_multiply(big_whole(b), n), big_multiply(big_whole(a), m));
    const struct bignum spread = big_multiply(
        big_multiply(big_whole(9 * (a + b)), big_whole(all - a - b)), big_multiply(n, m));
    return !excess.negative &&
           big_compare(big_multiply(square(excess), big_whole(all)), spread) >= 0;
}

static bool can_be_judged(const struct job *job, const struct run runs[SIDES])
{
    return job->statistic.kind < STAT_MEAN ||
           (runs[OLD].count >= ENOUGH_VALUES && runs[NEW].count >= ENOUGH_VALUES);
}

static bool is_clear(const struct job *job, struct run *from, struct run *to)
{
    if (job->statistic.kind == STAT_PERCENTILE)
        return more_are_above(from, to, limit_of(job, from->figure));
    return job->statistic.kind != STAT_MEAN ||
           big_compare(
               square(value_of(difference(to->figure, from->figure))),
               big_multiply(big_whole(9), big_add(error_of_mean(from), error_of_mean(to)))) >= 0;
}

static void note_unsure_rise(struct job *job, const struct group *group,
                             const struct run runs[SIDES])
{
    const struct bignum rise = value_of(difference(runs[NEW].figure, runs[OLD].figure));
    if (job->unsure_rises++ > 0 && big_compare(rise, job->largest) <= 0)
        return;
    job->largest_rise = group;
    job->largest = rise;
}

static enum verdict judge(struct job *job, struct group *group)
{
    struct run runs[SIDES];
    if (!measure(job, group, OLD, &runs[OLD]))
        return APPEARED;
    if (!measure(job, group, NEW, &runs[NEW])) {
        tally_add(&job->gone, 0, groups_name(&job->groups, group->key));
        return GONE;
    }
    job->in_common++;
    job->judged += can_be_judged(job, runs);
    const bool rose = is_above(runs[NEW].figure, limit_of(job, runs[OLD].figure));
    if (!rose && !is_above(runs[OLD].figure, limit_of(job, runs[NEW].figure)))
        return SAME;
    if (can_be_judged(job, runs) && is_clear(job, &runs[rose ? OLD : NEW], &runs[rose ? NEW : OLD]))
        return rose ? WORSE : BETTER;
    if (rose)
        note_unsure_rise(job, group, runs);
    return UNSURE;
}

static void print_row(struct job *job, struct group *group)
{
    static const char *const verdicts[] = {"worse", "better", "unsure", "same", "gone", "new"};
    struct results *results = &job->results;
    struct run runs[SIDES];
    char text[BIG_ROOM];
    labels_write(group->key, job->groups.grouping.by_count, results);
    for (enum side side = OLD; side < SIDES; side++)
        results_number(results,
                       big_whole(measure(job, group, side, &runs[side]) ? runs[side].count : 0));
    for (enum side side = OLD; side < SIDES; side++)
        results_figure(results, slice_between(text, runs[side].count > 0
                                                        ? figure_put(text, &runs[side].figures,
                                                                     &job->statistic)
                                                        : text));
    if (runs[OLD].count > 0 && runs[NEW].count > 0 && runs[OLD].figure.over.len > 0) {
        const struct bignum rise = difference(runs[NEW].figure, runs[OLD].figure).over;
        results_number(results, big_divide(big_multiply(rise, big_whole(100)),
                                           big_multiply(size_of(runs[OLD].figure.over),
                                                        runs[NEW].figure.under)));
    } else {
        results_figure(results, SLICE(""));
    }
    results_text(results, slice_of(verdicts[group->verdict]));
    results_end_row(results);
}

/* A report puts the groups that are worse first. */
static void print_groups(struct job *job, void *const *groups)
{
    static const char *const headings[] = {"old_count", "new_count", "old", "new",
                                           "change_percent"};
    const bool is_report = job->results.table.style == STYLE_REPORT;
    if (!job->results.table.no_header) {
        groups_headings(&job->groups, &job->results);
        for (size_t i = 0; i < COUNT(headings); i++)
            results_figure(&job->results, slice_of(headings[i]));
        results_text(&job->results, SLICE("verdict"));
        results_end_row(&job->results);
    }
    for (int first = 1; first >= 0; first--)
        for (size_t i = 0; i < job->groups.map.count; i++)
            if ((is_report && ((struct group *)groups[i])->verdict == WORSE) == first)
                print_row(job, groups[i]);
    results_finish(&job->results);
}

static void warn_of_doubts(struct job *job)
{
    char rise[BIG_ROOM];
    if (job->in_common == 0)
        report_error(NOWHERE, "the runs have no group in common, so nothing was compared; check "
                              "the filters that made them");
    else if (job->judged == 0)
        report_warning(NOWHERE,
                       "no group has the %d values on each side that a verdict on %s needs; use "
                       "--stat sum or max",
                       ENOUGH_VALUES, job->statistic.name);
    report_tally(NULL, &job->gone, "a group of the old run is gone from the new one");
    if (job->unsure_rises == 0)
        return;
    const struct slice name = groups_name(&job->groups, job->largest_rise->key);
    *big_put(rise, job->largest) = '\0';
    report_warning(NOWHERE,
                   "unsure of a rise past the tolerance (groups: %zu; the largest: \"%.*s\", by "
                   "%s); record for longer",
                   job->unsure_rises, SHOWN(name), rise);
}

int main(int argc, char **argv)
{
    struct job job = {.statistic = {.name = "mean", .kind = STAT_MEAN}};
    program_start("colcompare");
    job.groups =
        (struct groups){.group_size = sizeof(struct group), .add = add_value, .context = &job};
    const char *const *paths = read_options(&job, argc, argv);
    for (job.side = OLD; job.side < SIDES; job.side++)
        input_each((const char *[]){paths[job.side], NULL}, groups_read, &job.groups);
    /* A gate must not pass, or fail a change, on the part of a run that could be read. */
    if (program.worst >= SEVERITY_ERROR)
        program_finish();
    void **groups = sort_by_name(&job.groups.map);
    for (size_t i = 0; i < job.groups.map.count; i++)
        if ((((struct group *)groups[i])->verdict = judge(&job, groups[i])) == WORSE)
            program.verdict = STATUS_WORSE;
    print_groups(&job, groups);
    warn_of_doubts(&job);
    free(groups);
    program_finish();
}
