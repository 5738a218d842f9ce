/* An unlinked file under TMPDIR, for what is too large for memory and must be read again. */
#ifndef COMMON_SPOOL_H
#define COMMON_SPOOL_H

#include "common/input.h"

/* Set the first two, and leave the rest zero. The file is made at the first write. */
struct spool {
    struct input *owner; /* which any failure fails */
    const char *way_round;
    int fd;
    uint64_t size;
};

/* False once the owner has failed. */
bool spool_add(struct spool *spool, struct slice bytes);

#endif
