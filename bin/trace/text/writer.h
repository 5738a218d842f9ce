/* Writing events as the kernel's own text, which the suite, grep and timeline viewers all read. */
#ifndef TEXT_WRITER_H
#define TEXT_WRITER_H

#include "bin/trace/event.h"
#include "common/memory.h"

/* The first line, by which viewers know the format. */
#define TEXT_HEADING "# tracer: nop\n"

/* The most that text_put_event writes. */
enum { TEXT_LINE_ROOM = MARK_MOST + 256 };

struct text_prefix;

/* All zeros is a new one. */
struct text_writer {
    ARRAY(struct text_prefix) of_cpu;
};

/* A control byte becomes ?, so that no name can begin a line of its own. */
static inline char text_printable(char byte)
{
    return (char)((uint8_t)byte < ' ' || byte == 0x7f ? '?' : byte);
}

/* Learns who runs where from an event that is not written. */
void text_pass_over(struct text_writer *writer, const struct event *event);
/* Writes the event's line, and returns its end. */
char *text_put_event(struct text_writer *writer, char *to, const struct event *event);
void text_writer_free(struct text_writer *writer);

#endif
