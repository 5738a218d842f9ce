/*
 * Reading the headers of a binary file, field by field. The first read that fails sets `failed`,
 * and all later ones give 0 or nothing, so a parser need ask only at its end.
 */
#ifndef TRACE_CURSOR_H
#define TRACE_CURSOR_H

#include "common/input.h"

struct cursor {
    struct input *input;
    uint64_t left; /* of the part that is being read */
    enum byte_order order;
    bool failed;
    bool cut; /* it failed at the input's end */
};

/* The slices are valid until the next call. */
struct slice cursor_bytes(struct cursor *cursor, uint64_t len);
/* Up to a NUL, which it moves past. */
struct slice cursor_string(struct cursor *cursor);
/* `size` is 1, 2, 4 or 8. */
uint64_t cursor_number(struct cursor *cursor, size_t size);
void cursor_skip(struct cursor *cursor, uint64_t len);
/* Fails, as cut, unless those bytes lie within the file. */
bool cursor_check(struct cursor *cursor, uint64_t offset, uint64_t len);
/* Goes to a part of the file. The input must be one. */
void cursor_seek(struct cursor *cursor, uint64_t offset, uint64_t len);

#endif
