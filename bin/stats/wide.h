/*
 * Decimal numbers of 33 digits, in two words. A double cannot hold a nanosecond clock, a long
 * double differs from machine to machine, and neither rounds 0.0005 half up. Sums and products are
 * exact unless they need more digits, and then the last are cut off.
 */
#ifndef STATS_WIDE_H
#define STATS_WIDE_H

#include "bin/table/digits.h"

/* The most that wide_put writes for any figure of the values that an ordinal admits. */
enum { WIDE_ROOM = 256 };

#define WIDE_HIGHEST ((UINT64_C(1) << 47) - 1)

/* (high * 2^64 + low) * 10^exponent. All zeros is 0. At this size it is passed in registers. */
struct wide {
    uint64_t low;
    uint64_t high : 47;
    bool negative : 1;
    int16_t exponent;
};

/* A mean has no end of decimals, so figures are compared as fractions. */
struct fraction {
    struct wide over, under; /* the second is above 0 */
};

static inline struct wide wide_word(uint64_t digits, int exponent, bool negative)
{
    return (struct wide){digits, 0, negative, (int16_t)exponent};
}

/* value * 10^exponent */
static inline struct wide wide_of(int64_t value, int exponent)
{
    return wide_word(magnitude(value), exponent, value < 0);
}

static inline struct wide wide_whole(uint64_t value)
{
    return (struct wide){.low = value};
}

static inline struct wide wide_of_decimal(struct decimal value)
{
    return wide_word(value.digits, value.exponent, value.negative);
}

static inline bool wide_is_zero(struct wide a)
{
    return (a.high | a.low) == 0;
}

static inline struct wide wide_size(struct wide a)
{
    a.negative = false;
    return a;
}

/* These two serve the functions below for any numbers at all. */
struct wide wide_add_any(struct wide a, struct wide b);
struct wide wide_multiply_any(struct wide a, struct wide b);

/* Most numbers fit one word, and those need no call. */
ALWAYS_INLINE struct wide wide_add(struct wide a, struct wide b)
{
    const int exponent = a.exponent < b.exponent ? a.exponent : b.exponent;
    uint64_t x = 0, y = 0, sum = 0;
    if ((a.high | b.high) > 0 ||
        a.exponent + b.exponent - 2 * exponent >= (int)COUNT(power_of_ten) ||
        __builtin_mul_overflow(a.low, power_of_ten[a.exponent - exponent], &x) ||
        __builtin_mul_overflow(b.low, power_of_ten[b.exponent - exponent], &y) ||
        __builtin_add_overflow(x, y, &sum))
        return wide_add_any(a, b);
    if (a.negative != b.negative)
        sum = x > y ? x - y : y - x;
    return wide_word(sum, exponent, x > y ? a.negative : b.negative);
}

ALWAYS_INLINE struct wide wide_subtract(struct wide a, struct wide b)
{
    b.negative = !b.negative;
    return wide_add(a, b);
}

ALWAYS_INLINE struct wide wide_multiply(struct wide a, struct wide b)
{
    uint64_t product = 0;
    if ((a.high | b.high) > 0 || __builtin_mul_overflow(a.low, b.low, &product))
        return wide_multiply_any(a, b);
    return wide_word(product, a.exponent + b.exponent, a.negative != b.negative);
}

/* It is cut off, but only after the digits that wide_put needs. The divisor is not zero. */
struct wide wide_divide(struct wide a, struct wide divisor);
int wide_compare(struct wide a, struct wide b);
/* The greatest whole number that is no higher. False unless it is below 10^18 in size. */
bool wide_floor(struct wide a, int64_t *floor);
/* Its first 19 digits or more, and `rounded` if others follow. */
struct decimal wide_to_decimal(struct wide a);
double wide_to_double(struct wide a);
/* The first 15 or 16 digits of a value that is not negative. */
struct wide wide_of_double(double value);
/* Whole numbers in full; others to three decimals or six digits, less trailing zeros. */
char *wide_put(char to[WIDE_ROOM], struct wide a);

static inline struct fraction fraction_of(struct wide value)
{
    return (struct fraction){value, wide_whole(1)};
}

static inline struct wide fraction_value(struct fraction a)
{
    const bool is_over_one = a.under.low == 1 && a.under.high == 0 && a.under.exponent == 0;
    return is_over_one ? a.over : wide_divide(a.over, a.under);
}

struct fraction fraction_subtract(struct fraction a, struct fraction b);
int fraction_compare(struct fraction a, struct fraction b);

#endif
