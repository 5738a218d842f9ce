/* The exact running sums of values and of their squares. */
#ifndef STATS_MOMENTS_H
#define STATS_MOMENTS_H

#include "bin/stats/bignum.h"

/* A run is as many values of one exponent as plain integers can add up. */
enum { MOMENT_BITS = 21, MOMENT_RUN = 1 << 17 };

/* All zeros has had no value. `sum` and `squares` are complete only after moments_settle. */
struct moments {
    struct bignum sum, squares;
    int64_t run_sum[3], run_squares[5]; /* in digits of base 2^21, the highest first */
    int exponent;
    uint32_t run_len;
};

void moments_settle(struct moments *moments);
/* Adds digits * 10^exponent, `weight` times. */
void moments_add_any(struct moments *moments, int64_t digits, int exponent, uint64_t weight);

/* The value is split into three digits, so that even its square fits. */
static inline void moments_add(struct moments *moments, int64_t digits, int exponent,
                               uint64_t weight)
{
    enum { MASK = (1 << MOMENT_BITS) - 1 };
    if (exponent != moments->exponent || weight > MOMENT_RUN - moments->run_len) {
        moments_add_any(moments, digits, exponent, weight);
        return;
    }
    const int64_t a = digits >> 2 * MOMENT_BITS, b = digits >> MOMENT_BITS & MASK,
                  c = digits & MASK;
    const int64_t times = (int64_t)weight, as = a * times, bs = b * times, cs = c * times;
    moments->run_len += (uint32_t)weight;
    moments->run_sum[0] += as;
    moments->run_sum[1] += bs;
    moments->run_sum[2] += cs;
    moments->run_squares[0] += as * a;
    moments->run_squares[1] += 2 * as * b;
    moments->run_squares[2] += 2 * as * c + bs * b;
    moments->run_squares[3] += 2 * bs * c;
    moments->run_squares[4] += cs * c;
}

#endif
