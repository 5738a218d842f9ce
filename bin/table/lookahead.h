/* Looking at the lines that come next, without reading them. */
#ifndef TABLE_LOOKAHEAD_H
#define TABLE_LOOKAHEAD_H

#include "common/input.h"

/* Offsets count from input->at, since each look further ahead may move the bytes. */
struct peeked {
    size_t start, len, next;
    bool follows_comment;
};

static inline struct slice peeked_text(const struct input *input, struct peeked line)
{
    return (struct slice){input->at + line.start, line.len};
}

static inline bool peeked_is_hashed(const struct input *input, struct peeked line)
{
    return input->at[line.start] == '#';
}

/* False at the input's end, or if the line ends beyond what can be kept. */
bool peek(struct input *input, size_t start, struct peeked *line);
/* The first line from there on that is neither empty nor a comment. */
bool peek_plain(struct input *input, size_t start, struct peeked *line);
/* Lengthens a line that leaves a quote open, up to the end of the line that closes it. */
bool peek_to_quote(struct input *input, struct peeked *line);
/* Reads the next line, unless all up to the end of `last` have been read. */
bool peeked_read_line(struct input *input, struct peeked *last, struct slice *text);

#endif
