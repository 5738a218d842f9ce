/* Exact numbers: reading, writing and scaling them without floating point. */
#ifndef COMMON_NUMBER_H
#define COMMON_NUMBER_H

#include "common/slice.h"

/* The most that any put_ function here writes; it may write past the end that it returns. */
enum { NUMBER_ROOM = 32 };

/* digits * 10^exponent. A fraction has no trailing zero; only an "e" makes the exponent positive.
 */
struct decimal {
    uint64_t digits;
    int exponent;
    bool negative;
    bool rounded; /* the fraction had more digits than fit */
};

extern const uint64_t power_of_ten[20];

/*
 * Reads the digits at *at and moves past them. False if there is none, or they pass 64 bits.
 * Takes eight at a time, so the text needs the slack that scan.h asks for.
 */
INLINE bool take_number(const char **at, uint64_t *value)
{
    const char *next = *at;
    uint64_t sum = 0;
    unsigned count;
    do {
        uint64_t word = load64(next, LITTLE) ^ EVERY_BYTE('0');
        const uint64_t others = ((word + EVERY_BYTE(0x76)) | word) & EVERY_BYTE(0x80);
        count = others != 0 ? (unsigned)__builtin_ctzll(others) / 8 : 8;
        if (count == 0)
            break;
        word <<= 64 - 8 * count;
        word = (word * 2561 >> 8) & 0x00ff00ff00ff00ff;
        word = (word * 6553601 >> 16) & 0x0000ffff0000ffff;
        word = word * 42949672960001 >> 32;
        if (__builtin_mul_overflow(sum, power_of_ten[count], &sum) ||
            __builtin_add_overflow(sum, word, &sum))
            return false;
        next += count;
    } while (count == 8);
    const bool any = next != *at;
    *at = next;
    *value = sum;
    return any;
}

/* Moves past `literal` if it stands at *at. It needs the same slack. */
INLINE bool take_literal(const char **at, const char *literal)
{
    const size_t len = strlen(literal);
    if (!slice_equal((struct slice){*at, len}, (struct slice){literal, len}))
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
