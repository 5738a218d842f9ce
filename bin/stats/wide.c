/* Arithmetic on two words, in steps that a 32-bit machine has too. */
#include "bin/stats/wide.h"

#include <math.h>

enum { WORD_DIGITS = 19 };

/* The upper word of the product. */
static inline uint64_t product_above(uint64_t a, uint64_t b)
{
    const uint64_t a_low = (uint32_t)a, b_low = (uint32_t)b, a_high = a >> 32, b_high = b >> 32;
    const uint64_t middle = a_high * b_low + (a_low * b_low >> 32);
    return a_high * b_high + (middle >> 32) + (((uint32_t)middle + a_low * b_high) >> 32);
}

/* Multiplies the digits. False, and they stay as they were, if the result would not fit. */
static inline bool multiply_digits(struct wide *a, uint64_t factor)
{
    uint64_t high = 0, low = 0;
    const uint64_t carry =
        __builtin_mul_overflow(a->low, factor, &low) ? product_above(a->low, factor) : 0;
    if (__builtin_mul_overflow(a->high, factor, &high) ||
        __builtin_add_overflow(high, carry, &high) || high > WIDE_HIGHEST)
        return false;
    a->high = high & WIDE_HIGHEST;
    a->low = low;
    return true;
}

/* Divides the digits, and returns the remainder. */
static inline uint64_t divide_digits(struct wide *a, uint64_t divisor)
{
    uint64_t rest = 0;
    if (a->high == 0) {
        rest = a->low % divisor;
        a->low /= divisor;
        return rest;
    }
    rest = a->high % divisor;
    a->high = a->high / divisor & WIDE_HIGHEST;
    for (int bit = 0; bit < 64; bit++) {
        const bool carries = rest >> 63;
        rest = rest << 1 | a->low >> 63;
        const bool fits = carries || rest >= divisor;
        rest -= fits ? divisor : 0;
        a->low = a->low << 1 | fits;
    }
    return rest;
}

static inline void shift_point(struct wide *a, int places)
{
    a->exponent = (int16_t)(a->exponent + places);
}

/* Cuts off up to 19 last digits. True unless they were all zeros. */
static inline bool drop_digits(struct wide *a, int count)
{
    count = count < WORD_DIGITS ? count : WORD_DIGITS;
    shift_point(a, count);
    return divide_digits(a, power_of_ten[count]) != 0;
}

/* Gives both one exponent. `coarse` has the higher, and gains digits for as long as they fit. */
static void align(struct wide *coarse, struct wide *fine)
{
    for (int step; (step = coarse->exponent - fine->exponent) > 0;) {
        if (step <= WORD_DIGITS && multiply_digits(coarse, power_of_ten[step]))
            shift_point(coarse, -step);
        else if (multiply_digits(coarse, 10))
            coarse->exponent--;
        else
            drop_digits(fine, 1);
    }
}

static inline struct wide add_digits(struct wide a, struct wide b)
{
    a.low += b.low;
    a.high = ((uint64_t)a.high + b.high + (a.low < b.low)) & WIDE_HIGHEST;
    return a;
}

struct wide wide_add_any(struct wide a, struct wide b)
{
    if (wide_is_zero(a) || wide_is_zero(b))
        return wide_is_zero(a) ? b : a;
    align(&a, &b);
    align(&b, &a);
    if ((uint64_t)a.high + b.high >= WIDE_HIGHEST) {
        drop_digits(&a, 1);
        drop_digits(&b, 1);
    }
    if (a.negative == b.negative)
        return add_digits(a, b);
    const bool is_larger = a.high != b.high ? a.high > b.high : a.low > b.low;
    const struct wide large = is_larger ? a : b, small = is_larger ? b : a;
    const uint64_t high = (uint64_t)large.high - small.high - (large.low < small.low);
    return (struct wide){large.low - small.low, high & WIDE_HIGHEST, large.negative,
                         large.exponent};
}

struct decimal wide_to_decimal(struct wide a)
{
    bool rounded = false;
    while (a.high > 0)
        rounded |= drop_digits(&a, 1);
    return (struct decimal){a.low, a.exponent, a.negative, rounded};
}

struct wide wide_multiply_any(struct wide a, struct wide b)
{
    struct wide product = b.high > 0 ? b : a;
    const struct decimal factor = wide_to_decimal(b.high > 0 ? a : b);
    while (!multiply_digits(&product, factor.digits))
        drop_digits(&product, 1);
    shift_point(&product, factor.exponent);
    product.negative ^= factor.negative;
    return product;
}

struct wide wide_divide(struct wide a, struct wide divisor)
{
    enum { SEVEN_DIGITS = 1000000, DECIMALS = 4 };
    const struct decimal by = wide_to_decimal(divisor);
    /* With its word filled, one division gives enough digits as a rule. */
    if (a.high == 0 && a.low < power_of_ten[WORD_DIGITS - 1]) {
        const int room = WORD_DIGITS - count_digits(a.low | 1);
        a.low *= power_of_ten[room];
        shift_point(&a, -room);
    }
    shift_point(&a, -by.exponent);
    a.negative ^= by.negative;
    uint64_t rest = divide_digits(&a, by.digits);
    while (rest > 0 && (a.exponent > -DECIMALS || (a.high == 0 && a.low < SEVEN_DIGITS)) &&
           a.high < WIDE_HIGHEST / 10) {
        multiply_digits(&a, 10);
        struct wide digit = wide_whole(rest);
        a.exponent--;
        multiply_digits(&digit, 10);
        rest = divide_digits(&digit, by.digits);
        a = add_digits(a, digit);
    }
    return a;
}

int wide_compare(struct wide a, struct wide b)
{
    const struct wide difference = wide_subtract(a, b);
    return wide_is_zero(difference) ? 0 : difference.negative ? -1 : 1;
}

bool wide_floor(struct wide a, int64_t *floor)
{
    bool has_fraction = false;
    while (a.exponent < 0)
        has_fraction |= drop_digits(&a, -a.exponent);
    while (a.exponent > 0 && multiply_digits(&a, 10))
        a.exponent--;
    if (a.high > 0 || a.low >= power_of_ten[18])
        return false;
    *floor = a.negative ? -(int64_t)a.low - has_fraction : (int64_t)a.low;
    return true;
}

double wide_to_double(struct wide a)
{
    const double size = times_power_of_ten((double)a.high * 0x1p64 + (double)a.low, a.exponent);
    return a.negative ? -size : size;
}

struct wide wide_of_double(double value)
{
    enum { LOG_OF_TWO = 1233 }; /* in 4096ths */
    const int exponent = value > 0 ? (ilogb(value) * LOG_OF_TWO >> 12) - 14 : 0;
    return wide_of((int64_t)(times_power_of_ten(value, -exponent) + 0.5), exponent);
}

/* Writes the digits without a point, and returns how many they are. */
static int put_digits(char *to, struct wide a)
{
    if (a.high == 0)
        return (int)(put_unsigned(to, a.low) - to);
    const uint64_t lower = divide_digits(&a, power_of_ten[WORD_DIGITS]);
    return (int)(put_padded(put_unsigned(to, a.low), lower, WORD_DIGITS) - to);
}

char *wide_put(char to[WIDE_ROOM], struct wide a)
{
    *to = '-';
    to += a.negative && !wide_is_zero(a);
    if (a.exponent == 0 || wide_is_zero(a))
        return to + put_digits(to, a);
    char text[1 + 2 * NUMBER_ROOM], *digits = text + 1;
    int len = put_digits(digits, a), whole = len + a.exponent; /* digits before the point */
    const int shown = whole + 3 > 6 ? whole + 3 : 6;
    *text = '0'; /* takes the carry if all are nines */
    if (len > shown && digits[shown] >= '5')
        for (char *digit = &digits[shown - 1]; ++*digit > '9'; digit--)
            *digit = '0';
    len = len < shown ? len : shown;
    if (*text != '0') {
        digits--;
        whole++;
    }
    while (len > whole && digits[len - 1] == '0')
        len--;
    for (int i = whole > 0 ? 0 : whole - 1; i < whole || i < len; i++) {
        if (i == whole)
            *to++ = '.';
        *to++ = (char)(i >= 0 && i < len ? digits[i] : '0');
    }
    return to;
}

struct fraction fraction_subtract(struct fraction a, struct fraction b)
{
    return (struct fraction){
        wide_subtract(wide_multiply(a.over, b.under), wide_multiply(b.over, a.under)),
        wide_multiply(a.under, b.under)};
}

int fraction_compare(struct fraction a, struct fraction b)
{
    return wide_compare(wide_multiply(a.over, b.under), wide_multiply(b.over, a.under));
}
