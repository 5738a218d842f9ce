/* Unlinked files under TMPDIR, for what must be read at any offset but is no file. */
#ifndef TRACE_SPOOL_H
#define TRACE_SPOOL_H

#include "common/input.h"

/* Set the first two, and leave the rest zero. The file is made at the first write. */
struct spool {
    struct input *owner; /* which any failure fails */
    const char *way_round;
    int fd;
    uint64_t size;
};

/* Each is false once the owner has failed. */
bool spool_add(struct spool *spool, struct slice bytes);
/* Copies the rest of a live input, of which nothing has been read, and has it go on from the copy's
 * start. */
bool spool_input(struct input *input);

#endif
