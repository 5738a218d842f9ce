/* Exact numbers: reading, writing and scaling them without floating point. */
#include "common/number.h"

/* NOLINTBEGIN(bugprone-narrowing-conversions): a double holds each exactly */
const uint64_t power_of_ten[20] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                   1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
/* NOLINTEND(bugprone-narrowing-conversions) */

size_t take_hex(const char **at, size_t most, uint64_t *value)
{
    size_t count = 0;
    uint64_t sum = 0;
    for (char byte = **at; count < most && is_digit(byte) | ((uint8_t)((byte | 0x20) - 'a') < 6);
         byte = (*at)[++count])
        sum = sum << 4 | (uint64_t)((byte & 0xf) + 9 * (byte >> 6));
    *at += count;
    *value = sum;
    return count;
}

char *put_unsigned(char *to, uint64_t value)
{
    if (value < EIGHT_DIGITS)
        return put_short(to, value);
    to = put_unsigned(to, value / EIGHT_DIGITS);
    store64(to, eight_digits((uint32_t)(value % EIGHT_DIGITS)), LITTLE);
    return to + 8;
}

char *put_padded(char *to, uint64_t value, unsigned count)
{
    for (unsigned i = count; i-- > 0; value /= 10)
        to[i] = (char)('0' + value % 10);
    return to + count;
}

char *put_fixed(char *to, uint64_t value, unsigned decimals)
{
    to = put_unsigned(to, value / power_of_ten[decimals]);
    *to++ = '.';
    return put_padded(to, value, decimals);
}

/* Moves past a sign, and tells whether it was a minus. */
static bool take_sign(const char **at, const char *end)
{
    return *at < end && (**at == '-' || **at == '+') && *(*at)++ == '-';
}

static bool add_exponent(const char *at, const char *end, struct decimal *value)
{
    const bool negative = take_sign(&at, end);
    uint64_t exponent = 0;
    if (end - at > 4 || !take_number(&at, &exponent) || at != end)
        return false;
    value->exponent += negative ? -(int)exponent : (int)exponent;
    return true;
}

bool parse_decimal(struct slice text, struct decimal *value)
{
    const char *at = text.at, *end = slice_end(text), *point = NULL;
    *value = (struct decimal){.negative = take_sign(&at, end)};
    const char *first = at;
    for (bool full = false; at < end && (is_digit(*at) || (*at == '.' && !point)); at++) {
        uint64_t longer = 0;
        if (*at == '.') {
            point = at;
        } else if (!full && !__builtin_mul_overflow(value->digits, 10, &longer) &&
                   !__builtin_add_overflow(longer, *at - '0', &longer)) {
            value->digits = longer;
            value->exponent -= point != NULL;
        } else if (point) {
            full = true;
            value->rounded |= *at != '0';
        } else {
            return false;
        }
    }
    if (at - first == (point != NULL))
        return false;
    if (at < end && ((*at != 'e' && *at != 'E') || !add_exponent(at + 1, end, value)))
        return false;
    for (; value->exponent < 0 && value->digits % 10 == 0; value->exponent++)
        value->digits /= 10;
    return true;
}

bool decimal_to_whole(struct decimal value, int shift, uint64_t *whole)
{
    shift += value.exponent;
    return !value.rounded && shift >= 0 && shift < (int)COUNT(power_of_ten) &&
           !__builtin_mul_overflow(value.digits, power_of_ten[shift], whole);
}

bool scale_rounded(uint64_t value, uint64_t factor, uint64_t divisor, uint64_t *result)
{
    if (!__builtin_mul_overflow(value, factor, result)) {
        *result = divide_rounded(*result, divisor);
        return true;
    }
    /* Long multiplication of the remainder, bit by bit, dividing as it goes. */
    const uint64_t part = value % divisor;
    uint64_t quotient = 0, rest = 0;
    for (int bit = 63; bit >= 0; bit--) {
        const uint64_t terms[] = {rest, factor >> bit & 1 ? part : 0};
        quotient *= 2;
        for (size_t i = 0; i < COUNT(terms); i++) {
            const bool carries = terms[i] >= divisor - rest;
            rest += terms[i] - (carries ? divisor : 0);
            quotient += carries;
        }
    }
    return !__builtin_mul_overflow(value / divisor, factor, result) &&
           !__builtin_add_overflow(*result, quotient + (rest >= divisor - rest), result);
}
