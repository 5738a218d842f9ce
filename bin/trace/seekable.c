/* Reading an input at any offset. */
#include "bin/trace/seekable.h"

#include "common/interrupt.h"

#include <errno.h>
#include <unistd.h>

struct input input_of_bytes(struct slice bytes)
{
    return (struct input){.at = bytes.at,
                          .end = slice_end(bytes),
                          .end_offset = bytes.len,
                          .size = bytes.len,
                          .state = INPUT_ENDED};
}

bool input_seek(struct input *input, uint64_t offset)
{
    input->at = input->end;
    input->end_offset = offset;
    if (input->state == INPUT_ENDED)
        input->state = INPUT_READING;
    return lseek(input->fd, (off_t)offset, SEEK_SET) >= 0 ||
           input_fail(input, 0, "%s", strerror(errno));
}

bool input_become_file(struct input *input, int fd, uint64_t size)
{
    close(input->fd);
    input->fd = fd;
    input->kind = INPUT_FILE;
    input->size = size;
    return input_seek(input, 0);
}

size_t input_read_at(struct input *input, uint64_t offset, char *to, size_t len)
{
    size_t done = 0;
    if (input->state != INPUT_FAILED && interrupt_ends_input(false))
        input->state = INPUT_STOPPED;
    for (ssize_t got = 1; done < len && got != 0 && !input_is_over(input);) {
        if ((got = pread(input->fd, to + done, len - done, (off_t)(offset + done))) >= 0)
            done += (size_t)got;
        else if (errno != EINTR)
            input_fail(input, 0, "%s", strerror(errno));
    }
    return done;
}

bool spool_input(struct input *input)
{
    struct spool spool = {.owner = input, .way_round = "name the file in place of a pipe"};
    while (spool_add(&spool, input_take(input, input_len(input))) && input_more(input))
        continue;
    if (!input_is_over(input))
        return input_become_file(input, spool.fd, spool.size);
    close(spool.fd);
    return false;
}
