/* As much of protobuf as a Perfetto trace needs: varints, and the fields of a message. */
#ifndef TRACE_PROTOBUF_H
#define TRACE_PROTOBUF_H

#include "common/slice.h"

enum { PB_LONGEST_HEAD = 20 };

/* The bytes that are left of a message or of a packed array. */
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

static inline uint64_t pb_varint(struct pb_reader *reader)
{
    uint64_t value = 0;
    const char *at = reader->at;
    for (unsigned shift = 0; at < reader->end && shift < 64; shift += 7) {
        const uint8_t byte = (uint8_t)*at++;
        value |= (uint64_t)(byte & 0x7f) << shift;
        if (byte < 0x80) {
            reader->at = at;
            return value;
        }
    }
    return pb_fail(reader);
}

/* Reads a field up to its bytes, which need not be at hand. */
static inline bool pb_head(struct pb_reader *reader, struct pb_field *field)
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

/* False at the message's end, or if it is damaged. */
static inline bool pb_next(struct pb_reader *reader, struct pb_field *field)
{
    if (!pb_has_more(reader) || !pb_head(reader, field))
        return false;
    if (field->len > (size_t)(reader->end - reader->at))
        return pb_fail(reader);
    field->bytes = (struct slice){reader->at, field->has_bytes ? (size_t)field->len : 0};
    reader->at += field->len;
    return true;
}

/* The message's first field of that number; or else one of number 0, which is empty. */
struct pb_field pb_find(struct slice message, uint64_t number);
/* How many varints a packed array has, or SIZE_MAX if its last is cut. */
size_t pb_count(struct slice array);

#endif
