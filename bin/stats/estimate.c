/* Figures in floating point, with a bound on their error. */
#include "bin/stats/estimate.h"

#include "bin/table/inexact.h"

#include <math.h>

/* With so few values, a figure errs by far less than this share of the largest, or of the sum. */
enum { FEW = 32 };
#define ERROR 1e-13

static inline double value_at(const struct distribution *values, size_t rank)
{
    int exponent = 0;
    const int64_t digits = ordinal_unpack(values->ordinals.at[rank], values->floating, &exponent);
    return exponent == 0 ? (double)digits : times_power_of_ten((double)digits, exponent);
}

static double sum_of(const struct distribution *values)
{
    double sum = 0;
    for (size_t i = 0; i < values->ordinals.len; i++)
        sum += value_at(values, i);
    return sum;
}

static double deviation(const struct distribution *values)
{
    const double count = (double)values->ordinals.len, mean = sum_of(values) / count;
    double squares = 0;
    for (size_t i = 0; i < values->ordinals.len; i++)
        squares += (value_at(values, i) - mean) * (value_at(values, i) - mean);
    return sqrt(squares / (count - 1));
}

/* It has no jumps, so an error in the position that passes a rank does no harm. */
static double percentile(const struct distribution *values, struct decimal percent)
{
    const size_t last = values->ordinals.len - 1;
    const double position =
        times_power_of_ten((double)percent.digits * (double)last, percent.exponent - 2);
    const size_t rank = (size_t)position < last ? (size_t)position : last;
    const double low = value_at(values, rank);
    return rank == last ? low
                        : low + (value_at(values, rank + 1) - low) * (position - (double)rank);
}

/* To three decimals or six digits, less trailing zeros. */
static char *put_if_sure(char *to, double value, double error)
{
    unsigned decimals = 3;
    if (!(fabs(value) > 1e-12 && fabs(value) < 1e12))
        return NULL;
    while (fabs(value) * (double)power_of_ten[decimals] < 1e5)
        decimals++;
    const double unit = (double)power_of_ten[decimals], shifted = fabs(value) * unit + 0.5;
    uint64_t digits = (uint64_t)(int64_t)shifted;
    const double rest = shifted - (double)(int64_t)digits;
    if (rest <= error * unit || rest >= 1 - error * unit || error * unit > 0.01)
        return NULL;
    for (; decimals > 0 && digits % 10 == 0; decimals--)
        digits /= 10;
    *to = '-';
    to += value < 0;
    return decimals > 0 ? put_fixed(to, digits, decimals) : put_unsigned(to, digits);
}

char *estimate_put(char *to, struct distribution *values, double scale,
                   const struct statistic *statistic)
{
    const size_t count = values->ordinals.len;
    if (values->counted || count > FEW)
        return NULL;
    distribution_sort(values);
    const double least = value_at(values, 0), greatest = value_at(values, count - 1);
    double error = ERROR * (-least > greatest ? -least : greatest), value = 0;
    switch (statistic->kind) {
    case STAT_MIN:
    case STAT_MAX:
        value = statistic->kind == STAT_MIN ? least : greatest;
        break;
    case STAT_SUM:
        value = sum_of(values);
        error *= (double)count;
        break;
    case STAT_MEAN:
        value = sum_of(values) / (double)count;
        break;
    case STAT_STDDEV:
        value = deviation(values);
        break;
    default:
        value = percentile(values, statistic->percent);
    }
    return put_if_sure(to, value * scale, error * scale);
}
