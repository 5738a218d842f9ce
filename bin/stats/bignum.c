/* Decimal numbers of many digits, in limbs of nine. */
#include "bin/stats/bignum.h"

enum { BASE = 1000000000, LIMB_DIGITS = 9, QUOTIENT_LIMBS = 6 };

static uint32_t limb_at(const struct bignum *a, int position)
{
    return position >= a->low && position < a->low + a->len ? a->limbs[position - a->low] : 0;
}

static int top_of(const struct bignum *a)
{
    return a->low + a->len;
}

static void trim(struct bignum *a)
{
    int zeros = 0;
    while (a->len > 0 && a->limbs[a->len - 1] == 0)
        a->len--;
    while (zeros < a->len && a->limbs[zeros] == 0)
        zeros++;
    a->len -= zeros;
    a->low = a->len > 0 ? a->low + zeros : 0;
    for (int i = 0; zeros > 0 && i < a->len; i++)
        a->limbs[i] = a->limbs[i + zeros];
    a->negative &= a->len > 0;
}

/* The limb that holds the digit of 10^decade. */
static int limb_of(int decade)
{
    return decade / LIMB_DIGITS - (decade % LIMB_DIGITS < 0);
}

struct bignum big_of_decimal(struct decimal value)
{
    struct bignum a;
    uint64_t carry = 0;
    a.negative = value.negative;
    a.low = limb_of(value.exponent);
    for (a.len = 0; value.digits > 0 || carry > 0; value.digits /= BASE, carry /= BASE) {
        carry += value.digits % BASE * power_of_ten[value.exponent - a.low * LIMB_DIGITS];
        a.limbs[a.len++] = (uint32_t)(carry % BASE);
    }
    trim(&a);
    return a;
}

struct bignum big_of(int64_t value, int exponent)
{
    return big_of_decimal(
        (struct decimal){.digits = magnitude(value), .exponent = exponent, .negative = value < 0});
}

struct bignum big_whole(uint64_t value)
{
    return big_of_decimal((struct decimal){.digits = value});
}

static int min(int a, int b)
{
    return a < b ? a : b;
}

static int max(int a, int b)
{
    return a > b ? a : b;
}

static bool is_smaller_in_size(const struct bignum *a, const struct bignum *b)
{
    for (int position = max(top_of(a), top_of(b)) - 1; position >= min(a->low, b->low); position--)
        if (limb_at(a, position) != limb_at(b, position))
            return limb_at(a, position) < limb_at(b, position);
    return false;
}

struct bignum big_add(struct bignum a, struct bignum b)
{
    if (a.len == 0 || b.len == 0)
        return a.len == 0 ? b : a;
    const int sign = a.negative == b.negative ? 1 : -1;
    const bool swap = sign < 0 && is_smaller_in_size(&a, &b);
    const struct bignum *large = swap ? &b : &a, *small = swap ? &a : &b;
    const int top = max(top_of(&a), top_of(&b)) + 1;
    struct bignum sum;
    int32_t carry = 0;
    sum.negative = large->negative;
    sum.low = max(min(a.low, b.low), top - BIG_LIMBS);
    sum.len = top - sum.low;
    for (int i = 0; i < sum.len; i++) {
        const int32_t limb = carry + (int32_t)limb_at(large, sum.low + i) +
                             sign * (int32_t)limb_at(small, sum.low + i);
        carry = (limb >= BASE) - (limb < 0);
        sum.limbs[i] = (uint32_t)(limb - carry * BASE);
    }
    trim(&sum);
    return sum;
}

struct bignum big_subtract(struct bignum a, struct bignum b)
{
    b.negative = !b.negative && b.len > 0;
    return big_add(a, b);
}

struct bignum big_multiply(struct bignum a, struct bignum b)
{
    uint32_t limbs[2 * BIG_LIMBS] = {0};
    for (int i = 0; i < a.len; i++) {
        uint64_t carry = 0;
        for (int j = 0; j < b.len; j++, carry /= BASE) {
            carry += limbs[i + j] + (uint64_t)a.limbs[i] * b.limbs[j];
            limbs[i + j] = (uint32_t)(carry % BASE);
        }
        limbs[i + b.len] = (uint32_t)carry;
    }
    struct bignum product;
    const int dropped = max(a.len + b.len - BIG_LIMBS, 0);
    product.negative = a.negative != b.negative;
    product.low = a.low + b.low + dropped;
    product.len = a.len + b.len - dropped;
    memcpy(product.limbs, limbs + dropped, sizeof product.limbs);
    trim(&product);
    return product;
}

/* The divisor is at most 10^10. */
static struct bignum divide_short(struct bignum a, uint64_t divisor)
{
    struct bignum quotient;
    uint64_t rest = 0;
    quotient.negative = a.negative;
    quotient.len = QUOTIENT_LIMBS + 2;
    quotient.low = top_of(&a) - quotient.len;
    for (int i = quotient.len - 1; i >= 0; i--) {
        rest = rest * BASE + limb_at(&a, quotient.low + i);
        quotient.limbs[i] = (uint32_t)(rest / divisor);
        rest %= divisor;
    }
    trim(&quotient);
    return quotient;
}

int big_compare(struct bignum a, struct bignum b)
{
    const struct bignum difference = big_subtract(a, b);
    return difference.negative ? -1 : difference.len > 0;
}

int big_decade(struct bignum a)
{
    int digits = 1;
    while (a.limbs[a.len - 1] >= power_of_ten[digits])
        digits++;
    return (top_of(&a) - 1) * LIMB_DIGITS + digits - 1;
}

struct bignum big_divide(struct bignum a, struct bignum divisor)
{
    const bool negative = a.negative != divisor.negative;
    struct bignum quotient = big_whole(0);
    a.negative = divisor.negative = false;
    if (divisor.len == 1) {
        quotient = divide_short(a, divisor.limbs[0]);
        quotient.low -= divisor.low;
    } else if (a.len > 0) {
        const int first = big_decade(a) - big_decade(divisor);
        for (int decade = first; a.len > 0 && decade >= first - QUOTIENT_LIMBS * LIMB_DIGITS;
             decade--) {
            const struct bignum multiple = big_multiply(divisor, big_of(1, decade));
            int digit = 0;
            for (; !is_smaller_in_size(&a, &multiple); digit++)
                a = big_subtract(a, multiple);
            quotient = big_add(quotient, big_of(digit, decade));
        }
    }
    quotient.negative = negative && quotient.len > 0;
    return quotient;
}

bool big_floor(struct bignum a, int64_t *floor)
{
    const int64_t whole = (int64_t)limb_at(&a, 1) * BASE + limb_at(&a, 0);
    *floor = a.negative ? -whole - (a.low < 0) : whole;
    return a.len == 0 || top_of(&a) <= 2;
}

struct bignum big_root(struct bignum a)
{
    if (a.len == 0)
        return a;
    /* The first nine digits, rounded up, come from the first 17 or 18 of the square. */
    const int decade = big_decade(a), exponent = (decade - (decade & 1)) / 2 - (LIMB_DIGITS - 1);
    const struct bignum shifted = big_multiply(a, big_of(1, -2 * exponent));
    const uint64_t square = (uint64_t)limb_at(&shifted, 1) * BASE + limb_at(&shifted, 0);
    uint64_t first = 0;
    for (uint64_t bit = 1U << 29; bit > 0; bit >>= 1)
        if ((first + bit) * (first + bit) <= square)
            first += bit;
    first++;
    /* Newton's steps with that first slope gain eight digits each, and stay above the root. */
    struct bignum root = big_of((int64_t)first, exponent);
    for (int digits = LIMB_DIGITS - 1; digits < max(decade / 2, 0) + 20;
         digits += LIMB_DIGITS - 1) {
        const struct bignum excess = big_subtract(big_multiply(root, root), a);
        root =
            big_subtract(root, divide_short(big_multiply(excess, big_of(1, -exponent)), 2 * first));
    }
    return root;
}

char *big_put(char to[BIG_ROOM], struct bignum a)
{
    const int decimals = a.len > 0 && a.low < 0 ? max(3, 5 - big_decade(a)) : 0;
    if (decimals > 0)
        a = big_add(a, big_of(a.negative ? -5 : 5, -decimals - 1));
    int position = max(top_of(&a), 1) - 1;
    *to = '-';
    to = put_unsigned(to + a.negative, limb_at(&a, position));
    while (position > 0)
        to = put_padded(to, limb_at(&a, --position), LIMB_DIGITS);
    char *point = to;
    for (*to++ = '.'; to - point <= decimals;)
        to = put_padded(to, limb_at(&a, --position), LIMB_DIGITS);
    for (to = point + decimals; to > point && *to == '0';)
        to--;
    return to > point ? to + 1 : point;
}
