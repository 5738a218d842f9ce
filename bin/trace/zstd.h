/* Unpacking through the zstd program, as tar does it. No file is made. */
#ifndef TRACE_ZSTD_H
#define TRACE_ZSTD_H

#include "common/input.h"

#include <sys/types.h>

/* Set the first four or five, and leave the rest zero. The program starts when it is first fed. */
struct zstd {
    struct input *input; /* which any failure fails */
    const char *way_round;
    /* It fails the input to stop the rest. */
    void (*on_output)(void *context, struct slice unpacked);
    void *context;
    bool has_many_frames;
    unsigned progress_at; /* the tick at which it last took or gave bytes */
    pid_t pid;
    char *received;
    int socket;
};

/* Each is false once the input has failed. */
bool zstd_feed(struct zstd *zstd, struct slice packed);
/* Takes the rest of the output, and waits for the program. It may be fed anew after that. */
bool zstd_finish(struct zstd *zstd, uint64_t offset);

#endif
