/* A run of bytes that belongs to someone else, usually the input's buffer. */
#ifndef COMMON_SLICE_H
#define COMMON_SLICE_H

#include "common/bytes.h"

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

INLINE struct slice slice_between(const char *from, const char *to)
{
    return (struct slice){from, (size_t)(to - from)};
}

INLINE struct slice slice_of(const char *string)
{
    return (struct slice){string, strlen(string)};
}

INLINE const char *slice_end(struct slice text)
{
    return text.at + text.len;
}

INLINE bool slice_equal(struct slice a, struct slice b)
{
    if (a.len != b.len)
        return false;
    size_t i = 0;
    for (; b.len - i > 8; i += 8)
        if (load64(a.at + i, NATIVE) != load64(b.at + i, NATIVE))
            return false;
    return pack_bytes(a.at + i, b.len - i) == pack_bytes(b.at + i, b.len - i);
}

INLINE bool slice_starts(struct slice text, struct slice head)
{
    return text.len >= head.len && slice_equal((struct slice){text.at, head.len}, head);
}

INLINE bool slice_ends(struct slice text, struct slice tail)
{
    return text.len >= tail.len &&
           slice_equal((struct slice){slice_end(text) - tail.len, tail.len}, tail);
}

INLINE bool is_space(char byte)
{
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

/* More than 9 if the byte is no digit. */
INLINE uint64_t digit_value(char byte)
{
    return (uint64_t)(uint8_t)byte - '0';
}

INLINE bool is_digit(char byte)
{
    return digit_value(byte) <= 9;
}

struct slice slice_trim(struct slice text);
bool slice_equal_any_case(struct slice a, struct slice b);
/* Bytewise order, as memcmp gives it. */
int slice_compare(struct slice a, struct slice b);
/* Where `part`, which is not empty, first stands in `text`, or NULL. Needs scan.h's slack. */
const char *slice_find(struct slice text, struct slice part);

#endif
