/* Comparing, trimming and searching slices. */
#include "common/slice.h"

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
    const int order = memcmp(a.at, b.at, a.len < b.len ? a.len : b.len);
    return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
}

const char *slice_find(struct slice text, struct slice part)
{
    const char *end = slice_end(text);
    for (const char *at = text.at; at < end && (at = memchr(at, *part.at, (size_t)(end - at)));
         at++)
        if (slice_starts(slice_between(at, end), part))
            return at;
    return NULL;
}
