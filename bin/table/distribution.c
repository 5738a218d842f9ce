/* The values of one group: how they are packed, ordered and summed. */
#include "bin/table/distribution.h"

#include "common/map.h"

/* A floating key is (decade + BIG_RANGE) * 10^17 + 17 digits, with the value's sign. */
enum { DIGITS = 17 };

bool sample_admits(struct decimal value)
{
    const int decade = count_digits(value.digits | 1) - 1 + value.exponent;
    return (value.digits == 0 && !value.rounded) ||
           (value.digits > 0 && decade >= -BIG_RANGE && decade < 20);
}

static int64_t pack(struct decimal value, bool *exact)
{
    if (value.digits == 0)
        return 0;
    const int count = count_digits(value.digits);
    int decade = count - 1 + value.exponent;
    uint64_t digits = value.digits;
    if (count > DIGITS) {
        /* Digits lost from a fraction matter only if they are among the three that are shown. */
        *exact &= digits % power_of_ten[count - DIGITS] == 0 || decade < DIGITS - 4;
        digits = divide_rounded(digits, power_of_ten[count - DIGITS]);
    } else {
        digits *= power_of_ten[DIGITS - count];
    }
    if (digits == power_of_ten[DIGITS]) {
        digits /= 10;
        decade++;
    }
    const int64_t key = (int64_t)((uint64_t)(decade + BIG_RANGE) * power_of_ten[DIGITS] + digits);
    return value.negative ? -key : key;
}

/* The value is the result times 10^*exponent. */
static inline int64_t unpack(const struct sample *sample, int64_t key, int *exponent)
{
    const int64_t unit = 100000000000000000;
    *exponent = sample->floating ? (int)magnitude(key / unit) - BIG_RANGE - (DIGITS - 1) : 0;
    return sample->floating ? key % unit : key;
}

bool sample_add_any(struct sample *sample, struct decimal value)
{
    bool exact = true;
    for (size_t i = 0; !sample->floating && i < sample->keys.len; i++) {
        const int64_t whole = sample->keys.at[i];
        sample->keys.at[i] =
            pack((struct decimal){.digits = magnitude(whole), .negative = whole < 0}, &exact);
    }
    sample->floating = true;
    APPEND(sample->keys) = pack(value, &exact);
    return exact;
}

struct bignum sample_value(const struct sample *sample, size_t rank)
{
    int exponent = 0;
    const int64_t digits = unpack(sample, sample->keys.at[rank], &exponent);
    return big_of(digits, exponent);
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

void sample_order(struct sample *sample, size_t settled, size_t from, size_t to)
{
    int64_t *keys = sample->keys.at;
    order(keys + settled, keys + sample->keys.len, keys + from, keys + to, (uintptr_t)keys);
}

enum { BITS = 21, BASE = 1 << BITS };

/* The number with these digits of base 2^21, the highest first, times 10^exponent. */
static struct bignum from_digits(const int64_t *digits, size_t count, int exponent)
{
    struct bignum sum = big_of(0, 0);
    for (size_t i = 0; i < count; i++)
        sum = big_add(big_multiply(sum, big_of(BASE, 0)), big_of(digits[i], exponent));
    return sum;
}

/*
 * Adds up as many keys from `rank` as have one exponent and cannot overflow, and returns their end.
 * Each is split into three digits of base 2^21, so that even its square fits in plain integers.
 */
static size_t add_run(const struct sample *sample, size_t rank, struct moments *moments)
{
    enum { MOST = 1 << 17 };
    const size_t end = sample->keys.len - rank > MOST ? rank + MOST : sample->keys.len;
    int64_t sums[3] = {0}, squares[5] = {0};
    int exponent = 0, next_exponent = 0;
    unpack(sample, sample->keys.at[rank], &exponent);
    for (; rank < end; rank++) {
        const int64_t value = unpack(sample, sample->keys.at[rank], &next_exponent);
        if (next_exponent != exponent)
            break;
        const int64_t a = value >> 2 * BITS, b = value >> BITS & (BASE - 1), c = value & (BASE - 1);
        sums[0] += a;
        sums[1] += b;
        sums[2] += c;
        squares[0] += a * a;
        squares[1] += 2 * a * b;
        squares[2] += 2 * a * c + b * b;
        squares[3] += 2 * b * c;
        squares[4] += c * c;
    }
    moments->sum = big_add(moments->sum, from_digits(sums, COUNT(sums), exponent));
    moments->squares =
        big_add(moments->squares, from_digits(squares, COUNT(squares), 2 * exponent));
    return rank;
}

struct moments sample_moments(struct sample *sample)
{
    struct moments moments = {big_of(0, 0), big_of(0, 0)};
    /* That brings the keys of each exponent together. */
    if (sample->floating)
        sample_order(sample, 0, 0, sample->keys.len);
    for (size_t rank = 0; rank < sample->keys.len;)
        rank = add_run(sample, rank, &moments);
    return moments;
}
