/*
 * Finding a value's bin. Even bins are numbered by their low edge over the width. The others count
 * edges at 1, 2 and 5 from far below any value, with the sign of that edge; bin 0 starts at zero.
 */
#include "bin/stats/histogram.h"

enum { LEAST_DECADE = -3 * ORDINAL_RANGE };

static int64_t edge_of(int decade, uint64_t first_digit)
{
    return 3 * (int64_t)(decade - LEAST_DECADE) + (first_digit >= 2) + (first_digit >= 5);
}

struct wide histogram_low_edge(const struct binning *binning, int64_t bin)
{
    static const int64_t leads[] = {1, 2, 5};
    const int64_t lead = leads[magnitude(bin) % 3];
    if (binning->width.digits > 0 || bin == 0)
        return wide_multiply(wide_of(bin, 0), wide_of_decimal(binning->width));
    return wide_of(bin < 0 ? -lead : lead, (int)(magnitude(bin) / 3) + LEAST_DECADE);
}

int64_t histogram_next(const struct histogram *histogram, const struct binning *binning,
                       int64_t bin)
{
    const int64_t finest = edge_of(histogram->decade, 1);
    if (binning->width.digits > 0 || (bin != 0 && bin != -finest))
        return bin + 1;
    return bin == 0 ? finest : 0;
}

static int64_t widening_bin(struct histogram *histogram, struct decimal scaled)
{
    if (scaled.digits == 0)
        return 0;
    const int zeros = count_digits(scaled.digits) - 1, decade = zeros + scaled.exponent;
    const uint64_t first = scaled.digits / power_of_ten[zeros];
    const bool is_edge = !scaled.rounded && first * power_of_ten[zeros] == scaled.digits &&
                         (first <= 2 || first == 5);
    if (!histogram->has_decade || decade < histogram->decade)
        histogram->decade = decade;
    histogram->has_decade = true;
    return scaled.negative ? -edge_of(decade, first) - !is_edge : edge_of(decade, first);
}

static bool even_bin(const struct binning *binning, struct wide scaled, int64_t *bin)
{
    if (!wide_floor(wide_divide(scaled, wide_of_decimal(binning->width)), bin))
        return false;
    /* The quotient was cut off towards zero. */
    if (scaled.negative)
        *bin -= wide_compare(histogram_low_edge(binning, *bin), scaled) > 0;
    return true;
}

bool histogram_add(struct histogram *histogram, struct binning *binning, struct decimal value,
                   uint64_t weight)
{
    const struct wide scaled = wide_multiply(wide_of_decimal(value), binning->scale);
    int64_t bin = 0;
    if (binning->width.digits == 0)
        bin = widening_bin(histogram, wide_to_decimal(scaled));
    else if (!even_bin(binning, scaled, &bin))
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
