/*
 * A run of bytes that belongs to someone else, usually the input's buffer.
 *
 * THE SLACK. Whatever searches or parses a slice (scan_, take_, parse_digits, slice_find) reads
 * many bytes at a time, and so up to SLACK bytes past its end. An input's buffer and a struct
 * buffer leave that much. Any other text, such as an argument, goes into a struct buffer first.
 */
#ifndef COMMON_SLICE_H
#define COMMON_SLICE_H

#include "common/bytes.h"

enum { SLACK = 128 };

struct slice {
    const char *at;
    size_t len;
};

/* clang-format off */
#define SLICE_INIT(literal) {"" literal, sizeof(literal) - 1}
/* clang-format on */
#define SLICE(literal) ((struct slice)SLICE_INIT(literal))
/* The arguments of "%.*s", cut to what a message has room for. */
#define SHOWN(slice) (int)((slice).len < 60 ? (slice).len : 60), (slice).at

static inline struct slice slice_between(const char *from, const char *to)
{
    return (struct slice){from, (size_t)(to - from)};
}

static inline struct slice slice_of(const char *string)
{
    return (struct slice){string, strlen(string)};
}

static inline const char *slice_end(struct slice text)
{
    return text.at + text.len;
}

ALWAYS_INLINE bool slice_equal(struct slice a, struct slice b)
{
    if (a.len != b.len)
        return false;
    size_t i = 0;
    for (; b.len - i > 8; i += 8)
        if (load64(a.at + i, NATIVE) != load64(b.at + i, NATIVE))
            return false;
    return pack_bytes(a.at + i, b.len - i) == pack_bytes(b.at + i, b.len - i);
}

static inline bool slice_starts(struct slice text, struct slice head)
{
    return text.len >= head.len && slice_equal((struct slice){text.at, head.len}, head);
}

static inline bool slice_ends(struct slice text, struct slice tail)
{
    return text.len >= tail.len &&
           slice_equal((struct slice){slice_end(text) - tail.len, tail.len}, tail);
}

/* Moves past the text if it stands at *at. */
ALWAYS_INLINE bool take_slice(const char **at, struct slice text)
{
    if (memcmp(*at, text.at, text.len) != 0)
        return false;
    *at += text.len;
    return true;
}

ALWAYS_INLINE bool take_literal(const char **at, const char *literal)
{
    return take_slice(at, slice_of(literal));
}

static inline bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static inline bool is_digit(char byte)
{
    return (uint64_t)(uint8_t)byte - '0' <= 9;
}

/* Not empty, and nothing but digits. */
bool slice_is_digits(struct slice text);
struct slice slice_trim(struct slice text);
bool slice_equal_any_case(struct slice a, struct slice b);
/* Bytewise order, as memcmp gives it. */
int slice_compare(struct slice a, struct slice b);
/* Where `part`, which is not empty, first stands in `text`, or NULL. */
const char *slice_find(struct slice text, struct slice part);

#endif
