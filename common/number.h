/* Exact numbers: reading, writing and scaling them without floating point. */
#ifndef COMMON_NUMBER_H
#define COMMON_NUMBER_H

#include "common/slice.h"

/* The most that any put_ function here writes; it may write past the end that it returns. */
enum { NUMBER_ROOM = 32, EIGHT_DIGITS = 100000000 };

/* digits * 10^exponent. A fraction has no trailing zero. */
struct decimal {
    uint64_t digits;
    int exponent;
    bool negative;
    bool rounded; /* the fraction had more digits than fit */
};

extern const uint64_t power_of_ten[20];

/* Reads all of `text` as [sign] digits [. digits] [e [sign] digits]. */
bool parse_decimal(struct slice text, struct decimal *value);

/*
 * Reads the digits at *at and moves past them. False if there is none, or they pass 64 bits.
 * The processor guesses where this loop ends and runs ahead, as it could not with words.
 */
static inline bool take_number(const char **at, uint64_t *value)
{
    const char *first = *at, *next = first;
    uint64_t sum = 0;
    struct decimal longest;
    for (uint64_t digit; (digit = (uint64_t)(uint8_t)*next - '0') <= 9; next++)
        sum = sum * 10 + digit;
    *at = next;
    *value = sum;
    return (size_t)(next - first) - 1 < 19 || parse_decimal(slice_between(first, next), &longest);
}

/* The same for up to `most` hex digits, at most 16. Returns how many there were. */
size_t take_hex(const char **at, size_t most, uint64_t *value);

/* The put_ functions return the end of what they wrote. */
char *put_unsigned(char *to, uint64_t value);
/* Exactly `count` digits, with leading zeros. */
char *put_padded(char *to, uint64_t value, unsigned count);
/* value / 10^decimals, with every decimal shown. */
char *put_fixed(char *to, uint64_t value, unsigned decimals);

/* The eight digits of the value, the first in the lowest byte. */
static inline uint64_t eight_digits(uint32_t value)
{
    const uint64_t halves = ((uint64_t)value << 32) - value / 10000 * ((UINT64_C(10000) << 32) - 1);
    const uint64_t hundreds = (halves * 10486 >> 20) & 0x0000007f0000007f;
    const uint64_t pairs = (halves << 16) - hundreds * ((100 << 16) - 1);
    const uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000f;
    return ((pairs << 8) - tens * ((10 << 8) - 1)) | EVERY_BYTE('0');
}

/* Of a value above 0. */
static inline int count_digits(uint64_t value)
{
    const int guess = (64 - __builtin_clzll(value)) * 1233 >> 12;
    return guess + (value >= power_of_ten[guess]);
}

/* put_unsigned, without the call if the value has at most eight digits. */
ALWAYS_INLINE char *put_short(char *to, uint64_t value)
{
    if (value < 10) {
        *to = (char)('0' + value);
        return to + 1;
    }
    if (value >= EIGHT_DIGITS)
        return put_unsigned(to, value);
    /* Counted from the value, not the digits, so that the next cell need not wait for them. */
    store64(to, eight_digits((uint32_t)value) >> (64 - 8 * count_digits(value)), LITTLE);
    return to + count_digits(value);
}

/* The number's magnitude times 10^shift, if that is whole and fits. */
bool decimal_to_whole(struct decimal value, int shift, uint64_t *whole);
/* value * factor / divisor, rounded half up. False if the result passes 64 bits. */
bool scale_rounded(uint64_t value, uint64_t factor, uint64_t divisor, uint64_t *result);

static inline uint64_t divide_rounded(uint64_t value, uint64_t divisor)
{
    return value / divisor + (value % divisor >= divisor - value % divisor);
}

#endif
