/*
 * Fisher's exact test. The table at hand has the weight 1, and each other table with the same sums
 * gets its weight from its neighbour's, so that no factorial is needed.
 */
#include "bin/stats/chance.h"

/* Added to a chance, so that rounding cannot decide a tie. */
#define LEEWAY 1e-12
#define HIGH_COUNT 1e10
#define NEGLIGIBLE 1e-18

/* The normal deviate of a chance takes over where every count is too high for the sums. */
static const struct {
    double chance, deviate;
} odds[] = {
    [ONE_IN_8] = {0.125, 1.1503493804},
    [ONE_IN_50] = {0.02, 2.0537489106},
    [THREE_IN_1000] = {0.003, 2.7477813854},
};

/*
 * The weight of the tables that come of moving values out of the counts a and d, into b and c.
 * It is worked out no further than `enough`.
 */
static double weight_beyond(double a, double d, double b, double c, double enough)
{
    double sum = 0, weight = 1;
    while (weight > sum * NEGLIGIBLE && sum < enough) {
        weight *= a-- * d-- / (++b * ++c);
        sum += weight;
    }
    return sum;
}

bool rose_beyond_chance(struct proportion from, struct proportion to, enum chance chance)
{
    const double a = (double)from.some, c = (double)(from.all - from.some);
    const double b = (double)to.some, d = (double)(to.all - to.some);
    const double excess = b * c - a * d;
    if (excess <= 0)
        return false;
    if (a > HIGH_COUNT && b > HIGH_COUNT && c > HIGH_COUNT && d > HIGH_COUNT)
        return excess * excess * (a + b + c + d) >=
               odds[chance].deviate * odds[chance].deviate * (a + b) * (c + d) * (a + c) * (b + d);
    const double tail = 1 + weight_beyond(a, d, b, c, HIGH_COUNT);
    const double needed = tail / (odds[chance].chance + LEEWAY) - tail;
    return weight_beyond(b, c, a, d, needed) >= needed;
}
