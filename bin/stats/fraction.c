/* Arithmetic on fractions of big numbers. */
#include "bin/stats/fraction.h"

struct fraction fraction_of(struct bignum value)
{
    return (struct fraction){value, big_whole(1)};
}

struct bignum fraction_value(struct fraction a)
{
    return big_compare(a.under, big_whole(1)) == 0 ? a.over : big_divide(a.over, a.under);
}

struct fraction fraction_subtract(struct fraction a, struct fraction b)
{
    return (struct fraction){
        big_subtract(big_multiply(a.over, b.under), big_multiply(b.over, a.under)),
        big_multiply(a.under, b.under)};
}

int fraction_compare(struct fraction a, struct fraction b)
{
    return big_compare(big_multiply(a.over, b.under), big_multiply(b.over, a.under));
}
