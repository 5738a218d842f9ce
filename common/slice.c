/* Comparing, trimming and searching slices. */
#include "common/slice.h"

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
    const int order = memcmp(a.at, b.at, a.len < b.len ? a.len : b.len);
    return order != 0 ? order : (a.len > b.len) - (a.len < b.len);
}

const char *slice_find(struct slice text, struct slice part)
{
    for (size_t i = 0; i + part.len <= text.len; i++)
        if (text.at[i] == *part.at && slice_equal((struct slice){text.at + i, part.len}, part))
            return text.at + i;
    return NULL;
}
