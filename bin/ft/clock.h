/* Writing time stamps, whose upper digits seldom change from row to row, and their differences. */
#ifndef FT_CLOCK_H
#define FT_CLOCK_H

#include "common/number.h"

/* All zeros is a new one. */
struct clock_column {
    uint64_t base; /* the last time, less its lower eight digits */
    size_t len;
    char upper[NUMBER_ROOM];
};

static COLD char *put_clock_anew(char *to, struct clock_column *column, uint64_t value)
{
    char *end = put_unsigned(to, value);
    column->base = value - value % EIGHT_DIGITS;
    column->len = column->base > 0 ? (size_t)(end - to) - 8 : 0;
    memcpy(column->upper, to, 16);
    return end;
}

/* The same as put_unsigned. */
ALWAYS_INLINE char *put_clock(char *to, struct clock_column *column, uint64_t value)
{
    const uint64_t lower = value - column->base;
    const size_t len = column->len;
    if (value < column->base || lower >= EIGHT_DIGITS || len == 0)
        return put_clock_anew(to, column, value);
    memcpy(to, column->upper, 16);
    store64(to + len, eight_digits((uint32_t)lower), LITTLE);
    return to + len + 8;
}

/* The same as put_short. Most overheads have two to four digits, which take half the work. */
ALWAYS_INLINE char *put_duration(char *to, uint64_t value)
{
    if (value < 10 || value >= 10000)
        return put_short(to, value);
    const uint32_t whole = (uint32_t)value, len = 2U + (whole >= 100) + (whole >= 1000);
    const uint32_t pairs = (whole << 16) - whole / 100 * ((100 << 16) - 1);
    const uint32_t tens = (pairs * 103 >> 10) & 0x000f000f;
    const uint32_t digits = ((pairs << 8) - tens * ((10 << 8) - 1)) | (uint32_t)EVERY_BYTE('0');
    store64(to, digits >> (32 - 8 * len), LITTLE);
    return to + len;
}

#endif
