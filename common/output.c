/* Standard output, buffered. */
#include "common/output.h"

#include "common/interrupt.h"

#include <errno.h>
#include <limits.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

struct output output;

bool write_fully(int fd, struct slice bytes)
{
    for (unsigned since = interrupt_ticks(); bytes.len > 0;) {
        const ssize_t written = write(fd, bytes.at, bytes.len);
        if (written >= 0) {
            bytes = slice_between(bytes.at + written, slice_end(bytes));
            since = interrupt_ticks();
        } else if ((errno != EAGAIN && errno != EINTR) || interrupt_gives_up(since)) {
            return false;
        } else if (errno == EAGAIN) { /* ssh leaves a terminal that it shares non-blocking */
            poll(&(struct pollfd){.fd = fd, .events = POLLOUT}, 1, -1);
        }
    }
    return true;
}

/* The lines that end within `most` bytes, or else the first, which need not have an end. */
static struct slice first_lines(struct slice text, size_t most)
{
    size_t len = text.len < most ? text.len : most;
    while (len > 0 && text.at[len - 1] != '\n')
        len--;
    const char *stop = len > 0 ? text.at + len - 1 : memchr(text.at, '\n', text.len);
    return stop ? slice_between(text.at, stop + 1) : text;
}

void output_make_room(size_t len)
{
    struct stat status;
    struct slice rest = {output.bytes, output.len};
    const bool is_pipe =
        rest.len > PIPE_BUF && fstat(STDOUT_FILENO, &status) == 0 && S_ISFIFO(status.st_mode);
    for (output.len = 0; rest.len > 0;) {
        const struct slice part =
            output.is_raw ? rest : first_lines(rest, is_pipe ? PIPE_BUF : OUTPUT_SIZE);
        if (!output.is_raw && part.at[part.len - 1] != '\n' && part.len + len <= OUTPUT_SIZE)
            break;
        if (!write_fully(STDOUT_FILENO, part))
            output.on_failure(errno);
        rest = slice_between(slice_end(part), slice_end(rest));
    }
    memmove(output.bytes, rest.at, output.len = rest.len);
}

void output_text(struct slice text)
{
    for (size_t room; text.len > (room = OUTPUT_SIZE - output.len); output_make_room(1)) {
        output_commit(put_bytes(output.bytes + output.len, text.at, room));
        text = (struct slice){text.at + room, text.len - room};
    }
    output_commit(put_bytes(output.bytes + output.len, text.at, text.len));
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
    output_make_room(len + 1);
    va_start(arguments, format);
    if (len < OUTPUT_SIZE)
        output.len += (size_t)vsnprintf(output.bytes + output.len, len + 1, format, arguments);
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
