/* Exact numbers: reading, writing and scaling them without floating point. */
#include "common/number.h"

const uint64_t power_of_ten[20] = {1,
                                   10,
                                   100,
                                   1000,
                                   10000,
                                   100000,
                                   1000000,
                                   10000000,
                                   100000000,
                                   1000000000,
                                   10000000000,
                                   100000000000,
                                   1000000000000,
                                   10000000000000,
                                   100000000000000,
                                   1000000000000000,
                                   10000000000000000,
                                   100000000000000000,
                                   1000000000000000000,
                                   10000000000000000000U};

bool fits_64_bits(struct slice digits)
{
    struct decimal value;
    return parse_decimal(digits, &value);
}

char *put_unsigned(char *to, uint64_t value)
{
    if (value < EIGHT_DIGITS)
        return put_short(to, value);
    return put_eight(put_unsigned(to, value / EIGHT_DIGITS), (uint32_t)(value % EIGHT_DIGITS));
}

char *put_clock_anew(char *to, struct clock_column *column, uint64_t value)
{
    char *end = put_unsigned(to, value);
    column->base = value - value % EIGHT_DIGITS;
    column->len = column->base > 0 ? (size_t)(end - to) - 8 : 0;
    put_bytes(column->upper, to, column->len);
    return end;
}

char *put_signed(char *to, int64_t value)
{
    *to = '-';
    return put_unsigned(to + (value < 0), magnitude(value));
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
    int exponent = 0;
    if (at == end || end - at > 4)
        return false;
    for (; at < end && is_digit(*at); at++)
        exponent = exponent * 10 + (*at - '0');
    value->exponent += negative ? -exponent : exponent;
    return at == end;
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
