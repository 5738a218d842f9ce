/*
 * Standard output, buffered. A write that fails ends the program. Each write is of whole lines, and
 * one to a pipe is small enough to be atomic, so programs that share an output never splice rows.
 */
#ifndef COMMON_OUTPUT_H
#define COMMON_OUTPUT_H

#include "common/slice.h"

enum { OUTPUT_SIZE = 1 << 16, ESCAPE_ROOM = 4 };

/* A process has one standard output, so this is a global. */
extern struct output {
    void (*on_failure)(int error); /* it must not return */
    bool is_raw;                   /* it is not made of rows, and is written as it comes */
    size_t len;
    char bytes[OUTPUT_SIZE];
} output;

/* Writes all of it to any descriptor. False, with errno set, if that fails. */
bool write_fully(int fd, struct slice bytes);
/* Writes the whole lines, and the one that is begun too if it would leave less than that room. */
void output_make_room(size_t len);

static inline void output_flush(void)
{
    output_make_room(0);
}

/* Where the next `len` bytes, at most OUTPUT_SIZE, can be put. output_commit takes their end. */
static inline char *output_room(size_t len)
{
    if (OUTPUT_SIZE - output.len < len)
        output_make_room(len);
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
