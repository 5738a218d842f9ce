/*
 * Decimal numbers of many digits. A double cannot hold a nanosecond clock, a long double differs
 * from machine to machine, and neither rounds 0.0005 half up.
 */
#ifndef STATS_WIDE_H
#define STATS_WIDE_H

#include "common/number.h"

enum {
    WIDE_RANGE = 40, /* the numbers that go in lie between 10^-40 and 10^20 */
    WIDE_LIMBS = 32, /* which leaves room for the squares of their sums, scaled */
    WIDE_ROOM = 9 * WIDE_LIMBS,
};

/* The sum of limbs[i] * 10^(9 * (low + i)). Neither end has a zero limb; zero has none at all. */
struct wide {
    bool negative;
    int low, len;
    uint32_t limbs[WIDE_LIMBS];
};

/* value * 10^exponent */
struct wide wide_of(int64_t value, int exponent);
struct wide wide_of_decimal(struct decimal value);
struct wide wide_add(struct wide a, struct wide b);
struct wide wide_subtract(struct wide a, struct wide b);
struct wide wide_multiply(struct wide a, struct wide b);
/* Cut off after at least 46 digits. The divisor is at most 10^10. */
struct wide wide_divide(struct wide a, uint64_t divisor);
/* Never too small, and right far beyond the digits that wide_put shows. */
struct wide wide_root(struct wide a);
int wide_compare(struct wide a, struct wide b);
/* The power of ten of the first digit of a number that is not zero. */
int wide_decade(struct wide a);
/* Whole numbers in full; others to three decimals or six digits, less trailing zeros. */
char *wide_put(char to[WIDE_ROOM], struct wide a);

#endif
