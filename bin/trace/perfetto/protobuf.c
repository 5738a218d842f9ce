/* Looking into a message or a packed array. */
#include "bin/trace/perfetto/protobuf.h"

uint64_t pb_long_varint(struct pb_reader *reader)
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

bool pb_next(struct pb_reader *reader, struct pb_field *field)
{
    return pb_next_inline(reader, field);
}

struct pb_field pb_find(struct slice message, uint64_t number)
{
    struct pb_field field;
    for (struct pb_reader reader = pb_open(message); pb_next(&reader, &field);)
        if (field.number == number)
            return field;
    return (struct pb_field){.bytes.at = message.at};
}

size_t pb_count(struct slice array)
{
    size_t count = 0;
    size_t i = 0;
    /* The product adds up the bytes' flags in its top byte. */
    for (; i + 8 <= array.len; i += 8)
        count +=
            (size_t)((~load64(array.at + i, NATIVE) >> 7 & EVERY_BYTE(1)) * EVERY_BYTE(1) >> 56);
    for (; i < array.len; i++)
        count += (uint8_t)array.at[i] < 0x80;
    return array.len > 0 && (uint8_t)array.at[array.len - 1] >= 0x80 ? SIZE_MAX : count;
}
