/*
 * Packing, rounding and ordering ordinals. A floating ordinal is (decade + ORDINAL_RANGE) * 10^17 +
 * 17 digits, with the value's sign.
 */
#include "bin/stats/ordinals.h"

#include "common/memory.h"

bool ordinal_admits(struct decimal value)
{
    const int decade = count_digits(value.digits | 1) - 1 + value.exponent;
    return (value.digits == 0 && !value.rounded) ||
           (value.digits > 0 && decade >= -ORDINAL_RANGE && decade < 20);
}

int64_t ordinal_pack(struct decimal value, bool *exact)
{
    if (value.digits == 0)
        return 0;
    const int count = count_digits(value.digits);
    int decade = count - 1 + value.exponent;
    uint64_t digits = value.digits;
    if (count > ORDINAL_DIGITS) {
        /* Digits lost from a fraction matter only if they are among the three that are shown. */
        *exact &= digits % power_of_ten[count - ORDINAL_DIGITS] == 0 || decade < ORDINAL_DIGITS - 4;
        digits = divide_rounded(digits, power_of_ten[count - ORDINAL_DIGITS]);
    } else {
        digits *= power_of_ten[ORDINAL_DIGITS - count];
    }
    if (digits == power_of_ten[ORDINAL_DIGITS]) {
        digits /= 10;
        decade++;
    }
    const int64_t ordinal =
        (int64_t)((uint64_t)(decade + ORDINAL_RANGE) * power_of_ten[ORDINAL_DIGITS] + digits);
    return value.negative ? -ordinal : ordinal;
}

struct wide ordinal_unpack(int64_t ordinal)
{
    const uint64_t unit = 100000000000000000;
    uint64_t digits = magnitude(ordinal) % unit;
    int exponent = (int)(magnitude(ordinal) / unit) - ORDINAL_RANGE - (ORDINAL_DIGITS - 1);
    if (digits == 0)
        return wide_whole(0);
    /* Without its trailing zeros, most of what is made of it fits one word. */
    for (; digits % 10000 == 0; digits /= 10000)
        exponent += 4;
    return wide_word(digits, exponent, ordinal < 0);
}

int64_t ordinal_round_up(int64_t ordinal, bool floating, int digits)
{
    const int dropped = (floating ? ORDINAL_DIGITS : count_digits(magnitude(ordinal) | 1)) - digits;
    if (dropped <= 0)
        return ordinal;
    const int64_t unit = (int64_t)power_of_ten[dropped], rest = ordinal % unit;
    if (rest <= 0)
        return ordinal - rest;
    if (__builtin_add_overflow(ordinal, unit - rest, &ordinal))
        return INT64_MAX;
    /* A carry into the decade leaves no first digit. */
    const int64_t first = (int64_t)power_of_ten[ORDINAL_DIGITS - 1];
    return floating && ordinal % (10 * first) == 0 ? ordinal + first : ordinal;
}

/* Moves the ordinals up to `most` to the front, with no branch to mispredict. Returns their end. */
static int64_t *partition(int64_t *low, const int64_t *high, int64_t most)
{
    for (int64_t *at = low; at < high; at++) {
        const int64_t ordinal = *at;
        *at = *low;
        *low = ordinal;
        low += ordinal <= most;
    }
    return low;
}

static void sort_few(int64_t *low, const int64_t *high)
{
    for (int64_t *at = low + 1; at < high; at++) {
        const int64_t ordinal = *at;
        int64_t *to = at;
        for (; to > low && to[-1] > ordinal; to--)
            *to = to[-1];
        *to = ordinal;
    }
}

/* Quicksort, of only the parts that reach into [from, to). Random pivots suit any input. */
static void order(int64_t *low, int64_t *high, const int64_t *from, const int64_t *to,
                  uint64_t random)
{
    while (low < to && high > from && high - low > 12) {
        random = random * GOLDEN_RATIO + 1;
        const int64_t pivot = low[(random >> 24) % (uint64_t)(high - low)];
        int64_t *lower_end = partition(low, high, pivot), *upper = lower_end;
        /* The pivot was the highest, so set all that equal it aside. */
        if (upper == high)
            lower_end = partition(low, high, pivot - 1);
        /* Recursing into the smaller part keeps the stack shallow. */
        if (lower_end - low < high - upper) {
            order(low, lower_end, from, to, random);
            low = upper;
        } else {
            order(upper, high, from, to, random);
            high = lower_end;
        }
    }
    if (low < to && high > from)
        sort_few(low, high);
}

void ordinals_order(int64_t *ordinals, size_t count, size_t from, size_t to)
{
    order(ordinals, ordinals + count, ordinals + from, ordinals + to, (uintptr_t)ordinals);
}

void counts_sort(struct map *counts)
{
    int64_t *numbers = allocate(counts->count, sizeof *numbers);
    struct map_slot *list = allocate(counts->count + 1, sizeof *list);
    for (size_t i = 0, len = 0; i < counts->capacity; i++)
        if (counts->slots[i].count > 0)
            numbers[len++] = (int64_t)counts->slots[i].key;
    ordinals_order(numbers, counts->count, 0, counts->count);
    for (size_t i = 0; i < counts->count; i++)
        list[i] = *map_slot(counts, (uint64_t)numbers[i]);
    free(numbers);
    free(counts->slots);
    counts->slots = list;
}
