/* The values of one group, at eight bytes each, and the exact statistics of them. */
#ifndef TABLE_DISTRIBUTION_H
#define TABLE_DISTRIBUTION_H

#include "bin/table/bignum.h"
#include "common/memory.h"

/*
 * Values are kept as 64-bit integers until one is not. From then on they are floating decimals
 * of 17 digits, packed so that they still sort as integers. All zeros is an empty sample.
 */
struct sample {
    ARRAY(int64_t) keys;
    bool floating;
};

struct moments {
    struct bignum sum, squares;
};

/* Whether the value is 0, or lies within the range that a sample can hold. */
bool sample_admits(struct decimal value);
/* False if a whole number had to be rounded, this one or an earlier. */
bool sample_add_any(struct sample *sample, struct decimal value);

static inline bool sample_add(struct sample *sample, struct decimal value)
{
    if (sample->floating || value.exponent != 0 || value.digits > INT64_MAX)
        return sample_add_any(sample, value);
    APPEND(sample->keys) = value.negative ? -(int64_t)value.digits : (int64_t)value.digits;
    return true;
}

/* Puts the values of ranks `from` to `to` - 1 in order, given that all below `settled` are lower.
 */
void sample_order(struct sample *sample, size_t settled, size_t from, size_t to);
struct bignum sample_value(const struct sample *sample, size_t rank);
struct moments sample_moments(struct sample *sample);

#endif
