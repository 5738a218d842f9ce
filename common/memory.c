/* Memory that is there or ends the program. */
#include "common/memory.h"

#include "common/program.h"

static void *checked(void *memory)
{
    if (!memory)
        report_fatal(NOWHERE, "out of memory; split the input, or raise the limit (ulimit -v)");
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return checked(calloc(count > 0 ? count : 1, size));
}

void *enlarge(void *array, size_t *capacity, size_t wanted, size_t size)
{
    *capacity = wanted + wanted / 2;
    return checked(wanted < SIZE_MAX / 4 / size ? realloc(array, *capacity * size) : NULL);
}

void zero_up_to(void *array, size_t *len, size_t wanted, size_t size)
{
    memset((char *)array + *len * size, 0, (wanted - *len) * size);
    *len = wanted;
}

void buffer_add(struct buffer *buffer, struct slice text)
{
    char *to = RESERVE(*buffer, buffer->len + text.len + SLACK) + buffer->len;
    buffer->len += text.len;
    *put_bytes(to, text.at, text.len) = '\0';
}

void buffer_add_byte(struct buffer *buffer, char byte)
{
    buffer_add(buffer, (struct slice){&byte, 1});
}

void buffer_set(struct buffer *buffer, struct slice text)
{
    buffer->len = 0;
    buffer_add(buffer, text);
}
