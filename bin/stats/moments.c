/* Running sums: in plain integers where those will do, and carried into big numbers between. */
#include "bin/stats/moments.h"

static struct bignum from_digits(const int64_t *digits, size_t count, int exponent)
{
    struct bignum sum = big_whole(0);
    for (size_t i = 0; i < count; i++)
        sum = big_add(big_multiply(sum, big_whole(1 << MOMENT_BITS)), big_of(digits[i], exponent));
    return sum;
}

void moments_settle(struct moments *moments)
{
    *moments = (struct moments){
        .sum = big_add(moments->sum,
                       from_digits(moments->run_sum, COUNT(moments->run_sum), moments->exponent)),
        .squares =
            big_add(moments->squares, from_digits(moments->run_squares, COUNT(moments->run_squares),
                                                  2 * moments->exponent)),
        .exponent = moments->exponent,
    };
}

/* The same value with the run's exponent, if it can have that. */
static bool rescale(int64_t *digits, int exponent, int wanted)
{
    int64_t scaled = *digits;
    for (; exponent < wanted && scaled % 10 == 0; exponent++)
        scaled /= 10;
    for (; exponent > wanted; exponent--)
        if (__builtin_mul_overflow(scaled, 10, &scaled))
            return false;
    *digits = exponent == wanted ? scaled : *digits;
    return exponent == wanted;
}

void moments_add_any(struct moments *moments, int64_t digits, int exponent, uint64_t weight)
{
    if (weight > MOMENT_RUN / 4) {
        const struct bignum value = big_of(digits, exponent),
                            weighed = big_multiply(value, big_whole(weight));
        moments->sum = big_add(moments->sum, weighed);
        moments->squares = big_add(moments->squares, big_multiply(weighed, value));
        return;
    }
    if (weight > MOMENT_RUN - moments->run_len || !rescale(&digits, exponent, moments->exponent)) {
        /* The fewer the digits, the more values of other sizes can join the new run. */
        for (; digits != 0 && digits % 10 == 0 && exponent < 0; exponent++)
            digits /= 10;
        moments_settle(moments);
        moments->exponent = exponent;
    }
    moments_add(moments, digits, moments->exponent, weight);
}
