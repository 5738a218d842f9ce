/* What only the binary traces need of an input: to be read out of order, or from memory. */
#ifndef TRACE_SEEKABLE_H
#define TRACE_SEEKABLE_H

#include "common/spool.h"

/* An input that is these bytes and no more. */
struct input input_of_bytes(struct slice bytes);
/* Goes on from the start of that file, which it will close. */
bool input_become_file(struct input *input, int fd, uint64_t size);
/* These two are for a file. The first drops what is unread, and goes on at that offset. */
bool input_seek(struct input *input, uint64_t offset);
/* Reads from anywhere, and returns how much. That is too little at its end, or once it is over. */
size_t input_read_at(struct input *input, uint64_t offset, char *to, size_t len);

/* By a signal or an error, so that not even a file is to be read any further. */
static inline bool input_is_over(const struct input *input)
{
    return input->state == INPUT_STOPPED || input->state == INPUT_FAILED;
}

/* Copies a live input, of which nothing has been read yet, to a file, and reads on from that. */
bool spool_input(struct input *input);

#endif
