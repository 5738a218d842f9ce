/* Working out the figures of a distribution. */
#include "bin/stats/figures.h"

#include <ctype.h>
#include <math.h>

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
           ordinal_admits(*percent) &&
           wide_compare(wide_of_decimal(*percent), wide_whole(100)) <= 0;
}

static struct wide value_of(const struct figures *figures, int64_t ordinal)
{
    return ordinal_value(ordinal, figures->values->floating);
}

struct wide figure_at(struct figures *figures, uint64_t rank)
{
    return wide_multiply(value_of(figures, distribution_ordinal(figures->values, rank, NULL)),
                         figures->scale);
}

/* Between the two nearest ranks. */
static struct wide percentile(struct figures *figures, struct decimal percent)
{
    percent.exponent -= 2;
    const struct wide position = wide_multiply(wide_whole(distribution_count(figures->values) - 1),
                                               wide_of_decimal(percent));
    int64_t rank = 0, next = 0;
    wide_floor(position, &rank);
    const struct wide part = wide_subtract(position, wide_of(rank, 0));
    const struct wide low =
        value_of(figures, distribution_ordinal(figures->values, (uint64_t)rank,
                                               wide_is_zero(part) ? NULL : &next));
    return wide_add(low, wide_multiply(wide_subtract(value_of(figures, next), low), part));
}

static struct wide unscaled(struct figures *figures, const struct statistic *statistic)
{
    switch (statistic->kind) {
    case STAT_MIN:
    case STAT_MAX:
        return value_of(figures,
                        distribution_extreme(figures->values, statistic->kind == STAT_MAX));
    case STAT_PERCENTILE:
        return percentile(figures, statistic->percent);
    case STAT_STDDEV:
        return wide_of_double(sqrt(figures->moments.squares / (figures->moments.count - 1)));
    default:
        return figures->moments.sum;
    }
}

struct fraction figure_of(struct figures *figures, const struct statistic *statistic)
{
    const struct wide count = wide_whole(distribution_count(figures->values));
    if (statistic->kind == STAT_COUNT)
        return fraction_of(count);
    return (struct fraction){wide_multiply(unscaled(figures, statistic), figures->scale),
                             statistic->kind == STAT_MEAN ? count : wide_whole(1)};
}

char *figure_put(char to[WIDE_ROOM], struct figures *figures, const struct statistic *statistic)
{
    if (statistic->kind == STAT_STDDEV && distribution_count(figures->values) == 1)
        return to;
    return wide_put(to, fraction_value(figure_of(figures, statistic)));
}
