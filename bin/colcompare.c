/* colcompare: says whether a column got worse between two runs, or is past a limit. */
#include "bin/stats/gate.h"

#include <inttypes.h>

static const char help[] =
    "usage: colcompare [options] [--tolerance 10%|AMOUNT] [--sample] [--csv|--tsv] COLUMN OLD NEW\n"
    "       colcompare [options] --limit AMOUNT [--csv|--tsv] COLUMN [file]\n"
    "Say whether a column got higher between two tables, or is over a limit. The status is 3 if "
    "so.\n\n" GROUP_HELP
    "  --stat STAT       compare count, min, max, sum, pN such as p99, or the default, mean\n"
    "  --tolerance LIMIT\n"
    "                    allow a rise of this share (10%) or amount; of both, the larger\n"
    "  --sample          first cut the larger run of each group to the other's count\n"
    "  --limit AMOUNT    hold the maximum, or --stat, of one table to this deadline\n"
    "  --lower-is-worse  look for a fall, as in throughput\n"
    "\nexample: colcompare --by task --stat p99 duration_nsec baseline.tsv tonight.tsv\n";

enum { STATUS_WORSE = 3 };
enum side { OLD, NEW, SIDES };

struct group {
    struct slice key;
    struct distribution values[SIDES];
};

struct job {
    struct rule rule;
    bool has_tolerance, has_limit, sample;
    struct fraction limit;
    struct groups groups;
    struct results results;

    enum side side;          /* that is being read */
    const char *partly_read; /* the name of such an input */
    struct verdict_rows rows;
    size_t in_common, judged;
    struct tally gone, unequal;
    size_t unsure; /* groups that may be worse */
    struct slice most_unsure;
    struct wide largest; /* its change */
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
    *(is_share ? &job->rule.share : &job->rule.amount) = wide_of_decimal(value);
    job->has_tolerance = true;
}

static void option_limit(struct job *job)
{
    struct decimal value;
    if (!parse_decimal(slice_of(optarg), &value) || !ordinal_admits(value))
        report_usage("--limit takes a number, in the unit of the scaled values, not \"%s\"",
                     optarg);
    job->limit = fraction_of(wide_of_decimal(value));
    job->has_limit = true;
}

static void choose_statistic(struct rule *rule, const char *name)
{
    if (!statistic_parse(name, &rule->statistic) || rule->statistic.kind == STAT_STDDEV)
        report_usage("--stat takes one of count, min, max, sum, mean and p0 to p100, not \"%s\"",
                     name);
}

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, &job->results.table);
    struct rule *rule = &job->rule;
    for (const char *option; (option = command_option(&command)) != NULL;) {
        if (option_is(option, "--stat"))
            choose_statistic(rule, optarg);
        else if (option_is(option, "--tolerance"))
            option_tolerance(job);
        else if (option_is(option, "--sample"))
            job->sample = true;
        else if (option_is(option, "--limit"))
            option_limit(job);
        else if (option_is(option, "--lower-is-worse"))
            rule->lower_is_worse = true;
        else
            grouping_option(&job->groups.grouping, option);
    }
    if (job->has_limit && job->has_tolerance)
        report_usage("--limit and --tolerance do not go together");
    if (!job->has_tolerance)
        rule->share = wide_of(1, -1);
    if (!rule->statistic.name)
        choose_statistic(rule, !job->has_limit ? "mean" : rule->lower_is_worse ? "min" : "max");
    if (job->sample && (job->has_limit || job->groups.grouping.weight_column ||
                        rule->statistic.kind == STAT_COUNT))
        report_usage("--sample does not go with --limit, --weight or --stat count");
    grouping_read_column(&job->groups.grouping, argc, argv);
    if (!job->has_limit && (argc - optind != SIDES ||
                            (strcmp(argv[optind], "-") == 0 && strcmp(argv[optind + 1], "-") == 0)))
        report_usage("name two files, OLD and NEW, of which one may be -; or give --limit");
    return command_files(&command, !job->has_limit);
}

static bool add_value(void *context, void *group, struct decimal value, uint64_t weight)
{
    const struct job *job = context;
    struct distribution *values = &((struct group *)group)->values[job->side];
    if (!values->counted && job->groups.grouping.weight_column)
        distribution_keep_counts(values, 0);
    return distribution_add(values, value, weight);
}

static void read_run(void *context, struct input *input)
{
    struct job *job = context;
    const struct reading reading = groups_read(&job->groups, input);
    if (reading.lacks_weight)
        report_error((struct place){input->name, 0}, LACKS_WEIGHT);
    if (reading.unread > 0 || (reading.overflowed && job->side == NEW))
        job->partly_read = input->name;
}

static void add_count(struct job *job, const struct run *run)
{
    const struct fraction count = fraction_of(wide_whole(run->count));
    verdict_rows_figure(&job->rows, &count);
}

static void hold_to_limit(struct job *job, struct group *group)
{
    struct run run;
    run_measure(&run, &group->values[NEW], job->groups.grouping.scale, &job->rule);
    verdict_rows_add(&job->rows, group->key,
                     rule_is_past(&job->rule, run.figure, job->limit) ? WORSE : WITHIN,
                     fraction_subtract(run.figure, job->limit));
    add_count(job, &run);
    verdict_rows_figure(&job->rows, &run.figure);
    verdict_rows_figure(&job->rows, &job->limit);
}

static void note_unsure(struct job *job, struct slice key, struct fraction change)
{
    const struct wide size = wide_size(fraction_value(change));
    if (job->unsure++ > 0 && wide_compare(size, job->largest) <= 0)
        return;
    job->most_unsure = key;
    job->largest = size;
}

/* Whether the verdict may come of the counts alone. */
static bool is_unequal(const struct job *job, enum verdict verdict, const struct run runs[SIDES])
{
    const enum stat_kind kind = job->rule.statistic.kind;
    return (verdict == WORSE || verdict == BETTER) && (kind == STAT_MIN || kind == STAT_MAX) &&
           !job->groups.grouping.weight_column &&
           (runs[OLD].count > 2 * runs[NEW].count || runs[NEW].count > 2 * runs[OLD].count);
}

static void compare_runs(struct job *job, struct group *group)
{
    struct run runs[SIDES];
    struct fraction percent = {0};
    const uint64_t old_count = distribution_count(&group->values[OLD]),
                   new_count = distribution_count(&group->values[NEW]);
    if (job->sample && old_count > 0 && new_count > 0) {
        distribution_sample(&group->values[OLD], new_count);
        distribution_sample(&group->values[NEW], old_count);
    }
    for (enum side side = OLD; side < SIDES; side++)
        run_measure(&runs[side], &group->values[side], job->groups.grouping.scale, &job->rule);
    const enum verdict verdict = rule_verdict(&job->rule, &runs[OLD], &runs[NEW]);
    if (verdict == GONE) {
        tally_add(&job->gone, 0, groups_name(&job->groups, group->key));
    } else if (verdict != APPEARED) {
        const struct fraction before = runs[OLD].figure, after = runs[NEW].figure;
        const struct fraction change = fraction_subtract(after, before);
        percent = (struct fraction){wide_multiply(change.over, wide_whole(100)),
                                    wide_multiply(wide_size(before.over), after.under)};
        job->in_common++;
        if (is_unequal(job, verdict, runs))
            tally_add(&job->unequal, 0, groups_name(&job->groups, group->key));
        job->judged += rule_can_judge(&job->rule, &runs[OLD], &runs[NEW]);
        if (verdict == UNSURE && rule_is_past(&job->rule, after, before))
            note_unsure(job, group->key, change);
    }
    verdict_rows_add(&job->rows, group->key, verdict, percent);
    for (enum side side = OLD; side < SIDES; side++)
        add_count(job, &runs[side]);
    for (enum side side = OLD; side < SIDES; side++)
        verdict_rows_figure(&job->rows, runs[side].count > 0 ? &runs[side].figure : NULL);
    verdict_rows_figure(&job->rows, wide_is_zero(percent.under) ? NULL : &percent);
}

static void warn_of_doubts(struct job *job)
{
    char change[WIDE_ROOM];
    if (job->in_common == 0)
        report_error(NOWHERE, "the runs have no group in common, so nothing was compared; check "
                              "the filters that made them");
    else if (job->judged == 0)
        report_warning(NOWHERE,
                       "no group has the %d values on each side that a verdict on %s needs; use "
                       "--stat sum or max",
                       ENOUGH_VALUES, job->rule.statistic.name);
    report_tally(NULL, &job->gone, "a group of the old run is gone from the new one");
    if (job->unequal.count > 0)
        report_note(NOWHERE,
                    "one run has over twice the values of the other, which alone moves a %s "
                    "(groups: %" PRIu64 ", first: \"%s\"); --sample makes the counts equal",
                    job->rule.statistic.name, job->unequal.count, job->unequal.example);
    if (job->unsure == 0)
        return;
    const struct slice name = groups_name(&job->groups, job->most_unsure);
    *wide_put(change, job->largest) = '\0';
    report_warning(NOWHERE,
                   "unsure of a %s past the tolerance (groups: %zu; the largest: \"%.*s\", by "
                   "%s); record for longer",
                   job->rule.lower_is_worse ? "fall" : "rise", job->unsure, SHOWN(name), change);
}

/* A gate that has not seen everything may fail, but does not pass. */
static void set_status(struct job *job)
{
    if (job->rows.worse.len > 0)
        program.verdict = STATUS_WORSE;
    else if (job->partly_read)
        report_error((struct place){job->partly_read, 0},
                     "not all of its values were read, so the gate does not pass");
    else if (job->has_limit && job->groups.map.count == 0)
        report_error(NOWHERE, "there is no value to hold to the limit; check the filters that made "
                              "the table");
}

int main(int argc, char **argv)
{
    static const char *const of_runs[] = {"old_count", "new_count",      "old",
                                          "new",       "change_percent", NULL};
    static const char *const of_limit[] = {"count", "value", "limit", NULL};
    struct job job = {0};
    program_start("colcompare");
    job.groups =
        (struct groups){.group_size = sizeof(struct group), .add = add_value, .context = &job};
    const char *const *path = read_options(&job, argc, argv);
    for (job.side = job.has_limit ? NEW : OLD; job.side < SIDES; job.side++)
        input_each((const char *[]){*path++, NULL}, read_run, &job);
    /* A gate must not pass, or fail a change, on the part of a run that came before an error. */
    if (program.worst >= SEVERITY_ERROR)
        program_finish();
    void **groups = map_sorted_by_name(&job.groups.map);
    for (size_t i = 0; i < job.groups.map.count; i++)
        (job.has_limit ? hold_to_limit : compare_runs)(&job, groups[i]);
    free(groups);
    job.rows.headings = job.has_limit ? of_limit : of_runs;
    verdict_rows_print(&job.rows, &job.groups, &job.results);
    groups_report_empty(&job.groups, true);
    if (!job.has_limit)
        warn_of_doubts(&job);
    set_status(&job);
    program_finish();
}
