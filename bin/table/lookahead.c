/* Finding lines among the unread bytes. */
#include "bin/table/layout.h"

enum { LONGEST_QUOTE = 64 * 1024 };

static bool is_plain(struct slice line)
{
    return *line.at != '#' && slice_trim(line).len > 0;
}

static bool has_odd_quotes(struct slice text)
{
    bool odd = false;
    for (size_t i = 0; i < text.len; i++)
        odd ^= text.at[i] == '"';
    return odd;
}

struct peeked peek_ahead(struct input *input, size_t plain_lines)
{
    size_t len = 0, quoted_until = 0;
    while (plain_lines > 0) {
        const char *stop = scan_far(input->at + len, input->end, '\n');
        if (stop == input->end) {
            if (input_len(input) <= INPUT_LIMIT && input_more(input))
                continue;
            /* At the input's end, a line needs no newline. After an error, nothing is left. */
            if (input->state == INPUT_ENDED || input->state == INPUT_FAILED)
                len = input_len(input);
            break;
        }
        const struct slice line = slice_between(input->at + len, stop);
        /* The lines up to a closing quote may all be one row. */
        if (has_odd_quotes(line))
            quoted_until = len < quoted_until ? 0 : len + LONGEST_QUOTE;
        len += line.len + 1;
        plain_lines -= len > quoted_until && is_plain(line);
    }
    return (struct peeked){.rest = {input->at, len}, .above = {input->at, 0}};
}

bool peek_next(struct peeked *line)
{
    const char *end = slice_end(line->rest), *stop = scan_far(line->rest.at, end, '\n');
    if (line->rest.len == 0)
        return false;
    line->text = slice_between(line->rest.at, stop);
    line->rest = slice_between(stop + (stop < end), end);
    while (line->text.len > 0 && slice_end(line->text)[-1] == '\r')
        line->text.len--;
    return true;
}

bool peek_plain(struct peeked *line)
{
    for (struct peeked next = *line; peek_next(&next);) {
        if (is_plain(next.text)) {
            next.above = slice_between(line->rest.at, next.text.at);
            *line = next;
            return true;
        }
    }
    return false;
}

bool peek_to_quote(struct peeked *line)
{
    if (!has_odd_quotes(line->text))
        return false;
    for (struct peeked last = *line;
         last.rest.at - line->text.at <= LONGEST_QUOTE && peek_next(&last);) {
        if (has_odd_quotes(last.text)) {
            line->text = slice_between(line->text.at, slice_end(last.text));
            line->rest = last.rest;
            return true;
        }
    }
    return false;
}
