/* The exact figures of a distribution. */
#include "bin/stats/figures.h"

#include "bin/stats/estimate.h"
#include "bin/table/inexact.h"

#include <ctype.h>

bool statistic_parse(const char *name, struct statistic *statistic)
{
    static const char *const names[] = {"count", "min", "max", "sum", "mean", "stddev"};
    for (enum stat_kind kind = 0; kind < COUNT(names); kind++) {
        *statistic = (struct statistic){names[kind], kind, {0}};
        if (slice_equal_any_case(slice_of(name), slice_of(names[kind])))
            return true;
    }
    *statistic = (struct statistic){name, STAT_PERCENTILE, {0}};
    const struct decimal *percent = &statistic->percent;
    return tolower((uint8_t)*name) == 'p' && is_digit(name[1]) &&
           parse_decimal(slice_of(name + 1), &statistic->percent) && !percent->rounded &&
           ordinal_admits(*percent) && big_compare(big_of_decimal(*percent), big_whole(100)) <= 0;
}

struct scale scale_of(struct decimal factor)
{
    return (struct scale){factor, big_of_decimal(factor),
                          times_power_of_ten((double)factor.digits, factor.exponent)};
}

static struct bignum scaled(const struct figures *figures, int64_t ordinal)
{
    return big_multiply(ordinal_value(ordinal, figures->values->floating), figures->scale->exact);
}

struct bignum figure_at(struct figures *figures, uint64_t rank)
{
    return scaled(figures, distribution_ordinal(figures->values, rank, NULL));
}

/* Between the two nearest ranks. */
static struct bignum percentile(struct figures *figures, struct decimal percent)
{
    percent.exponent -= 2;
    const struct bignum position =
        big_multiply(big_whole(distribution_count(figures->values) - 1), big_of_decimal(percent));
    int64_t rank = 0, next = 0;
    big_floor(position, &rank);
    const struct bignum part = big_subtract(position, big_of(rank, 0));
    if (part.len == 0)
        return figure_at(figures, (uint64_t)rank);
    const struct bignum low =
        scaled(figures, distribution_ordinal(figures->values, (uint64_t)rank, &next));
    return big_add(low, big_multiply(big_subtract(scaled(figures, next), low), part));
}

static struct fraction from_moments(struct figures *figures, enum stat_kind kind)
{
    const struct bignum scale = figures->scale->exact, one = big_whole(1);
    const struct bignum count = big_whole(distribution_count(figures->values));
    if (!figures->has_moments)
        *figures->moments = distribution_moments(figures->values);
    figures->has_moments = true;
    const struct bignum sum = big_multiply(figures->moments->sum, scale);
    if (kind != STAT_STDDEV)
        return (struct fraction){sum, kind == STAT_MEAN ? count : one};
    const struct bignum squares =
        big_multiply(figures->moments->squares, big_multiply(scale, scale));
    return (struct fraction){big_subtract(big_multiply(squares, count), big_multiply(sum, sum)),
                             big_multiply(count, big_subtract(count, one))};
}

struct fraction figure_exact(struct figures *figures, const struct statistic *statistic)
{
    const enum stat_kind kind = statistic->kind;
    const struct bignum one = big_whole(1);
    if (kind == STAT_COUNT)
        return (struct fraction){big_whole(distribution_count(figures->values)), one};
    if (kind == STAT_MIN || kind == STAT_MAX)
        return (struct fraction){
            scaled(figures, distribution_extreme(figures->values, kind == STAT_MAX)), one};
    if (kind == STAT_PERCENTILE)
        return (struct fraction){percentile(figures, statistic->percent), one};
    return from_moments(figures, kind);
}

char *figure_put(char to[BIG_ROOM], struct figures *figures, const struct statistic *statistic)
{
    const uint64_t count = distribution_count(figures->values);
    if (statistic->kind == STAT_COUNT)
        return put_unsigned(to, count);
    if (statistic->kind == STAT_STDDEV && count == 1)
        return to;
    char *end = estimate_put(to, figures->values, figures->scale->rough, statistic);
    if (end)
        return end;
    const struct bignum value = fraction_value(figure_exact(figures, statistic));
    return big_put(to, statistic->kind == STAT_STDDEV ? big_root(value) : value);
}
