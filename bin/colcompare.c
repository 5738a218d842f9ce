/* colcompare: says whether a column got worse between two runs, or is past a limit. */
#include "bin/stats/gate.h"

#include <inttypes.h>

static const char help[] =
    "usage: colcompare [options] [--tolerance 10%|AMOUNT] [--sample] [--csv|--tsv] COLUMN OLD ... "
    "NEW\n"
    "       colcompare [options] --limit AMOUNT [--csv|--tsv] COLUMN [file ...]\n"
    "Say whether a column got higher than in old tables, or is over a limit. The status is 3 if "
    "so.\n\n" GROUP_HELP
    "  --stat LIST       compare count, min, max, sum, pN such as p50,p99, or the default, mean\n"
    "  --tolerance LIMIT\n"
    "                    allow a rise of this share (10%) or amount; of both, the larger\n"
    "  --sample          first cut the larger run of each group to the other's count\n"
    "  --limit AMOUNT    hold the maximum, or --stat, to this deadline, such as 10ms\n"
    "  --lower-is-worse  look for a fall, as in throughput\n"
    "\nexample: colcompare --by task --stat p50,p99 duration_nsec baseline.tsv tonight.tsv\n";

enum { STATUS_WORSE = 3 };

struct group {
    struct slice key;
    struct distribution runs[]; /* the old ones, and then the new */
};

struct job {
    struct rule rule; /* with the statistic at hand */
    ARRAY(struct statistic) statistics;
    const char *share, *amount, *limit_text; /* as they were given, or NULL */
    struct fraction limit;
    struct groups groups;
    struct results results;

    size_t baselines, run;   /* how many old runs there are, and which run is being read */
    const char *partly_read; /* the name of such an input */
    const char *too_low;     /* of one whose buckets make a figure that is held to the limit so */
    struct verdict_rows rows;
    size_t in_common, judged;
    struct tally gone, unequal;
    const char *unequal_statistic;
    size_t unsure; /* rows that may be worse */
    struct slice most_unsure;
    struct wide largest; /* its change */
};

/* The command line. */

static bool ends_in(const char *column, const char *unit)
{
    return strlen(column) >= strlen(unit) &&
           slice_equal_any_case(slice_of(column + strlen(column) - strlen(unit)), slice_of(unit));
}

/* In the unit of the scaled values. */
static struct wide read_amount(const struct grouping *grouping, const char *option,
                               const char *text)
{
    const bool is_usec = ends_in(grouping->column, "_usec");
    struct decimal value;
    if (parse_decimal(slice_of(text), &value) && ordinal_admits(value))
        return wide_of_decimal(value);
    if (!is_usec && !ends_in(grouping->column, "_nsec"))
        report_usage(
            "%s takes a number in the unit of the scaled values, not \"%s\"; a time such as "
            "10ms needs a column whose name ends in _nsec or _usec",
            option, text);
    return wide_multiply(wide_of((int64_t)option_time(option, text, 0), is_usec ? -3 : 0),
                         grouping->scale);
}

static void read_amounts(struct job *job)
{
    struct rule *rule = &job->rule;
    const char *share = job->share ? job->share : job->amount ? "0%" : "10%";
    struct decimal value;
    if (job->limit_text && (job->share || job->amount))
        report_usage("--limit and --tolerance do not go together");
    if (job->limit_text)
        job->limit = fraction_of(read_amount(&job->groups.grouping, "--limit", job->limit_text));
    if (job->amount)
        rule->amount = read_amount(&job->groups.grouping, "--tolerance", job->amount);
    const bool has_share = parse_decimal((struct slice){share, strlen(share) - 1}, &value) &&
                           !value.negative && ordinal_admits(value);
    if (!has_share || (job->amount && *job->amount == '-'))
        report_usage("--tolerance takes a share such as 10%%, or an amount, not \"%s\"",
                     has_share ? job->amount : share);
    value.exponent -= 2;
    rule->share = wide_of_decimal(value);
    rule->scale = job->groups.grouping.scale;
}

static void add_statistic(struct job *job, const char *name)
{
    struct statistic *statistic = &APPEND(job->statistics);
    if (!statistic_parse(name, statistic) || statistic->kind == STAT_STDDEV)
        report_usage("--stat takes count, min, max, sum, mean and p0 to p100, not \"%s\"", name);
}

static void read_option(struct job *job, const char *option)
{
    if (option_is(option, "--stat")) {
        job->statistics.len = 0;
        for (char *rest = optarg; rest;)
            add_statistic(job, option_next_item(&rest));
    } else if (option_is(option, "--tolerance")) {
        *(slice_ends(slice_of(optarg), SLICE("%")) ? &job->share : &job->amount) = optarg;
    } else if (option_is(option, "--sample")) {
        job->rule.samples = true;
    } else if (option_is(option, "--limit")) {
        job->limit_text = optarg;
    } else if (option_is(option, "--lower-is-worse")) {
        job->rule.lower_is_worse = true;
    } else {
        grouping_option(&job->groups.grouping, option);
    }
}

/* Returns the files. */
static const char *const *read_options(struct job *job, int argc, char **argv)
{
    struct command command;
    command_start(&command, argc, argv, help, &job->results.table);
    for (const char *option; (option = command_option(&command)) != NULL;)
        read_option(job, option);
    if (job->statistics.len == 0)
        add_statistic(job, !job->limit_text ? "mean" : job->rule.lower_is_worse ? "min" : "max");
    for (size_t i = 0; job->rule.samples && i < job->statistics.len; i++)
        if (job->limit_text || job->groups.grouping.weight_column ||
            job->statistics.at[i].kind == STAT_COUNT)
            report_usage("--sample does not go with --limit, --weight or --stat count");
    grouping_read_column(&job->groups.grouping, argc, argv);
    read_amounts(job);
    size_t dashes = 0;
    for (int i = optind; i < argc; i++)
        dashes += strcmp(argv[i], "-") == 0;
    if (!job->limit_text && (argc - optind < 2 || dashes > 1))
        report_usage(
            "name two files or more, OLD and then NEW, of which one may be -; or give --limit");
    job->baselines = job->limit_text ? 0 : (size_t)(argc - optind - 1);
    return command_files(&command, true);
}

/* Reading. */

static bool add_value(void *context, void *group, struct decimal value, uint64_t weight)
{
    const struct job *job = context;
    struct distribution *values = &((struct group *)group)->runs[job->run];
    if (!values->counted && job->groups.grouping.weight_column)
        distribution_keep_counts(values, 0);
    return distribution_add(values, value, weight);
}

static void read_run(void *context, struct input *input)
{
    struct job *job = context;
    const struct place place = {input->name, 0};
    const struct reading reading = groups_read(&job->groups, input);
    if (reading.lacks_weight)
        report_error(place, LACKS_WEIGHT);
    if (reading.empty_cells > reading.rows)
        report_warning(place,
                       "most cells of column \"%s\" are empty (%" PRIu64
                       "), and were left out; check the column",
                       job->groups.grouping.column, reading.empty_cells);
    if (reading.unread > 0 || (reading.overflowed && job->run == job->baselines))
        job->partly_read = input->name;
    for (size_t i = 0; job->limit_text && reading.has_wide_buckets && i < job->statistics.len;
         i++) {
        const enum stat_kind kind = job->statistics.at[i].kind;
        if (kind != STAT_COUNT && (kind != STAT_MAX || reading.has_low_maximum))
            job->too_low = input->name;
    }
}

/* Verdicts. */

static void add_count(struct job *job, uint64_t count)
{
    const struct fraction figure = fraction_of(wide_whole(count));
    verdict_rows_figure(&job->rows, &figure);
}

static void hold_to_limit(struct job *job, struct group *group)
{
    const struct outcome outcome = rule_measure(&job->rule, group->runs);
    verdict_rows_add(&job->rows, group->key, job->rule.statistic.name,
                     rule_is_past(&job->rule, outcome.figure, job->limit) ? WORSE : WITHIN,
                     fraction_subtract(outcome.figure, job->limit));
    add_count(job, outcome.count);
    verdict_rows_figure(&job->rows, &outcome.figure);
    verdict_rows_figure(&job->rows, &job->limit);
}

/* Whether the verdict may come of the counts alone. */
static bool is_unequal(const struct job *job, const struct comparison *found)
{
    const enum stat_kind kind = job->rule.statistic.kind;
    return (found->verdict == WORSE || found->verdict == BETTER) &&
           (kind == STAT_MIN || kind == STAT_MAX) && !job->groups.grouping.weight_column &&
           (found->before.count > 2 * found->after.count ||
            found->after.count > 2 * found->before.count);
}

static void note_doubts(struct job *job, struct slice key, const struct comparison *found)
{
    job->in_common++;
    job->judged += found->can_judge;
    if (is_unequal(job, found)) {
        tally_add(&job->unequal, 0, groups_name(&job->groups, key));
        job->unequal_statistic = job->rule.statistic.name;
    }
    if (found->verdict != UNSURE || !found->has_risen)
        return;
    const struct wide size = fraction_value(found->distance);
    if (job->unsure++ == 0 || wide_compare(size, job->largest) > 0) {
        job->most_unsure = key;
        job->largest = size;
    }
}

static void compare_runs(struct job *job, struct group *group)
{
    const struct comparison found = rule_compare(&job->rule, group->runs, job->baselines);
    const struct fraction before = found.before.figure, after = found.after.figure;
    struct fraction percent = {0};
    if (found.verdict != GONE && found.verdict != APPEARED) {
        percent =
            (struct fraction){wide_multiply(fraction_subtract(after, before).over, wide_whole(100)),
                              wide_multiply(wide_size(before.over), after.under)};
        note_doubts(job, group->key, &found);
    }
    verdict_rows_add(&job->rows, group->key, job->rule.statistic.name, found.verdict, percent);
    add_count(job, found.before.count);
    add_count(job, found.after.count);
    verdict_rows_figure(&job->rows, found.before.count > 0 ? &before : NULL);
    verdict_rows_figure(&job->rows, found.after.count > 0 ? &after : NULL);
    verdict_rows_figure(&job->rows, wide_is_zero(percent.under) ? NULL : &percent);
}

static void judge_group(struct job *job, struct group *group)
{
    if (distribution_count(&group->runs[job->baselines]) == 0) {
        /* One that comes and goes among the old runs is not missed. */
        for (size_t i = 0; i < job->baselines; i++)
            if (distribution_count(&group->runs[i]) == 0)
                return;
        tally_add(&job->gone, 0, groups_name(&job->groups, group->key));
    }
    for (size_t i = 0; i < job->statistics.len; i++) {
        job->rule.statistic = job->statistics.at[i];
        (job->limit_text ? hold_to_limit : compare_runs)(job, group);
    }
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
                    job->unequal_statistic, job->unequal.count, job->unequal.example);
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
    else if (job->too_low)
        report_error((struct place){job->too_low, 0},
                     "its wide buckets make the figure too low, so the gate does not pass");
    else if (job->limit_text && job->groups.map.count == 0)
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
    const char *const *paths = read_options(&job, argc, argv);
    job.groups.group_size =
        sizeof(struct group) + (job.baselines + 1) * sizeof(struct distribution);
    job.groups.add = add_value;
    job.groups.context = &job;
    for (; job.run < job.baselines; job.run++)
        input_each((const char *[]){*paths++, NULL}, read_run, &job);
    input_each(paths, read_run, &job);
    /* A gate must not pass, or fail a change, on the part of a run that came before an error. */
    if (program.worst >= SEVERITY_ERROR)
        program_finish();
    void **groups = map_sorted_by_name(&job.groups.map);
    for (size_t i = 0; i < job.groups.map.count; i++)
        judge_group(&job, groups[i]);
    free(groups);
    job.rows.headings = job.limit_text ? of_limit : of_runs;
    job.rows.names_statistics = job.statistics.len > 1;
    verdict_rows_print(&job.rows, &job.groups, &job.results);
    groups_report_empty(&job.groups, true);
    if (!job.limit_text)
        warn_of_doubts(&job);
    set_status(&job);
    program_finish();
}
