/* The numbers of a text trace, most of which are short. */
#ifndef TEXT_NUMBER_H
#define TEXT_NUMBER_H

#include "common/number.h"

/* take_number for up to 19 digits. Those that end within the unrolled loop need no test of their
 * length. */
ALWAYS_INLINE bool take_short_number(const char **at, uint64_t *value)
{
    enum { UNROLLED = 4, LONGEST = 19 };
    const char *first = *at;
    uint64_t sum = 0, digit;
    size_t count = 0;
#pragma GCC unroll 4
    for (; count < UNROLLED; count++) {
        if ((digit = (uint64_t)(uint8_t)first[count] - '0') > 9) {
            *at = first + count;
            *value = sum;
            return count > 0;
        }
        sum = sum * 10 + digit;
    }
    for (; (digit = (uint64_t)(uint8_t)first[count] - '0') <= 9; count++)
        sum = sum * 10 + digit;
    *at = first + count;
    *value = sum;
    return count <= LONGEST;
}

/* The six digits before `end`, all at once. Above 999,999 if any is no digit. */
static inline uint64_t six_digits(const char *end)
{
    uint64_t word = (load64(end - 6, LITTLE) ^ EVERY_BYTE('0')) << 16;
    if (((word + EVERY_BYTE(0x76)) | word) & EVERY_BYTE(0x80))
        return UINT32_MAX;
    word = (word * 2561 >> 8) & 0x00ff00ff00ff00ff;
    return ((word * 6553601 >> 16) & 0x0000ffff0000ffff) * 42949672960001 >> 32;
}

/* Eight of 0 to 9 and a to f, all at once. Above UINT32_MAX if any is something else. */
static inline uint64_t eight_hex_digits(const char *at)
{
    const uint64_t word = load64(at, BIG), top = EVERY_BYTE(0x80);
    const uint64_t digits = (word + EVERY_BYTE(0x80 - '0')) & ~(word + EVERY_BYTE(0x7f - '9'));
    const uint64_t letters = (word + EVERY_BYTE(0x80 - 'a')) & ~(word + EVERY_BYTE(0x7f - 'f'));
    if (((digits | letters) & ~word & top) != top)
        return UINT64_MAX;
    uint64_t value = (word & EVERY_BYTE(0x0f)) + 9 * ((letters & top) >> 7);
    value = (value | value >> 4) & 0x00ff00ff00ff00ff;
    value = (value | value >> 8) & 0x0000ffff0000ffff;
    return (uint32_t)(value | value >> 16);
}

/* Up to 16 hex digits. As a rule there are that many. */
static inline bool take_pointer(const char **at, uint64_t *value)
{
    const uint64_t upper = eight_hex_digits(*at), lower = eight_hex_digits(*at + 8);
    if ((upper | lower) > UINT32_MAX)
        return take_hex(at, 16, value) > 0;
    *at += 16;
    *value = upper << 32 | lower;
    return true;
}

#endif
