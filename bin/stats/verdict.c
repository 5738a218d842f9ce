/* The limit that a tolerance sets, and the three ways in which passing it can be clear. */
#include "bin/stats/gate.h"

#include <stdbool.h>
#include <stdint.h>

/* Whether one run has a greater proportion of some values than chance would give it. */

struct proportion {
    uint64_t some, all;
};

enum chance { ONE_IN_50, THREE_IN_1000 };

/* Added to a chance, so that rounding cannot decide a tie. */
#define LEEWAY 1e-12
#define HIGH_COUNT 1e10
#define NEGLIGIBLE 1e-18

/* The normal deviate of a chance takes over where every count is too high for the sums. */
static const struct {
    double chance, deviate;
} odds[] = {
    [ONE_IN_50] = {0.02, 2.0537489106},
    [THREE_IN_1000] = {0.003, 2.7477813854},
};

/*
 * The weight of the tables that come of moving values out of the counts a and d, into b and c.
 * It is worked out no further than `enough`.
 */
static double weight_beyond(double a, double d, double b, double c, double enough)
{
    double sum = 0, weight = 1;
    while (weight > sum * NEGLIGIBLE && sum < enough) {
        weight *= a-- * d-- / (++b * ++c);
        sum += weight;
    }
    return sum;
}

/* Whether Fisher's exact test, one-sided, gives that chance or less. */
static bool rose_beyond_chance(struct proportion from, struct proportion to, enum chance chance)
{
    const double a = (double)from.some, c = (double)(from.all - from.some);
    const double b = (double)to.some, d = (double)(to.all - to.some);
    const double excess = b * c - a * d;
    if (excess <= 0)
        return false;
    if (a > HIGH_COUNT && b > HIGH_COUNT && c > HIGH_COUNT && d > HIGH_COUNT)
        return excess * excess * (a + b + c + d) >=
               odds[chance].deviate * odds[chance].deviate * (a + b) * (c + d) * (a + c) * (b + d);
    const double tail = 1 + weight_beyond(a, d, b, c, HIGH_COUNT);
    const double needed = tail / (odds[chance].chance + LEEWAY) - tail;
    return weight_beyond(b, c, a, d, needed) >= needed;
}

/* The values that a group has in one run. */
struct run {
    struct figures figures;
    uint64_t count;
    struct fraction figure; /* unless there is no value */
};

static struct run run_of(struct distribution *values, const struct rule *rule)
{
    struct run run = {{values, .scale = rule->scale}, .count = distribution_count(values)};
    if (statistic_needs_moments(&rule->statistic))
        run.figures.moments = distribution_moments(values);
    if (run.count > 0)
        run.figure = figure_of(&run.figures, &rule->statistic);
    return run;
}

bool rule_is_past(const struct rule *rule, struct fraction figure, struct fraction limit)
{
    const int order = fraction_compare(figure, limit);
    return rule->lower_is_worse ? order < 0 : order > 0;
}

static bool can_judge(const struct rule *rule, const struct run *before, const struct run *after)
{
    return !statistic_varies_by_chance(&rule->statistic) ||
           (before->count >= ENOUGH_VALUES && after->count >= ENOUGH_VALUES);
}

static struct fraction limit_of(const struct rule *rule, struct fraction figure)
{
    const struct wide share = wide_multiply(wide_size(figure.over), rule->share);
    const struct wide amount = wide_multiply(figure.under, rule->amount);
    const struct wide tolerance = wide_compare(share, amount) > 0 ? share : amount;
    figure.over = rule->lower_is_worse ? wide_subtract(figure.over, tolerance)
                                       : wide_add(figure.over, tolerance);
    return figure;
}

static struct proportion proportion_past(const struct rule *rule, struct run *run,
                                         struct fraction limit)
{
    uint64_t within = 0, high = run->count;
    distribution_sort(run->figures.values);
    while (within < high) {
        const uint64_t middle = within + (high - within) / 2;
        const uint64_t rank = rule->lower_is_worse ? run->count - 1 - middle : middle;
        if (rule_is_past(rule, fraction_of(figure_at(&run->figures, rank)), limit))
            high = middle;
        else
            within = middle + 1;
    }
    return (struct proportion){run->count - within, run->count};
}

static struct wide extreme_of(struct run *run, enum stat_kind kind)
{
    return figure_of(&run->figures, &(struct statistic){.kind = kind}).over;
}

/* By each run's own variance, and by the pooled one, which a small and quiet run cannot shrink. */
static bool are_three_errors_apart(const struct run *from, const struct run *to)
{
    const double n = (double)from->count, m = (double)to->count;
    const double first = from->figures.moments.squares, second = to->figures.moments.squares;
    /* The squares of the two errors. */
    const double apart = first / (n - 1) / n + second / (m - 1) / m;
    const double pooled = (first + second) / (n + m - 2) * (1 / n + 1 / m);
    const struct fraction scaled = fraction_subtract(to->figure, from->figure);
    const double change = wide_to_double(scaled.over) /
                          wide_to_double(wide_multiply(scaled.under, from->figures.scale));
    return change * change * (1 + LEEWAY) >= 9 * (apart > pooled ? apart : pooled);
}

/*
 * Delays have a long tail, which either run may miss, so one high value shows nothing. So many must
 * pass the old worst that chance would seldom put them all in the new run.
 */
static bool is_tenfold(const struct rule *rule, struct run *from, struct run *to)
{
    const struct wide worst = extreme_of(from, rule->lower_is_worse ? STAT_MIN : STAT_MAX);
    const struct wide bound = wide_multiply(worst, wide_of(1, rule->lower_is_worse ? -1 : 1));
    return wide_compare(worst, wide_whole(0)) > 0 && 2 * from->count >= to->count &&
           rule_is_past(rule, to->figure, fraction_of(bound)) &&
           rose_beyond_chance((struct proportion){0, from->count},
                              proportion_past(rule, to, fraction_of(worst)), ONE_IN_50);
}

/* Few groups get this far. */
static COLD bool is_clear(const struct rule *rule, struct run *from, struct run *to)
{
    const struct fraction limit = limit_of(rule, from->figure);
    return !statistic_varies_by_chance(&rule->statistic) ||
           (rule->statistic.kind == STAT_MEAN && are_three_errors_apart(from, to)) ||
           is_tenfold(rule, from, to) ||
           rose_beyond_chance(proportion_past(rule, from, limit), proportion_past(rule, to, limit),
                              THREE_IN_1000);
}

static enum verdict verdict_of(const struct rule *rule, struct run *before, struct run *after)
{
    const bool has_enough = can_judge(rule, before, after);
    if (rule_is_past(rule, after->figure, limit_of(rule, before->figure)))
        return has_enough && is_clear(rule, before, after) ? WORSE : UNSURE;
    if (rule_is_past(rule, before->figure, limit_of(rule, after->figure)))
        return has_enough && is_clear(rule, after, before) ? BETTER : UNSURE;
    return SAME;
}

/* Compares one pair of runs, and adds that to what the other old runs have given. */
static void add_baseline(struct comparison *comparison, const struct rule *rule, struct run *before,
                         struct run *after)
{
    const enum verdict verdict = verdict_of(rule, before, after);
    const struct fraction change = fraction_subtract(after->figure, before->figure);
    const struct fraction distance = {wide_size(change.over), change.under};
    const bool is_first = comparison->verdict == APPEARED;
    if (is_first || fraction_compare(distance, comparison->distance) < 0) {
        comparison->before = (struct outcome){before->count, before->figure};
        comparison->after = (struct outcome){after->count, after->figure};
        comparison->distance = distance;
    }
    comparison->verdict = is_first || verdict == comparison->verdict       ? verdict
                          : verdict == SAME || comparison->verdict == SAME ? SAME
                                                                           : UNSURE;
    comparison->has_risen |= rule_is_past(rule, after->figure, before->figure);
    comparison->can_judge |= can_judge(rule, before, after);
}

static void add_sampled(struct comparison *comparison, const struct rule *rule,
                        struct distribution *old, struct distribution *new)
{
    struct distribution samples[] = {distribution_sample(old, distribution_count(new)),
                                     distribution_sample(new, distribution_count(old))};
    struct run before = run_of(&samples[0], rule), after = run_of(&samples[1], rule);
    add_baseline(comparison, rule, &before, &after);
    distribution_free(&samples[0]);
    distribution_free(&samples[1]);
}

struct outcome rule_measure(const struct rule *rule, struct distribution *values)
{
    const struct run run = run_of(values, rule);
    return (struct outcome){run.count, run.figure};
}

struct comparison rule_compare(const struct rule *rule, struct distribution *runs, size_t baselines)
{
    struct run after = run_of(&runs[baselines], rule);
    if (after.count == 0)
        return (struct comparison){GONE, .before = rule_measure(rule, runs)};
    struct comparison comparison = {APPEARED, .after = {after.count, after.figure}};
    for (struct distribution *old = runs; old < runs + baselines; old++) {
        if (distribution_count(old) > 0 && rule->samples) {
            add_sampled(&comparison, rule, old, &runs[baselines]);
        } else if (distribution_count(old) > 0) {
            struct run before = run_of(old, rule);
            add_baseline(&comparison, rule, &before, &after);
        }
    }
    return comparison;
}
