/* Standard output, buffered. A write that fails ends the program. */
#ifndef COMMON_OUTPUT_H
#define COMMON_OUTPUT_H

#include "common/slice.h"

enum { OUTPUT_SIZE = 1 << 16, ESCAPE_ROOM = 4 };

/* A process has one standard output, so this is a global. */
extern struct output {
    void (*on_failure)(int error); /* it must not return */
    size_t len;
    char bytes[OUTPUT_SIZE];
} output;

/* Writes all of it to any descriptor. False, with errno set, if that fails. */
bool write_fully(int fd, struct slice bytes);
void output_flush(void);

/* Where the next `len` bytes, at most OUTPUT_SIZE, can be put. output_commit takes their end. */
static inline char *output_room(size_t len)
{
    if (OUTPUT_SIZE - output.len < len)
        output_flush();
    return output.bytes + output.len;
}

static inline void output_commit(const char *end)
{
    output.len = (size_t)(end - output.bytes);
}

static inline void output_byte(char byte)
{
    *output_room(1) = byte;
    output.len++;
}

void output_text(struct slice text);
void output_repeat(char byte, size_t count);
/* For headings and reports, not for each row of a table. */
void output_format(const char *format, ...) PRINTF_LIKE(1);

/* Writes the byte, or \t, \n or \xNN for a control byte, and returns the end. */
char *put_visible(char *to, char byte);
size_t visible_width(struct slice text);
/* Text for people, padded to `width` on the left or, if that is negative, on the right. */
void output_visible(struct slice text, int width);

#endif
