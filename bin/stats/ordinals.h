/*
 * A value in eight bytes that sort as an integer. The keys of one group are the values themselves
 * until one is no 64-bit integer; from then on they are floating decimals of 17 digits.
 */
#ifndef STATS_KEYS_H
#define STATS_KEYS_H

#include "bin/stats/bignum.h"

enum { KEY_DIGITS = 17 };

/* Whether the value is 0, or lies within the range that a key can hold. */
bool key_admits(struct decimal value);
/* Clears *exact if digits that would be shown are lost. */
int64_t key_pack(struct decimal value, bool *exact);
/* The key of the least value with that many significant digits that is no lower. */
int64_t key_round_up(int64_t key, bool floating, int digits);
/* Puts the keys of ranks `from` to `to` - 1 in their places, the lower before and the higher after.
 */
void keys_order(int64_t *keys, size_t count, size_t from, size_t to);

/* The value is the result times 10^*exponent. */
static inline int64_t key_unpack(int64_t key, bool floating, int *exponent)
{
    const int64_t unit = 100000000000000000;
    *exponent = floating ? (int)magnitude(key / unit) - BIG_RANGE - (KEY_DIGITS - 1) : 0;
    return floating ? key % unit : key;
}

static inline struct bignum key_value(int64_t key, bool floating)
{
    int exponent = 0;
    const int64_t digits = key_unpack(key, floating, &exponent);
    return big_of(digits, exponent);
}

#endif
