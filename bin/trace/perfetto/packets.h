/* The packets of a Perfetto trace, of which only the heads and a few small fields are read. */
#ifndef PERFETTO_PACKETS_H
#define PERFETTO_PACKETS_H

#include "common/input.h"

struct packet {
    uint64_t offset;
    uint64_t time, writer;
    bool is_foreign; /* it is of another machine */
    bool is_first;   /* of its writer */
    bool follows_drop, is_compressed;
    /* Its bundle of one CPU's events, unless the length is 0. */
    uint64_t bundle_offset;
    size_t bundle_len;
    /* What it says of the whole trace. */
    bool starts_tracing, keeps_older, has_overwritten, has_new_kernel;
};

struct packets {
    struct input *input;
    /* If set, it is shown the bytes of each bundle, before the rest of its packet is read. */
    void (*on_bundle)(void *context, struct slice bytes);
    void *context;
    const char *fault; /* why the last could not be read, or NULL at the file's end */
};

/* Whether the input, of which nothing has been read, starts with a packet. */
bool packets_begin(struct input *input);
/* Reads the packet at the input's offset. */
bool packets_next(struct packets *packets, struct packet *packet);

#endif
