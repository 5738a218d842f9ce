/* Integers of a stated byte order at any alignment, and short copies. */
#ifndef COMMON_BYTES_H
#define COMMON_BYTES_H

#include "common/compiler.h"

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

#define EVERY_BYTE(byte) (UINT64_C(0x0101010101010101) * (uint8_t)(byte))

enum byte_order { LITTLE, BIG, NATIVE = __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ };

static inline uint16_t load16(const char *at, enum byte_order order)
{
    uint16_t value;
    memcpy(&value, at, sizeof value);
    return order == NATIVE ? value : __builtin_bswap16(value);
}

static inline uint32_t load32(const char *at, enum byte_order order)
{
    uint32_t value;
    memcpy(&value, at, sizeof value);
    return order == NATIVE ? value : __builtin_bswap32(value);
}

static inline uint64_t load64(const char *at, enum byte_order order)
{
    uint64_t value;
    memcpy(&value, at, sizeof value);
    return order == NATIVE ? value : __builtin_bswap64(value);
}

static inline void store64(char *to, uint64_t value, enum byte_order order)
{
    value = order == NATIVE ? value : __builtin_bswap64(value);
    memcpy(to, &value, sizeof value);
}

/* Returns the end of the copy. musl's memcpy takes longer to start than this takes to finish. */
static inline char *put_bytes(char *to, const char *from, size_t len)
{
    if (len > 1024) {
        memcpy(to, from, len);
    } else if (len >= 16) {
        for (size_t i = 0; i < len - 16; i += 16)
            memcpy(to + i, from + i, 16);
        memcpy(to + len - 16, from + len - 16, 16);
    } else if (len >= 8) {
        memcpy(to, from, 8);
        memcpy(to + len - 8, from + len - 8, 8);
    } else if (len >= 4) {
        memcpy(to, from, 4);
        memcpy(to + len - 4, from + len - 4, 4);
    } else if (len > 0) {
        to[0] = from[0];
        to[len / 2] = from[len / 2];
        to[len - 1] = from[len - 1];
    }
    return to + len;
}

/* Up to eight bytes as one word. Runs of one length are equal if their words are. */
static inline uint64_t pack_bytes(const char *at, size_t len)
{
    if (len >= 4)
        return load32(at, NATIVE) | (uint64_t)load32(at + len - 4, NATIVE) << 32;
    if (len > 0)
        return (uint8_t)at[0] | (uint32_t)(uint8_t)at[len / 2] << 8 |
               (uint32_t)(uint8_t)at[len - 1] << 16;
    return 0;
}

#endif
