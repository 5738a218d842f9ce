/* Looking into a message or a packed array. */
#include "bin/trace/protobuf.h"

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
    for (size_t i = 0; i < array.len; i++)
        count += (uint8_t)array.at[i] < 0x80;
    return array.len > 0 && (uint8_t)array.at[array.len - 1] >= 0x80 ? SIZE_MAX : count;
}
