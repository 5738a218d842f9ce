/* A table's numbers: reading them eight digits at a time, and turning them into floating point. */
#ifndef TABLE_DIGITS_H
#define TABLE_DIGITS_H

#include "common/number.h"

/* The top bit of each byte that was no digit. Those after the first may be wrong. */
static inline uint64_t non_digits(uint64_t word)
{
    return ((word + EVERY_BYTE(0x76)) | word) & EVERY_BYTE(0x80);
}

/* The value of eight digits, the first in the lowest byte. */
static inline uint64_t gather_digits(uint64_t word)
{
    word = (word * 2561 >> 8) & 0x00ff00ff00ff00ff;
    word = (word * 6553601 >> 16) & 0x0000ffff0000ffff;
    return word * 42949672960001 >> 32;
}

/* Reads `text` if it is from 1 to 19 digits. */
static inline bool parse_digits(struct slice text, uint64_t *value)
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

static inline uint64_t magnitude(int64_t value)
{
    return value < 0 ? -(uint64_t)value : (uint64_t)value;
}

/* It scales by powers of ten that are exact in a double, so a usual number is rounded once. */
static inline double times_power_of_ten(double digits, int exponent)
{
    for (; exponent > 19; exponent -= 19)
        digits *= 1e19;
    for (; exponent < -19; exponent += 19)
        digits /= 1e19;
    return exponent < 0 ? digits / (double)power_of_ten[-exponent]
                        : digits * (double)power_of_ten[exponent];
}

static inline double decimal_to_double(struct decimal value)
{
    const double size = times_power_of_ten((double)value.digits, value.exponent);
    return value.negative ? -size : size;
}

/* Reading a column of wall-clock times, whose upper digits seldom change from row to row. */

/* The last time, less its lower eight digits. All zeros is a new one. */
struct clock_reader {
    size_t len;
    uint64_t first_word, middle_word; /* of its text; they may overlap */
    uint64_t base;
};

/* The same as parse_digits. */
static inline bool clock_parse(struct clock_reader *clock, struct slice text, uint64_t *value)
{
    if (text.len < 16)
        return parse_digits(text, value);
    const uint64_t first_word = load64(text.at, NATIVE);
    const uint64_t middle_word = load64(slice_end(text) - 16, NATIVE);
    const uint64_t lower = load64(slice_end(text) - 8, LITTLE) ^ EVERY_BYTE('0');
    if (text.len != clock->len || first_word != clock->first_word ||
        middle_word != clock->middle_word) {
        if (!parse_digits(text, value))
            return false;
        *clock =
            (struct clock_reader){text.len, first_word, middle_word, *value - gather_digits(lower)};
    }
    *value = clock->base + gather_digits(lower);
    return non_digits(lower) == 0;
}

#endif
