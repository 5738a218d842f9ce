/* Reading the headers of a binary file, field by field. */
#include "bin/trace/cursor.h"

#include "bin/trace/seekable.h"

static bool need(struct cursor *cursor, uint64_t len)
{
    cursor->failed |= len > cursor->left || len > INPUT_LIMIT;
    if (!cursor->failed && !input_need(cursor->input, (size_t)len))
        cursor->failed = cursor->cut = true;
    return !cursor->failed;
}

struct slice cursor_bytes(struct cursor *cursor, uint64_t len)
{
    if (!need(cursor, len))
        return (struct slice){cursor->input->at, 0};
    cursor->left -= len;
    return input_take(cursor->input, (size_t)len);
}

struct slice cursor_string(struct cursor *cursor)
{
    size_t len = 0;
    while (need(cursor, len + 1) && cursor->input->at[len] != '\0')
        len++;
    const struct slice string = cursor_bytes(cursor, len + 1);
    return (struct slice){string.at, cursor->failed ? 0 : len};
}

uint64_t cursor_number(struct cursor *cursor, size_t size)
{
    const struct slice bytes = cursor_bytes(cursor, size);
    uint64_t value = 0;
    for (size_t i = 0; i < bytes.len; i++)
        value = value << 8 | (uint8_t)bytes.at[cursor->order == BIG ? i : bytes.len - 1 - i];
    return value;
}

void cursor_skip(struct cursor *cursor, uint64_t len)
{
    cursor->failed |= len > cursor->left;
    while (len > 0 && need(cursor, 1))
        len -= cursor_bytes(cursor, len < input_len(cursor->input) ? len : input_len(cursor->input))
                   .len;
}

bool cursor_check(struct cursor *cursor, uint64_t offset, uint64_t len)
{
    const uint64_t size = cursor->input->size;
    if (!cursor->failed && (offset > size || len > size - offset))
        cursor->failed = cursor->cut = true;
    return !cursor->failed;
}

void cursor_seek(struct cursor *cursor, uint64_t offset, uint64_t len)
{
    cursor->left = len;
    cursor->failed = !cursor_check(cursor, offset, len) || !input_seek(cursor->input, offset);
}
