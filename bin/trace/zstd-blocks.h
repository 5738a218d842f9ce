/* Finding the ends of the blocks of zstd's frames, without unpacking them. */
#ifndef TRACE_ZSTD_BLOCKS_H
#define TRACE_ZSTD_BLOCKS_H

#include "common/slice.h"

/* Where in a stream of frames the bytes so far have ended. All zeros is its start. */
struct zstd_blocks {
    bool in_frame, has_checksum;
};

/* How many of the next bytes are whole headers and blocks. The rest must be given again. */
size_t zstd_count_whole(struct zstd_blocks *blocks, struct slice bytes);

/* zstd drops the tail of a frame that does not end. This empty block ends it. */
#define ZSTD_LAST_BLOCK SLICE("\1\0\0")

#endif
