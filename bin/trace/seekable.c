/* Reading an input at any offset. */
#include "bin/trace/seekable.h"

#include "common/interrupt.h"
#include "common/output.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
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

/* Writing an unlinked file under TMPDIR. */

static const char *folder(void)
{
    const char *path = getenv("TMPDIR");
    return path && *path ? path : "/tmp";
}

/* The signals that end the input only set a flag, so none can leave the file behind. */
static bool make_file(struct spool *spool)
{
    char path[4096];
    snprintf(path, sizeof path, "%s/tracefilters-XXXXXX", folder());
    return (spool->fd = mkstemp(path)) >= 0 && unlink(path) == 0 &&
           fcntl(spool->fd, F_SETFD, FD_CLOEXEC) == 0;
}

bool spool_add(struct spool *spool, struct slice bytes)
{
    if (bytes.len == 0)
        return true;
    const bool is_new = spool->size == 0;
    spool->size += bytes.len;
    return ((!is_new || make_file(spool)) && write_fully(spool->fd, bytes)) ||
           input_fail(
               spool->owner, 0,
               "a temporary file is needed, and cannot be written in %s: %s; set TMPDIR to a "
               "folder with room, or %s",
               folder(), strerror(errno), spool->way_round);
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
