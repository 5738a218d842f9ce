/* Scaling by powers of ten that a double holds exactly, so that a usual number is rounded once. */
#include "bin/table/inexact.h"

double times_power_of_ten(double digits, int exponent)
{
    for (; exponent > 19; exponent -= 19)
        digits *= 1e19;
    for (; exponent < -19; exponent += 19)
        digits /= 1e19;
    return exponent < 0 ? digits / (double)power_of_ten[-exponent]
                        : digits * (double)power_of_ten[exponent];
}

double decimal_to_double(struct decimal value)
{
    const double size = times_power_of_ten((double)value.digits, value.exponent);
    return value.negative ? -size : size;
}
