/* Comparing, trimming and searching slices. */
#include "common/slice.h"

#include "common/scan.h"

#include <ctype.h>

struct slice slice_trim(struct slice text)
{
    while (text.len > 0 && is_space(text.at[text.len - 1]))
        text.len--;
    while (text.len > 0 && is_space(*text.at))
        text = (struct slice){text.at + 1, text.len - 1};
    return text;
}

bool slice_equal_any_case(struct slice a, struct slice b)
{
    if (a.len != b.len)
        return false;
    for (size_t i = 0; i < a.len; i++)
        if (tolower((uint8_t)a.at[i]) != tolower((uint8_t)b.at[i]))
            return false;
    return true;
}

int slice_compare(struct slice a, struct slice b)
{
    const size_t len = a.len < b.len ? a.len : b.len;
    size_t i = 0;
    /* Folded stacks share long beginnings, and musl's memcmp goes a byte at a time. */
    while (len - i >= 8 && load64(a.at + i, NATIVE) == load64(b.at + i, NATIVE))
        i += 8;
    const int order = memcmp(a.at + i, b.at + i, len - i);
    return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
}

const char *slice_find(struct slice text, struct slice part)
{
    for (const char *at = text.at, *end = slice_end(text); at < end; at += SCAN_WIDTH) {
        uint32_t bits = scan_bits(scan_equal(at, *part.at));
        for (; bits != 0; bits &= bits - 1) {
            const char *place = scan_first(at, end, bits);
            if (slice_starts(slice_between(place, end), part))
                return place;
        }
    }
    return NULL;
}
