/* The limit that a tolerance sets, and the three ways in which passing it can be clear. */
#include "bin/stats/verdict.h"

#include "bin/stats/chance.h"

void run_measure(struct run *run, struct distribution *values, const struct scale *scale,
                 const struct rule *rule)
{
    run->figures = (struct figures){values, scale, &run->moments, false};
    run->count = distribution_count(values);
    if (run->count > 0)
        run->figure = figure_exact(&run->figures, &rule->statistic);
}

bool rule_is_past(const struct rule *rule, struct fraction figure, struct fraction limit)
{
    const int order = fraction_compare(figure, limit);
    return rule->lower_is_worse ? order < 0 : order > 0;
}

bool rule_can_judge(const struct rule *rule, const struct run *before, const struct run *after)
{
    return !statistic_varies_by_chance(&rule->statistic) ||
           (before->count >= ENOUGH_VALUES && after->count >= ENOUGH_VALUES);
}

static struct fraction limit_of(const struct rule *rule, struct fraction figure)
{
    const struct bignum share = big_multiply(big_size(figure.over), rule->share);
    const struct bignum amount = big_multiply(figure.under, rule->amount);
    const struct bignum tolerance = big_compare(share, amount) > 0 ? share : amount;
    figure.over = rule->lower_is_worse ? big_subtract(figure.over, tolerance)
                                       : big_add(figure.over, tolerance);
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

static struct fraction figure_of(struct run *run, enum stat_kind kind)
{
    return figure_exact(&run->figures, &(struct statistic){.kind = kind});
}

/* By each run's own variance, and by the pooled one, which a small and quiet run cannot shrink. */
static bool are_three_errors_apart(struct run *from, struct run *to)
{
    const struct bignum n = big_whole(from->count), m = big_whole(to->count);
    const struct bignum first = fraction_value(figure_of(from, STAT_STDDEV));
    const struct bignum second = fraction_value(figure_of(to, STAT_STDDEV));
    const struct bignum pooled = big_divide(big_add(big_multiply(first, big_whole(from->count - 1)),
                                                    big_multiply(second, big_whole(to->count - 1))),
                                            big_whole(from->count + to->count - 2));
    /* The squares of the two errors, times n m. */
    const struct bignum apart = big_add(big_multiply(first, m), big_multiply(second, n));
    const struct bignum together = big_multiply(pooled, big_add(n, m));
    const struct bignum error = big_compare(apart, together) > 0 ? apart : together;
    const struct bignum change = fraction_value(fraction_subtract(to->figure, from->figure));
    return big_compare(big_multiply(big_multiply(change, change), big_multiply(n, m)),
                       big_multiply(error, big_whole(9))) >= 0;
}

/* Whether all the values lie within a factor of two. */
static bool is_steady(struct run *run)
{
    const struct bignum least = figure_of(run, STAT_MIN).over;
    return big_compare(figure_of(run, STAT_MAX).over, big_add(least, least)) <= 0;
}

/*
 * Delays have a long tail, which either run may miss, so one high value shows nothing. So many must
 * pass the old worst that chance would seldom put them all in the new run. Fewer will do after a
 * steady run that is no shorter than the new one, since few of those hide a tail.
 */
static bool is_tenfold(const struct rule *rule, struct run *from, struct run *to)
{
    const struct bignum worst = figure_of(from, rule->lower_is_worse ? STAT_MIN : STAT_MAX).over;
    const struct bignum bound = big_multiply(worst, big_of(1, rule->lower_is_worse ? -1 : 1));
    return big_compare(worst, big_whole(0)) > 0 && 2 * from->count >= to->count &&
           rule_is_past(rule, to->figure, fraction_of(bound)) &&
           rose_beyond_chance((struct proportion){0, from->count},
                              proportion_past(rule, to, fraction_of(worst)),
                              from->count >= to->count && is_steady(from) ? ONE_IN_8 : ONE_IN_50);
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

enum verdict rule_verdict(const struct rule *rule, struct run *before, struct run *after)
{
    if (before->count == 0 || after->count == 0)
        return before->count == 0 ? APPEARED : GONE;
    const bool can_judge = rule_can_judge(rule, before, after);
    if (rule_is_past(rule, after->figure, limit_of(rule, before->figure)))
        return can_judge && is_clear(rule, before, after) ? WORSE : UNSURE;
    if (rule_is_past(rule, before->figure, limit_of(rule, after->figure)))
        return can_judge && is_clear(rule, after, before) ? BETTER : UNSURE;
    return SAME;
}
