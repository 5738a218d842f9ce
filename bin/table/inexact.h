/* A table's numbers in floating point, for pictures and for first estimates. */
#ifndef TABLE_INEXACT_H
#define TABLE_INEXACT_H

#include "common/number.h"

double times_power_of_ten(double digits, int exponent);
double decimal_to_double(struct decimal value);

#endif
