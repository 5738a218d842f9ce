/* Finding lines among the unread bytes. */
#include "bin/table/lookahead.h"

enum { LONGEST_QUOTE = 64 * 1024 };

bool peek(struct input *input, size_t start, struct peeked *line)
{
    while (scan_far(input->at + start, input->end, '\n') == input->end &&
           input_len(input) <= INPUT_LIMIT && input_more(input))
        continue;
    const char *stop = scan_far(input->at + start, input->end, '\n');
    if (start >= input_len(input) || (stop == input->end && input->state != INPUT_ENDED))
        return false;
    const size_t end = (size_t)(stop - input->at);
    *line = (struct peeked){.start = start, .len = end - start, .next = end + (stop < input->end)};
    while (line->len > 0 && input->at[start + line->len - 1] == '\r')
        line->len--;
    return true;
}

bool peek_plain(struct input *input, size_t start, struct peeked *line)
{
    for (bool follows_comment = false; peek(input, start, line); start = line->next) {
        line->follows_comment = follows_comment;
        if (peeked_is_hashed(input, *line))
            follows_comment = true;
        else if (slice_trim(peeked_text(input, *line)).len > 0)
            return true;
    }
    return false;
}

static bool has_odd_quotes(struct slice text)
{
    bool odd = false;
    for (size_t i = 0; i < text.len; i++)
        odd ^= text.at[i] == '"';
    return odd;
}

bool peek_to_quote(struct input *input, struct peeked *line)
{
    if (!has_odd_quotes(peeked_text(input, *line)))
        return false;
    for (struct peeked last = *line;
         last.next - line->start <= LONGEST_QUOTE && peek(input, last.next, &last);) {
        if (has_odd_quotes(peeked_text(input, last))) {
            line->len = last.start + last.len - line->start;
            line->next = last.next;
            return true;
        }
    }
    return false;
}

bool peeked_read_line(struct input *input, struct peeked *last, struct slice *text)
{
    const uint64_t before = input_offset(input);
    if (last->next == 0 || !input_line(input, text))
        return false;
    const uint64_t len = input_offset(input) - before;
    last->next -= len < last->next ? (size_t)len : last->next;
    return true;
}
