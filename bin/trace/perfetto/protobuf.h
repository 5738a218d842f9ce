/* As much of protobuf as a Perfetto trace needs: varints, and the fields of a message. */
#ifndef PERFETTO_PROTOBUF_H
#define PERFETTO_PROTOBUF_H

#include "common/slice.h"

enum { PB_LONGEST_HEAD = 20 };

/* The bytes that are left of a message or of a packed array. They need their slack. */
struct pb_reader {
    const char *at, *end;
    bool is_damaged;
};

/* A field of another type than its reader expects reads as 0, or as empty. */
struct pb_field {
    uint64_t number;
    uint64_t value;     /* of a varint */
    uint64_t len;       /* of what follows its head */
    bool has_bytes;     /* it is a message, a text or a packed array */
    struct slice bytes; /* once pb_next has read them */
};

static inline struct pb_reader pb_open(struct slice bytes)
{
    return (struct pb_reader){bytes.at, slice_end(bytes), false};
}

static inline bool pb_has_more(const struct pb_reader *reader)
{
    return reader->at < reader->end;
}

static inline bool pb_fail(struct pb_reader *reader)
{
    reader->at = reader->end;
    reader->is_damaged = true;
    return false;
}

uint64_t pb_long_varint(struct pb_reader *reader);

/* Most have one byte, and nearly all have at most eight, which are read at once. */
ALWAYS_INLINE uint64_t pb_varint(struct pb_reader *reader)
{
    if (reader->at < reader->end && (uint8_t)*reader->at < 0x80)
        return (uint8_t)*reader->at++;
    uint64_t word = load64(reader->at, LITTLE);
    const uint64_t ends = ~word & EVERY_BYTE(0x80);
    const size_t len = ends != 0 ? (size_t)__builtin_ctzll(ends) / 8 + 1 : SIZE_MAX;
    if (len > (size_t)(reader->end - reader->at)) {
        /* The copy lets the reader stay in registers. */
        struct pb_reader copy = *reader;
        word = pb_long_varint(&copy);
        *reader = copy;
        return word;
    }
    reader->at += len;
    word &= (ends ^ (ends - 1)) & EVERY_BYTE(0x7f);
    word = (word & 0x00ff00ff00ff00ff) | (word & 0xff00ff00ff00ff00) >> 1;
    word = (word & 0x0000ffff0000ffff) | (word & 0xffff0000ffff0000) >> 2;
    return (word & UINT32_MAX) | word >> 32 << 28;
}

/* Reads a field up to its bytes, which need not be at hand. */
ALWAYS_INLINE bool pb_head(struct pb_reader *reader, struct pb_field *field)
{
    enum { VARINT = 0, EIGHT_BYTES = 1, COUNTED = 2, FOUR_BYTES = 5 };
    const uint64_t key = pb_varint(reader), type = key & 7;
    *field = (struct pb_field){key >> 3, .has_bytes = type == COUNTED, .bytes.at = reader->at};
    if (type == VARINT)
        field->value = pb_varint(reader);
    else if (type == COUNTED)
        field->len = pb_varint(reader);
    else if (type == EIGHT_BYTES || type == FOUR_BYTES)
        field->len = type == EIGHT_BYTES ? 8 : 4;
    else
        return pb_fail(reader);
    return (field->number > 0 && !reader->is_damaged) || pb_fail(reader);
}

/* pb_next, for the loops that run for each event. */
ALWAYS_INLINE bool pb_next_inline(struct pb_reader *reader, struct pb_field *field)
{
    if (!pb_has_more(reader) || !pb_head(reader, field))
        return false;
    if (field->len > (size_t)(reader->end - reader->at))
        return pb_fail(reader);
    field->bytes = (struct slice){reader->at, field->has_bytes ? (size_t)field->len : 0};
    reader->at += field->len;
    return true;
}

/* Moves past the key of a field of that number below 16, and of that type, if it comes next. */
ALWAYS_INLINE bool pb_take_key(struct pb_reader *reader, unsigned number, bool has_bytes)
{
    const bool is_next =
        reader->at < reader->end && (uint8_t)*reader->at == (number << 3 | (has_bytes ? 2U : 0));
    reader->at += is_next;
    return is_next;
}

/* False at the message's end, or if it is damaged. */
bool pb_next(struct pb_reader *reader, struct pb_field *field);
/* The message's first field of that number; or else one of number 0, which is empty. */
struct pb_field pb_find(struct slice message, uint64_t number);
/* How many varints a packed array has, or SIZE_MAX if its last is cut. */
size_t pb_count(struct slice array);

#endif
