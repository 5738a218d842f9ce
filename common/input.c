/* An input, streamed through a buffer of its own. */
#include "common/input.h"

#include "common/interrupt.h"
#include "common/memory.h"
#include "common/output.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

/* Large enough to make system calls rare, small enough to stay in the processor's cache. */
enum { READ_SIZE = 1 << 17, PAGE = 4096 };

static bool open_input(struct input *input)
{
    struct stat status;
    do
        input->fd = input->name != input->path ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 3)
                                               : open(input->path, O_RDONLY | O_CLOEXEC);
    while (input->fd < 0 && errno == EINTR && !interrupt_ends_input(false));
    if (input->fd < 0 || fstat(input->fd, &status) != 0)
        return errno != EINTR && input_fail(input, 0, "%s", strerror(errno));
    if (S_ISDIR(status.st_mode))
        return input_fail(input, 0, "%s; name the files in it", strerror(EISDIR));
    input->size = S_ISREG(status.st_mode) ? (uint64_t)status.st_size : 0;
    input->kind = S_ISFIFO(status.st_mode) || S_ISSOCK(status.st_mode) ? INPUT_PIPE
                  : input->size > 0                                    ? INPUT_FILE
                                                                       : INPUT_DEVICE;
    interrupt_catch();
    return true;
}

void input_each(const char *const *paths, void (*read)(void *context, struct input *input),
                void *context)
{
    /* Every read lands at one aligned address, and what was left unread moves to just before. */
    char *buffer = allocate(1, 2 * PAGE + INPUT_LIMIT + READ_SIZE + SLACK + 2);
    char *landing = buffer + PAGE + INPUT_LIMIT + PAGE - (uintptr_t)buffer % PAGE;
    for (; *paths && !interrupt_ends_input(false); paths++) {
        struct input input = {.path = *paths,
                              .name = strcmp(*paths, "-") == 0 ? "stdin" : *paths,
                              .at = landing,
                              .end = landing,
                              .landing = landing};
        *landing = '\n';
        if (open_input(&input))
            read(context, &input);
        close(input.fd);
    }
    free(buffer);
}

bool input_fail(struct input *input, uint64_t line, const char *format, ...)
{
    char text[1024];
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

static bool has_shrunk(const struct input *input)
{
    struct stat status;
    return input->end_offset < input->size && fstat(input->fd, &status) == 0 &&
           (uint64_t)status.st_size < input->size;
}

/* Returns how many bytes came, as `last` did the time before. If none did, the state says why. */
static size_t read_once(struct input *input, size_t last)
{
    enum { NEARLY_A_PAGE = 3072 }; /* which a read gives that leaves more behind */
    while (input->state == INPUT_READING) {
        /* Devices do not all answer poll truthfully, so any read of a live input may be a pause. */
        if (input_is_live(input) && input->on_pause)
            input->on_pause(input->context);
        if (input_is_live(input))
            output_flush();
        if (input->rests_when_dry && input->kind == INPUT_DEVICE && last > 0 &&
            last < NEARLY_A_PAGE)
            nanosleep(&(struct timespec){.tv_nsec = 100000000}, NULL);
        last = 0;
        if (interrupt_ends_input(input->kind == INPUT_PIPE)) {
            input->state = INPUT_STOPPED;
            break;
        }
        const ssize_t got = read(input->fd, input->landing, READ_SIZE);
        if (got > 0)
            return (size_t)got;
        if (got == 0 && has_shrunk(input))
            input_fail(input, 0, "the file shrank while it was read; copy it first");
        else if (got == 0)
            input->state = INPUT_ENDED;
        else if (errno == EAGAIN) /* another program has left it non-blocking */
            poll(&(struct pollfd){.fd = input->fd, .events = POLLIN}, 1, -1);
        else if (errno != EINTR)
            input_fail(input, 0, "%s", strerror(errno));
    }
    return 0;
}

bool input_more(struct input *input)
{
    if (input->state != INPUT_READING)
        return false;
    const size_t last = (size_t)(input->end - input->landing);
    input->at = memmove(input->landing - input_len(input), input->at, input_len(input));
    input->end = input->landing;
    const size_t len = read_once(input, last);
    input->landing[len] = '\n';
    input->end += len;
    input->end_offset += len;
    for (size_t i = 0; i < len && input->head_len < sizeof input->head; i++)
        input->head[input->head_len++] = input->landing[i];
    return len > 0;
}

const char *input_complete_line(struct input *input)
{
    bool skipping = false;
    for (const char *stop = input->end;;) {
        /* A power cut leaves a run of NULs of any length, of which the end will do. */
        if (stop - input->at > INPUT_LIMIT && input->line > 0 &&
            load64(stop - READ_SIZE - PAGE, NATIVE) == 0)
            input->at = stop - READ_SIZE - PAGE;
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
        stop = scan_far(input->landing, input->end, '\n');
    }
    if (input->state != INPUT_ENDED || input_len(input) == 0) {
        input->at = input->end;
        return NULL;
    }
    input->unterminated = true;
    input->end_offset++;
    input->landing[1] = '\n';
    return input->end++;
}
