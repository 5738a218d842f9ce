/* Comparing, trimming and searching slices. */
#include "common/slice.h"

#include "common/scan.h"

#include <strings.h>

bool slice_is_digits(struct slice text)
{
    return text.len > 0 && strspn(text.at, "0123456789") >= text.len;
}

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
    return a.len == b.len && strncasecmp(a.at, b.at, a.len) == 0;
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
    const char *end = slice_end(text);
    for (const char *at = text.at; (at = scan_near(at, end, *part.at)) < end; at++)
        if (slice_starts(slice_between(at, end), part))
            return at;
    return NULL;
}
