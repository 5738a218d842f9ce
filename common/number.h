/* Exact numbers: reading, writing and scaling them without floating point. */
#ifndef COMMON_NUMBER_H
#define COMMON_NUMBER_H

#include "common/slice.h"

/* The most that any put_ function here writes; it may write past the end that it returns. */
enum { NUMBER_ROOM = 32, EIGHT_DIGITS = 100000000 };

/* digits * 10^exponent. A fraction has no trailing zero; only an "e" makes the exponent positive.
 */
struct decimal {
    uint64_t digits;
    int exponent;
    bool negative;
    bool rounded; /* the fraction had more digits than fit */
};

extern const uint64_t power_of_ten[20];

/* The top bit of each byte that was no digit. Those after the first may be wrong. */
INLINE uint64_t non_digits(uint64_t word)
{
    return ((word + EVERY_BYTE(0x76)) | word) & EVERY_BYTE(0x80);
}

/* The value of eight digits, the first in the lowest byte. */
INLINE uint64_t gather_digits(uint64_t word)
{
    word = (word * 2561 >> 8) & 0x00ff00ff00ff00ff;
    word = (word * 6553601 >> 16) & 0x0000ffff0000ffff;
    return word * 42949672960001 >> 32;
}

/* Reads `text` if it is from 1 to 19 digits. It needs the slack that scan.h asks for. */
INLINE bool parse_digits(struct slice text, uint64_t *value)
{
    if (text.len - 1 >= 19)
        return false;
    uint64_t word = (load64(text.at, LITTLE) ^ EVERY_BYTE('0')) << ((0 - text.len) % 8 * 8);
    uint64_t others = non_digits(word);
    *value = gather_digits(word);
#pragma GCC unroll 2
    for (size_t left = 16; left > 0; left -= 8) {
        if (text.len <= left)
            continue;
        word = load64(slice_end(text) - left, LITTLE) ^ EVERY_BYTE('0');
        others |= non_digits(word);
        *value = *value * EIGHT_DIGITS + gather_digits(word);
    }
    return others == 0;
}

bool fits_64_bits(struct slice digits);

/*
 * Reads the digits at *at and moves past them. False if there is none, or they pass 64 bits.
 * The processor guesses where these loops end and runs ahead, as it could not with words.
 * Most numbers end within the first, which needs no test of their length.
 */
INLINE bool take_number(const char **at, uint64_t *value)
{
    const char *first = *at, *next = first;
    uint64_t sum = 0;
#pragma GCC unroll 4
    for (size_t count = 0; count < 4; count++, next++) {
        if (!is_digit(*next)) {
            *at = next;
            *value = sum;
            return count > 0;
        }
        sum = sum * 10 + digit_value(*next);
    }
    for (; is_digit(*next); next++)
        sum = sum * 10 + digit_value(*next);
    *at = next;
    *value = sum;
    return next - first <= 19 || fits_64_bits(slice_between(first, next));
}

/* Moves past `literal` if it stands at *at. It needs the same slack. */
INLINE bool take_literal(const char **at, const char *literal)
{
    const size_t len = strlen(literal);
    if (memcmp(*at, literal, len) != 0)
        return false;
    *at += len;
    return true;
}

/* The put_ functions return the end of what they wrote. */
char *put_unsigned(char *to, uint64_t value);
char *put_signed(char *to, int64_t value);
/* Exactly `count` digits, with leading zeros. */
char *put_padded(char *to, uint64_t value, unsigned count);
/* value / 10^decimals, with every decimal shown. */
char *put_fixed(char *to, uint64_t value, unsigned decimals);

/* The four digits of each half of the word, the first in the lowest byte. */
INLINE uint64_t spread_digits(uint64_t halves)
{
    const uint64_t hundreds = (halves * 10486 >> 20) & 0x0000007f0000007f;
    const uint64_t pairs = (halves << 16) - hundreds * ((100 << 16) - 1);
    const uint64_t tens = (pairs * 103 >> 10) & 0x000f000f000f000f;
    return (pairs << 8) - tens * ((10 << 8) - 1);
}

INLINE uint64_t eight_digits(uint32_t value)
{
    return spread_digits(((uint64_t)value << 32) - value / 10000 * ((UINT64_C(10000) << 32) - 1));
}

INLINE char *put_eight(char *to, uint32_t value)
{
    store64(to, eight_digits(value) | EVERY_BYTE('0'), LITTLE);
    return to + 8;
}

/* put_unsigned, without the call if the value has at most eight digits. */
INLINE char *put_short(char *to, uint64_t value)
{
    if (value < 10) {
        *to = (char)('0' + value);
        return to + 1;
    }
    if (value >= EIGHT_DIGITS)
        return put_unsigned(to, value);
    /* Counted from the value, not the digits, so that the next cell need not wait for them. */
    const unsigned guess = (unsigned)(64 - __builtin_clzll(value)) * 1233 >> 12;
    const unsigned count = guess + (value >= power_of_ten[guess]);
    store64(to, eight_digits((uint32_t)value) >> (64 - 8 * count) | EVERY_BYTE('0'), LITTLE);
    return to + count;
}

/* A column of time stamps, whose upper digits seldom change. All zeros is a new one. */
struct clock_column {
    uint64_t base; /* the last one, less its lower eight digits */
    size_t len;
    char upper[NUMBER_ROOM];
};

char *put_clock_anew(char *to, struct clock_column *column, uint64_t value);

INLINE char *put_clock(char *to, struct clock_column *column, uint64_t value)
{
    if (value < column->base || value - column->base >= EIGHT_DIGITS || column->len == 0)
        return put_clock_anew(to, column, value);
    memcpy(to, column->upper, 16);
    return put_eight(to + column->len, (uint32_t)(value - column->base));
}

/* Reads all of `text` as [sign] digits [. digits] [e [sign] digits]. */
bool parse_decimal(struct slice text, struct decimal *value);
/* The number's magnitude times 10^shift, if that is whole and fits. */
bool decimal_to_whole(struct decimal value, int shift, uint64_t *whole);
/* value * factor / divisor, rounded half up. False if the result passes 64 bits. */
bool scale_rounded(uint64_t value, uint64_t factor, uint64_t divisor, uint64_t *result);

INLINE uint64_t divide_rounded(uint64_t value, uint64_t divisor)
{
    return value / divisor + (value % divisor >= divisor - value % divisor);
}

INLINE uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

#endif
