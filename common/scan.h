/*
 * Finding bytes, many at a time. This is the only file that knows the machine.
 *
 * A test gives a block of flags, one for each of SCAN_WIDTH bytes; blocks combine bitwise.
 * Everything here may read SCAN_SLACK bytes past the end of what it searches. The input's buffer
 * and every struct buffer leave that much.
 */
#ifndef COMMON_SCAN_H
#define COMMON_SCAN_H

#include "common/bytes.h"

enum { SCAN_SPAN = 64, SCAN_SLACK = 2 * SCAN_SPAN };

#if defined(__SSE2__) && !defined(SCAN_WORDS)
#include <emmintrin.h>
#define SCAN_LINKAGE INLINE
typedef __m128i scan_block;

/* Flags the bytes that equal `byte`. */
INLINE scan_block scan_equal(const char *at, char byte)
{
    return _mm_cmpeq_epi8(_mm_loadu_si128((const void *)at), _mm_set1_epi8(byte));
}

/* Flags the bytes below `limit`, which is ASCII, and those that are not ASCII. */
INLINE scan_block scan_outside(const char *at, char limit)
{
    return _mm_cmplt_epi8(_mm_loadu_si128((const void *)at), _mm_set1_epi8(limit));
}

/* Bit i is the flag of byte i. */
INLINE uint32_t scan_bits(scan_block flags)
{
    return (uint32_t)_mm_movemask_epi8(flags);
}

/* Adds one to each byte of `sums` that is flagged. */
INLINE scan_block scan_add(scan_block sums, scan_block flags)
{
    return _mm_sub_epi8(sums, flags);
}

#elif defined(__aarch64__) && defined(__ARM_NEON) && !defined(SCAN_WORDS)
#include <arm_neon.h>
#define SCAN_LINKAGE INLINE
typedef uint8x16_t scan_block;

INLINE scan_block scan_equal(const char *at, char byte)
{
    return vceqq_u8(vld1q_u8((const uint8_t *)at), vdupq_n_u8((uint8_t)byte));
}

INLINE scan_block scan_outside(const char *at, char limit)
{
    return vcltq_s8(vld1q_s8((const int8_t *)at), vdupq_n_s8((int8_t)limit));
}

INLINE uint32_t scan_bits(scan_block flags)
{
    const scan_block bits = flags & vreinterpretq_u8_u64(vdupq_n_u64(0x8040201008040201));
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
}

INLINE scan_block scan_add(scan_block sums, scan_block flags)
{
    return vsubq_u8(sums, flags);
}

#else
/* A span of words takes a kilobyte of code, so its callers share one copy. */
#define SCAN_LINKAGE static __attribute__((noinline, unused))
/* A machine word. A byte's flag is its top bit. */
typedef size_t scan_block;

INLINE scan_block scan_word(const char *at)
{
    return sizeof(scan_block) == 8 ? (scan_block)load64(at, LITTLE) : load32(at, LITTLE);
}

INLINE scan_block scan_equal(const char *at, char byte)
{
    const scan_block low = (scan_block)EVERY_BYTE(0x7f);
    const scan_block difference = scan_word(at) ^ (scan_block)EVERY_BYTE(byte);
    return ~(((difference & low) + low) | difference | low);
}

INLINE scan_block scan_outside(const char *at, char limit)
{
    const scan_block top = (scan_block)EVERY_BYTE(0x80);
    return (~((scan_word(at) | top) - (scan_block)EVERY_BYTE(limit)) | scan_word(at)) & top;
}

INLINE uint32_t scan_bits(scan_block flags)
{
    /* The product holds every flag in its top bits, side by side. */
    return (uint32_t)(flags * (scan_block)0x0002040810204081 >> 7 * sizeof flags);
}

INLINE scan_block scan_add(scan_block sums, scan_block flags)
{
    return sums + (flags >> 7);
}
#endif

enum { SCAN_WIDTH = sizeof(scan_block), SCAN_ALL = (1 << SCAN_WIDTH) - 1 };

INLINE uint64_t scan_unrolled(const char *at, char byte, char other)
{
    uint64_t bits = 0;
#pragma GCC unroll 16
    for (size_t i = 0; i < SCAN_SPAN; i += SCAN_WIDTH)
        bits |= (uint64_t)scan_bits(scan_equal(at + i, byte) | scan_equal(at + i, other)) << i;
    return bits;
}

/* Bit i is set if at[i] is `byte` or `other`, for SCAN_SPAN bytes. */
SCAN_LINKAGE uint64_t scan_span_either(const char *at, char byte, char other)
{
    return scan_unrolled(at, byte, other);
}

SCAN_LINKAGE uint64_t scan_span(const char *at, char byte)
{
    return scan_unrolled(at, byte, byte);
}

/* The byte that the lowest of `bits` stands for, or `end` if that comes first. */
INLINE const char *scan_first(const char *at, const char *end, uint64_t bits)
{
    at += __builtin_ctzll(bits);
    return at < end ? at : end;
}

/* The first `byte`, or `end`: for one that is likely to be near. */
INLINE const char *scan_near(const char *at, const char *end, char byte)
{
    for (; at < end; at += SCAN_WIDTH) {
        const uint32_t bits = scan_bits(scan_equal(at, byte));
        if (bits != 0)
            return scan_first(at, end, bits);
    }
    return end;
}

/* The same for one that is likely to be a line away. */
INLINE const char *scan_far(const char *at, const char *end, char byte)
{
    for (; at < end; at += SCAN_SPAN) {
        const uint64_t bits = scan_span(at, byte);
        if (bits != 0)
            return scan_first(at, end, bits);
    }
    return end;
}

static inline size_t scan_count(const char *at, const char *end, char byte)
{
    size_t count = 0;
    while (end - at >= SCAN_SPAN) {
        scan_block sums = {0};
        uint8_t lanes[SCAN_WIDTH];
        /* No lane may pass 255. */
        for (size_t left = 255 * SCAN_WIDTH / SCAN_SPAN; left > 0 && end - at >= SCAN_SPAN; left--)
#pragma GCC unroll 16
            for (size_t i = 0; i < SCAN_SPAN; i += SCAN_WIDTH, at += SCAN_WIDTH)
                sums = scan_add(sums, scan_equal(at, byte));
        memcpy(lanes, &sums, sizeof lanes);
        for (size_t i = 0; i < sizeof lanes; i++)
            count += lanes[i];
    }
    for (; at < end; at++)
        count += *at == byte;
    return count;
}

#endif
