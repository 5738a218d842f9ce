/* A mean has no end of decimals, so figures are compared as fractions. */
#ifndef STATS_FRACTION_H
#define STATS_FRACTION_H

#include "bin/stats/bignum.h"

struct fraction {
    struct bignum over, under; /* the second is above 0 */
};

struct fraction fraction_of(struct bignum value);
/* Exact if it is over 1, and else as big_divide has it. */
struct bignum fraction_value(struct fraction a);
struct fraction fraction_subtract(struct fraction a, struct fraction b);
int fraction_compare(struct fraction a, struct fraction b);

#endif
