/* Reading a histogram's title, its footer and its counts of values left out. */
#include "bin/table/histogram-marks.h"

/* Whether the text starts with those words, in any letter case. */
static bool begins(struct slice text, const char *words)
{
    const size_t len = strlen(words);
    return (text.len == len || (text.len > len && strchr(" \t,;", text.at[len]))) &&
           slice_equal_any_case((struct slice){text.at, len}, slice_of(words));
}

static bool is_title(struct slice text)
{
    const struct slice last = SLICE("histogram");
    return slice_equal_any_case(text, SLICE("# Histogram")) ||
           (text.len > last.len && begins(text, "# RTLA") &&
            slice_equal_any_case(slice_between(slice_end(text) - last.len, slice_end(text)), last));
}

static bool has_count(struct slice text)
{
    for (size_t i = 0; i < text.len; i++)
        if (is_digit(text.at[i]) && text.at[i] != '0')
            return true;
    return false;
}

void histogram_notes_read(struct histogram_notes *notes, struct slice text, uint64_t line,
                          bool is_below_row)
{
    text = slice_trim(text);
    if (is_title(text)) {
        notes->is_histogram |= !is_below_row;
        notes->in_footer = false;
    }
    if ((begins(text, "over:") || begins(text, "# Histogram Overflows:")) && has_count(text))
        tally_add(&notes->overflows, line, text);
    notes->in_footer |= notes->is_histogram && (begins(text, "over:") || begins(text, "count:"));
}
