/* Writing a column of time stamps, whose upper digits seldom change from row to row. */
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
    if (value < column->base || value - column->base >= EIGHT_DIGITS || column->len == 0)
        return put_clock_anew(to, column, value);
    memcpy(to, column->upper, 16);
    store64(to + column->len, eight_digits((uint32_t)(value - column->base)), LITTLE);
    return to + column->len + 8;
}

#endif
