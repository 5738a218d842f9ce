/*
 * An ordinal is a value in eight bytes that sort as an integer. The ordinals of one group are the
 * values themselves until one is no 64-bit integer; from then on they are floating decimals of 17
 * digits.
 */
#ifndef STATS_ORDINALS_H
#define STATS_ORDINALS_H

#include "bin/stats/bignum.h"

enum { ORDINAL_DIGITS = 17 };

/* Whether the value is 0, or lies within the range that an ordinal can hold. */
bool ordinal_admits(struct decimal value);
/* Clears *exact if digits that would be shown are lost. */
int64_t ordinal_pack(struct decimal value, bool *exact);
/* The ordinal of the least value with that many significant digits that is no lower. */
int64_t ordinal_round_up(int64_t ordinal, bool floating, int digits);
/* Sorts the ordinals of ranks `from` to `to` - 1, with the lower before and the higher after. */
void ordinals_order(int64_t *ordinals, size_t count, size_t from, size_t to);

/* The value is the result times 10^*exponent. */
static inline int64_t ordinal_unpack(int64_t ordinal, bool floating, int *exponent)
{
    const int64_t unit = 100000000000000000;
    *exponent = floating ? (int)magnitude(ordinal / unit) - BIG_RANGE - (ORDINAL_DIGITS - 1) : 0;
    return floating ? ordinal % unit : ordinal;
}

static inline struct bignum ordinal_value(int64_t ordinal, bool floating)
{
    int exponent = 0;
    const int64_t digits = ordinal_unpack(ordinal, floating, &exponent);
    return big_of(digits, exponent);
}

#endif
