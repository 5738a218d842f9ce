/* The headers of zstd's frames and blocks, as RFC 8878 gives them. */
#include "bin/trace/zstd-blocks.h"

/* The magic, a byte of flags, and then a window, a dictionary and a size if the flags say so. */
static size_t frame_header_size(uint8_t flags)
{
    const bool is_single = flags & 0x20;
    const unsigned dictionary = flags & 3, content = flags >> 6;
    return 5U + !is_single + (1U << dictionary >> 1) + (content > 0 ? 1U << content : is_single);
}

size_t zstd_count_whole(struct zstd_blocks *blocks, struct slice bytes)
{
    enum { BLOCK_HEADER = 3, REPEATED_BYTE = 1, CHECKSUM = 4 };
    for (size_t done = 0, size;; done += size) {
        const uint8_t *at = (const uint8_t *)bytes.at + done;
        const size_t left = bytes.len - done;
        if (!blocks->in_frame) {
            if (left < 5 || (size = frame_header_size(at[4])) > left)
                return done;
            *blocks = (struct zstd_blocks){true, at[4] & 4};
            continue;
        }
        if (left < BLOCK_HEADER)
            return done;
        const uint32_t header = at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16;
        const bool is_last = header & 1;
        size = BLOCK_HEADER + ((header >> 1 & 3) == REPEATED_BYTE ? 1 : header >> 3) +
               (is_last && blocks->has_checksum ? CHECKSUM : 0);
        if (size > left)
            return done;
        blocks->in_frame = !is_last;
    }
}
