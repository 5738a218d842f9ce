/* Looking at the lines that come next, without reading them. */
#ifndef TABLE_LOOKAHEAD_H
#define TABLE_LOOKAHEAD_H

#include "common/input.h"

/* A line among the unread bytes. It is valid until the input is asked for more. */
struct peeked {
    struct slice text;
    struct slice rest;  /* the whole lines after it that are in reach */
    struct slice above; /* the comments and empty lines that peek_plain passed on the way to it */
};

/*
 * Waits until that many plain lines are at hand, which are those that are neither empty nor a
 * comment, or as many as can be kept. Returns the place before the first line.
 */
struct peeked peek_ahead(struct input *input, size_t plain_lines);
/* These move to the next line, or the next plain one. False if none is in reach. */
bool peek_next(struct peeked *line);
bool peek_plain(struct peeked *line);
/* Lengthens a line that leaves a quote open, up to the end of the line that closes it. */
bool peek_to_quote(struct peeked *line);

#endif
