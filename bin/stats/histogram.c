/*
 * Finding a value's bin. Even bins are numbered by their low edge over the width. The others count
 * edges at 1, 2 and 5 from far below any value, with the sign of that edge; bin 0 starts at zero.
 */
#include "bin/stats/histogram.h"

enum { LEAST_DECADE = -3 * BIG_RANGE };

static int64_t edge_of(int decade, uint64_t first_digit)
{
    return 3 * (int64_t)(decade - LEAST_DECADE) + (first_digit >= 2) + (first_digit >= 5);
}

struct bignum histogram_low_edge(const struct binning *binning, int64_t bin)
{
    static const int64_t leads[] = {1, 2, 5};
    const int64_t lead = leads[magnitude(bin) % 3];
    if (binning->width.digits > 0 || bin == 0)
        return big_multiply(big_of(bin, 0), big_of_decimal(binning->width));
    return big_of(bin < 0 ? -lead : lead, (int)(magnitude(bin) / 3) + LEAST_DECADE);
}

int64_t histogram_next(const struct histogram *histogram, const struct binning *binning,
                       int64_t bin)
{
    const int64_t finest = edge_of(histogram->decade, 1);
    if (binning->width.digits > 0 || (bin != 0 && bin != -finest))
        return bin + 1;
    return bin == 0 ? finest : 0;
}

/* The scaled value, if plain integers can hold it. */
static bool scale_quickly(const struct scale *scale, struct decimal *value)
{
    value->exponent += scale->factor.exponent;
    return !__builtin_mul_overflow(value->digits, scale->factor.digits, &value->digits);
}

/* The scaled value's first 17 digits or more, and `rounded` if others follow. */
static struct decimal scale_any(const struct scale *scale, struct decimal value)
{
    const bool negative = value.negative;
    value.negative = false;
    const struct bignum exact = big_multiply(big_of_decimal(value), scale->exact);
    const int exponent = big_decade(exact) - 17;
    int64_t digits = 0;
    big_floor(big_multiply(exact, big_of(1, -exponent)), &digits);
    return (struct decimal){(uint64_t)digits, exponent, negative,
                            big_compare(big_of(digits, exponent), exact) != 0};
}

static int64_t widening_bin(struct histogram *histogram, const struct scale *scale,
                            struct decimal value)
{
    struct decimal scaled = value;
    if (value.digits == 0)
        return 0;
    if (!scale_quickly(scale, &scaled))
        scaled = scale_any(scale, value);
    const int zeros = count_digits(scaled.digits) - 1, decade = zeros + scaled.exponent;
    const uint64_t first = scaled.digits / power_of_ten[zeros];
    const bool is_edge = !scaled.rounded && first * power_of_ten[zeros] == scaled.digits &&
                         (first <= 2 || first == 5);
    if (!histogram->has_decade || decade < histogram->decade)
        histogram->decade = decade;
    histogram->has_decade = true;
    return scaled.negative ? -edge_of(decade, first) - !is_edge : edge_of(decade, first);
}

static bool even_bin(const struct binning *binning, struct decimal value, int64_t *bin)
{
    struct decimal scaled = value;
    uint64_t over = 0, under = 0;
    const bool fits = scale_quickly(binning->scale, &scaled) && !value.negative;
    const int shift =
        -(scaled.exponent < binning->width.exponent ? scaled.exponent : binning->width.exponent);
    if (fits && decimal_to_whole(scaled, shift, &over) &&
        decimal_to_whole(binning->width, shift, &under) && over / under < power_of_ten[18]) {
        *bin = (int64_t)(over / under);
        return true;
    }
    const struct bignum exact = big_multiply(big_of_decimal(value), binning->scale->exact);
    if (!big_floor(big_divide(exact, big_of_decimal(binning->width)), bin))
        return false;
    /* The quotient was cut off towards zero. */
    *bin -= big_compare(histogram_low_edge(binning, *bin), exact) > 0;
    return true;
}

bool histogram_add(struct histogram *histogram, struct binning *binning, struct decimal value,
                   uint64_t weight)
{
    int64_t bin = 0;
    if (binning->width.digits == 0)
        bin = widening_bin(histogram, binning->scale, value);
    else if (!even_bin(binning, value, &bin))
        return false;
    const int64_t first = histogram->total == 0 || bin < histogram->first ? bin : histogram->first;
    const int64_t last = histogram->total == 0 || bin > histogram->last ? bin : histogram->last;
    const int64_t more =
        last - first + 1 - (histogram->total > 0 ? histogram->last - histogram->first + 1 : 0);
    if (binning->width.digits > 0 && more > MOST_BINS - binning->bins)
        return false;
    binning->bins += more;
    histogram->first = first;
    histogram->last = last;
    histogram->total += weight;
    counts_add(&histogram->counts, bin, weight);
    return true;
}
