/* The columns of ft2csv that take some work to write. */
#ifndef FT_COLUMNS_H
#define FT_COLUMNS_H

#include "common/table-writer.h"

/* Writing time stamps, whose upper digits seldom change from row to row, and their differences. */

enum { FOUR_DIGITS = 10000 };

/* All zeros is a new one. */
struct clock_column {
    uint64_t base; /* the last time, less its lower eight digits */
    size_t len;    /* of its upper digits, or 0 if the next time must be written anew */
    char upper[NUMBER_ROOM];
    uint64_t written_anew;
    char *digits; /* 0000, 0001 and so on; NULL until enough times were written */
};

static inline char *make_digits(void)
{
    /* With room to read past the last. */
    char *digits = allocate(FOUR_DIGITS + 1, 4);
    for (size_t i = 0; i < FOUR_DIGITS; i++)
        store64(digits + 4 * i, eight_digits((uint32_t)i) >> 32, LITTLE);
    return digits;
}

static inline COLD char *put_clock_anew(char *to, struct clock_column *column, uint64_t value)
{
    enum { WORTH_A_TABLE = 2000 }; /* which would add a fifth to the time of a small file */
    char *end = put_unsigned(to, value);
    if (++column->written_anew == WORTH_A_TABLE)
        column->digits = make_digits();
    column->base = value - value % EIGHT_DIGITS;
    column->len = column->base > 0 && column->digits ? (size_t)(end - to) - 8 : 0;
    memcpy(column->upper, to, 16);
    return end;
}

/* The same as put_unsigned. */
ALWAYS_INLINE char *put_clock(char *to, struct clock_column *column, uint64_t value)
{
    const uint64_t lower = value - column->base;
    const size_t len = column->len;
    const char *digits = column->digits;
    if (value < column->base || lower >= EIGHT_DIGITS || len == 0)
        return put_clock_anew(to, column, value);
    const size_t high = (uint32_t)lower / FOUR_DIGITS, low = (size_t)lower - high * FOUR_DIGITS;
    memcpy(to, column->upper, 16);
    memcpy(to + len, digits + 4 * high, 4);
    memcpy(to + len + 4, digits + 4 * low, 4);
    return to + len + 8;
}

/* The same as put_short. Most overheads have up to four digits. */
ALWAYS_INLINE char *put_duration(char *to, const struct clock_column *column, uint64_t value)
{
    if (value >= FOUR_DIGITS || !column->digits)
        return put_short(to, value);
    const size_t len = 1U + (value >= 10) + (value >= 100) + (value >= 1000);
    memcpy(to, column->digits + 4 * value + 4 - len, 4);
    return to + len;
}

/* The parameters that people keep in a trace's name, as in scheduler=GSN-EDF_n=40.bin. */

typedef ARRAY(const char *) ft_parameters;

/* Reads optarg. `columns` are those that the table has already, with commas between. */
void ft_parameters_read(ft_parameters *parameters, const char *columns);
/* Adds a cell for each parameter's value in the path, and warns of those that the path lacks. */
void ft_parameters_encode(const ft_parameters *parameters, const struct table_writer *table,
                          const char *path, struct buffer *cells);

#endif
