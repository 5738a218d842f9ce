/* Reading a column of wall-clock times, whose upper digits seldom change from row to row. */
#ifndef SERIES_CLOCK_H
#define SERIES_CLOCK_H

#include "bin/table/digits.h"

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
