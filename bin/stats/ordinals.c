/* Packing, rounding and ordering keys. A floating key is (decade + BIG_RANGE) * 10^17 + 17 digits,
 * with the value's sign. */
#include "bin/stats/ordinals.h"

#include "common/map.h"

bool key_admits(struct decimal value)
{
    const int decade = count_digits(value.digits | 1) - 1 + value.exponent;
    return (value.digits == 0 && !value.rounded) ||
           (value.digits > 0 && decade >= -BIG_RANGE && decade < 20);
}

int64_t key_pack(struct decimal value, bool *exact)
{
    if (value.digits == 0)
        return 0;
    const int count = count_digits(value.digits);
    int decade = count - 1 + value.exponent;
    uint64_t digits = value.digits;
    if (count > KEY_DIGITS) {
        /* Digits lost from a fraction matter only if they are among the three that are shown. */
        *exact &= digits % power_of_ten[count - KEY_DIGITS] == 0 || decade < KEY_DIGITS - 4;
        digits = divide_rounded(digits, power_of_ten[count - KEY_DIGITS]);
    } else {
        digits *= power_of_ten[KEY_DIGITS - count];
    }
    if (digits == power_of_ten[KEY_DIGITS]) {
        digits /= 10;
        decade++;
    }
    const int64_t key =
        (int64_t)((uint64_t)(decade + BIG_RANGE) * power_of_ten[KEY_DIGITS] + digits);
    return value.negative ? -key : key;
}

int64_t key_round_up(int64_t key, bool floating, int digits)
{
    const int dropped = (floating ? KEY_DIGITS : count_digits(magnitude(key) | 1)) - digits;
    if (dropped <= 0)
        return key;
    const int64_t unit = (int64_t)power_of_ten[dropped], rest = key % unit;
    if (rest <= 0)
        return key - rest;
    if (__builtin_add_overflow(key, unit - rest, &key))
        return INT64_MAX;
    /* A carry into the decade leaves no first digit. */
    const int64_t first = (int64_t)power_of_ten[KEY_DIGITS - 1];
    return floating && key % (10 * first) == 0 ? key + first : key;
}

/* Moves the keys up to `most` to the front, with no branch to mispredict. Returns their end. */
static int64_t *partition(int64_t *low, const int64_t *high, int64_t most)
{
    for (int64_t *at = low; at < high; at++) {
        const int64_t key = *at;
        *at = *low;
        *low = key;
        low += key <= most;
    }
    return low;
}

static void sort_few(int64_t *low, const int64_t *high)
{
    for (int64_t *at = low + 1; at < high; at++) {
        const int64_t key = *at;
        int64_t *place = at;
        for (; place > low && place[-1] > key; place--)
            *place = place[-1];
        *place = key;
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

void keys_order(int64_t *keys, size_t count, size_t from, size_t to)
{
    order(keys, keys + count, keys + from, keys + to, (uintptr_t)keys);
}
