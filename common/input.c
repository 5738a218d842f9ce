/* One input at a time, streamed through one buffer. */
#include "common/input.h"

#include "common/interrupt.h"
#include "common/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

/* Large enough to make system calls rare, small enough to stay in the processor's cache. */
enum { READ_SIZE = 1 << 17 };

/* Every read lands at the same aligned place, and what was left unread is moved to just before. */
static _Alignas(4096) char buffer[SCAN_SLACK * 32 + INPUT_LIMIT + READ_SIZE + SCAN_SLACK + 1];
static char *const landing = buffer + sizeof buffer - (READ_SIZE + SCAN_SLACK + 1);

bool input_open(struct input *input, const char *path)
{
    const bool is_standard = strcmp(path, "-") == 0;
    struct stat status;
    *input = (struct input){.name = is_standard ? "stdin" : path, .at = landing, .end = landing};
    *landing = '\n';
    if (interrupted())
        return false;
    input->fd = is_standard ? dup(STDIN_FILENO) : open(path, O_RDONLY);
    if (input->fd < 0 || fstat(input->fd, &status) != 0)
        return !interrupted() && input_fail(input, 0, "%s", strerror(errno));
    if (S_ISDIR(status.st_mode)) {
        close(input->fd);
        return input_fail(input, 0, "%s; name the files in it", strerror(EISDIR));
    }
    input->size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    interrupt_watch(input->fd, S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode));
    return true;
}

void input_close(struct input *input)
{
    interrupt_watch(-1, false);
    close(input->fd);
}

bool input_fail(struct input *input, uint64_t line, const char *format, ...)
{
    char text[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (input->state != INPUT_FAILED)
        report_error((struct place){input->name, line}, "%s", text);
    input->state = INPUT_FAILED;
    input->at = input->end;
    return false;
}

/* After a call that failed. A signal's handler closes the descriptor. */
static void end_by_errno(struct input *input)
{
    if (errno == EBADF && interrupted())
        input->state = INPUT_STOPPED;
    else
        input_fail(input, 0, "%s", strerror(errno));
}

bool input_more(struct input *input)
{
    if (input->state != INPUT_READING)
        return false;
    input->at = memmove(landing - input_len(input), input->at, input_len(input));
    input->end = landing;
    /* Devices do not all answer poll truthfully, so any read of a live input may be a pause. */
    if (input->size == 0)
        output_flush();
    ssize_t got;
    while ((got = read(input->fd, landing, READ_SIZE)) < 0 && (errno == EINTR || errno == EAGAIN))
        if (errno == EAGAIN) /* another program has left it non-blocking */
            poll(&(struct pollfd){.fd = input->fd, .events = POLLIN}, 1, -1);
    if (got < 0)
        end_by_errno(input);
    else if (got == 0)
        input->state = INPUT_ENDED;
    const size_t len = got > 0 ? (size_t)got : 0;
    landing[len] = '\n';
    input->end += len;
    input->end_offset += len;
    for (size_t i = 0; i < len && input->head_len < sizeof input->head; i++)
        input->head[input->head_len++] = landing[i];
    return len > 0;
}

bool input_skip(struct input *input, uint64_t len)
{
    while (len > input_len(input)) {
        len -= input_len(input);
        input->at = input->end;
        if (!input_more(input))
            return false;
    }
    input->at += len;
    return true;
}

void input_seek(struct input *input, uint64_t offset)
{
    input->at = input->end;
    input->end_offset = offset;
    if (lseek(input->fd, (off_t)offset, SEEK_SET) < 0)
        end_by_errno(input);
}

const char *input_complete_line(struct input *input)
{
    bool skipping = false;
    for (const char *stop = input->end;;) {
        if (stop - input->at > INPUT_LIMIT && !input->skips_long_lines) {
            input_fail(input, input->line + 1,
                       "a line is longer than the limit of 1 MiB; is this the right file?");
            return NULL;
        }
        skipping |= stop - input->at > INPUT_LIMIT;
        if (skipping)
            input->at = stop;
        if (stop < input->end)
            return stop;
        if (!input_more(input))
            break;
        stop = scan_far(landing, input->end, '\n');
    }
    if (input->state != INPUT_ENDED || input_len(input) == 0) {
        input->at = input->end;
        return NULL;
    }
    input->unterminated = true;
    input->end_offset++;
    landing[1] = '\n';
    return input->end++;
}
