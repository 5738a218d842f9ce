/*
 * Decimal numbers of many digits. A double cannot hold a nanosecond clock, a long double differs
 * from machine to machine, and neither rounds 0.0005 half up.
 */
#ifndef STATS_BIGNUM_H
#define STATS_BIGNUM_H

#include "bin/table/digits.h"

enum {
    BIG_RANGE = 40, /* the numbers that go in lie between 10^-40 and 10^20 */
    BIG_LIMBS = 32, /* which leaves room for the squares of their sums, scaled */
    BIG_ROOM = 9 * BIG_LIMBS,
};

/* The sum of limbs[i] * 10^(9 * (low + i)). Neither end has a zero limb; zero has none at all. */
struct bignum {
    bool negative;
    int low, len;
    uint32_t limbs[BIG_LIMBS];
};

/* value * 10^exponent */
struct bignum big_of(int64_t value, int exponent);
struct bignum big_whole(uint64_t value);
struct bignum big_of_decimal(struct decimal value);
struct bignum big_add(struct bignum a, struct bignum b);
struct bignum big_subtract(struct bignum a, struct bignum b);
struct bignum big_multiply(struct bignum a, struct bignum b);
/* Cut off after at least 46 digits. The divisor is not zero. */
struct bignum big_divide(struct bignum a, struct bignum divisor);
/* The greatest whole number that is no higher. False unless it is below 10^18 in size. */
bool big_floor(struct bignum a, int64_t *floor);
/* Never too small, and right far beyond the digits that big_put shows. */
struct bignum big_root(struct bignum a);
int big_compare(struct bignum a, struct bignum b);
/* The power of ten of the first digit of a number that is not zero. */
int big_decade(struct bignum a);
/* Whole numbers in full; others to three decimals or six digits, less trailing zeros. */
char *big_put(char to[BIG_ROOM], struct bignum a);

static inline struct bignum big_size(struct bignum a)
{
    a.negative = false;
    return a;
}

#endif
