/* Standard output, buffered. */
#include "common/output.h"

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

struct output output;

bool write_fully(int fd, struct slice bytes)
{
    while (bytes.len > 0) {
        const ssize_t written = write(fd, bytes.at, bytes.len);
        if (written >= 0)
            bytes = slice_between(bytes.at + written, slice_end(bytes));
        else if (errno == EAGAIN) /* ssh, for one, leaves a terminal that it shares non-blocking */
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return false;
    }
    return true;
}

void output_flush(void)
{
    const struct slice bytes = {output.bytes, output.len};
    output.len = 0;
    if (!write_fully(STDOUT_FILENO, bytes))
        output.on_failure(errno);
}

void output_text(struct slice text)
{
    for (; text.len > OUTPUT_SIZE; text.at += OUTPUT_SIZE, text.len -= OUTPUT_SIZE)
        output_commit(put_bytes(output_room(OUTPUT_SIZE), text.at, OUTPUT_SIZE));
    output_commit(put_bytes(output_room(text.len), text.at, text.len));
}

void output_repeat(char byte, size_t count)
{
    while (count-- > 0)
        output_byte(byte);
}

void output_format(const char *format, ...)
{
    va_list arguments;
    const size_t room = OUTPUT_SIZE - output.len;
    va_start(arguments, format);
    const size_t len = (size_t)vsnprintf(output.bytes + output.len, room, format, arguments);
    va_end(arguments);
    if (len < room) {
        output.len += len;
        return;
    }
    output_flush();
    va_start(arguments, format);
    if (len < OUTPUT_SIZE)
        output.len = (size_t)vsnprintf(output.bytes, OUTPUT_SIZE, format, arguments);
    else if (vdprintf(STDOUT_FILENO, format, arguments) < 0)
        output.on_failure(errno);
    va_end(arguments);
}

char *put_visible(char *to, char byte)
{
    if ((uint8_t)byte >= ' ' && byte != 0x7f) {
        *to = byte;
        return to + 1;
    }
    if (byte == '\t' || byte == '\n')
        return put_bytes(to, byte == '\t' ? "\\t" : "\\n", 2);
    const char escape[] = {'\\', 'x', (char)('0' + byte / 16), "0123456789abcdef"[byte % 16]};
    return put_bytes(to, escape, sizeof escape);
}

size_t visible_width(struct slice text)
{
    char escape[ESCAPE_ROOM];
    size_t width = 0;
    for (size_t i = 0; i < text.len; i++)
        width += (size_t)(put_visible(escape, text.at[i]) - escape);
    return width;
}

void output_visible(struct slice text, int width)
{
    const size_t used = visible_width(text), wanted = (size_t)abs(width);
    const size_t padding = used < wanted ? wanted - used : 0;
    output_repeat(' ', width > 0 ? padding : 0);
    for (size_t i = 0; i < text.len; i++)
        output_commit(put_visible(output_room(ESCAPE_ROOM), text.at[i]));
    output_repeat(' ', width < 0 ? padding : 0);
}
