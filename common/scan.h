/*
 * Finding bytes, many at a time. This is the only file that knows the machine. The block_
 * functions are its own: they give a flag for each of SCAN_WIDTH bytes, and flags combine bitwise.
 */
#ifndef COMMON_SCAN_H
#define COMMON_SCAN_H

#include "common/slice.h"

#if (defined(__SSE2__) || (defined(__aarch64__) && defined(__ARM_NEON))) && !defined(SCAN_WORDS)
#ifdef __aarch64__
#include <arm_neon.h>
#endif
#define SPAN_LINKAGE static inline
/* A vector register. A byte's flag is all of its bits. */
typedef unsigned char scan_block __attribute__((vector_size(16), aligned(1), may_alias));

static inline scan_block block_equal(const char *at, char byte)
{
    return (scan_block)(*(const scan_block *)at == (unsigned char)byte);
}

/* Flags the control bytes, and those that are not ASCII. */
static inline scan_block block_unprintable(const char *at)
{
    return (scan_block)((signed char __attribute__((vector_size(16)))) * (const scan_block *)at <
                        ' ');
}

/* Bit i is the flag of byte i. */
static inline uint32_t block_bits(scan_block flags)
{
#ifdef __aarch64__
    const uint8x16_t bits = (uint8x16_t)flags & (uint8x16_t)vdupq_n_u64(0x8040201008040201);
    return vaddv_u8(vget_low_u8(bits)) | (uint32_t)vaddv_u8(vget_high_u8(bits)) << 8;
#else
    return (uint32_t)__builtin_ia32_pmovmskb128((char __attribute__((vector_size(16))))flags);
#endif
}

#define BLOCK_ONES(flags) (-(flags))

#else
/* A span of words takes a kilobyte of code, so its callers share one copy. */
#define SPAN_LINKAGE static __attribute__((noinline, unused))
/* A machine word. A byte's flag is its top bit. */
typedef size_t scan_block;
#define BLOCK_AT(at) (sizeof(scan_block) == 8 ? (scan_block)load64(at, LITTLE) : load32(at, LITTLE))

static inline scan_block block_equal(const char *at, char byte)
{
    const scan_block low = (scan_block)EVERY_BYTE(0x7f);
    const scan_block difference = BLOCK_AT(at) ^ (scan_block)EVERY_BYTE(byte);
    return ~(((difference & low) + low) | difference | low);
}

static inline scan_block block_unprintable(const char *at)
{
    const scan_block top = (scan_block)EVERY_BYTE(0x80);
    return (~((BLOCK_AT(at) | top) - (scan_block)EVERY_BYTE(' ')) | BLOCK_AT(at)) & top;
}

static inline uint32_t block_bits(scan_block flags)
{
    /* The product holds every flag in its top bits, side by side. */
    return (uint32_t)(flags * (scan_block)0x0002040810204081 >> 7 * sizeof flags);
}

#define BLOCK_ONES(flags) ((flags) >> 7)
#endif

enum { SCAN_WIDTH = sizeof(scan_block), SCAN_SPAN = SLACK / 2 };
#define FOR_EACH_BLOCK(i) \
    _Pragma("GCC unroll 16") for (size_t i = 0; (i) < SCAN_SPAN; (i) += SCAN_WIDTH)

/* Bit i is set if at[i] is `byte` or `other`, for SCAN_SPAN bytes. */
SPAN_LINKAGE uint64_t scan_span(const char *at, char byte, char other)
{
    uint64_t bits = 0;
    FOR_EACH_BLOCK (i)
        bits |= (uint64_t)block_bits(block_equal(at + i, byte) | block_equal(at + i, other)) << i;
    return bits;
}

SPAN_LINKAGE uint64_t span_unprintable(const char *at)
{
    uint64_t bits = 0;
    FOR_EACH_BLOCK (i)
        bits |= (uint64_t)block_bits(block_unprintable(at + i)) << i;
    return bits;
}

/* Returns the first byte from `at` for which `bits` has a bit, or `end` if that comes first. */
#define RETURN_FIRST(bits, width) \
    for (uint64_t found; at < end; at += (width)) \
        if ((found = (bits)) != 0) \
            return at + __builtin_ctzll(found) < end ? at + __builtin_ctzll(found) : end; \
    return end

/* The first `byte`, or `end`: for one that is likely to be near. */
static inline const char *scan_near(const char *at, const char *end, char byte)
{
    RETURN_FIRST(block_bits(block_equal(at, byte)), SCAN_WIDTH);
}

/* The same, for one that is likely to be a line away. */
static inline const char *scan_far(const char *at, const char *end, char byte)
{
    RETURN_FIRST(scan_span(at, byte, byte), SCAN_SPAN);
}

static inline const char *scan_far_unprintable(const char *at, const char *end)
{
    RETURN_FIRST(span_unprintable(at), SCAN_SPAN);
}

/* The first byte that is one of the four `stops`, or is unprintable and not `allowed`; or `end`. */
static inline const char *scan_special(const char *at, const char *end, const char stops[4],
                                       char allowed)
{
    RETURN_FIRST(block_bits((block_unprintable(at) & ~block_equal(at, allowed)) |
                            block_equal(at, stops[0]) | block_equal(at, stops[1]) |
                            block_equal(at, stops[2]) | block_equal(at, stops[3])),
                 SCAN_WIDTH);
}

/* The first byte that is neither a space nor a tab. There must be one, as a line's newline is. */
static inline const char *scan_past_blanks(const char *at)
{
    for (uint32_t others;; at += SCAN_WIDTH)
        if ((others = block_bits(block_equal(at, ' ') | block_equal(at, '\t')) ^
                      ((1U << SCAN_WIDTH) - 1)) != 0)
            return at + __builtin_ctz(others);
}

/*
 * Passes over the whole spans in which neither word can start, judged by its first and third
 * letters, and adds their newlines to *lines. Without words, it only counts.
 */
static inline const char *scan_towards(const char *at, const char *end, const char *one,
                                       const char *other, uint64_t *lines)
{
    for (bool found = false; !found && end - at >= SCAN_SPAN;) {
        scan_block sums = {0};
        uint8_t lanes[SCAN_WIDTH];
        /* No lane may pass 255. */
        for (int left = 255 * SCAN_WIDTH / SCAN_SPAN; left > 0 && end - at >= SCAN_SPAN;
             left--, at += SCAN_SPAN) {
            scan_block words = {0}, newlines = {0};
            FOR_EACH_BLOCK (i) {
                if (one)
                    words |= (block_equal(at + i, one[0]) & block_equal(at + i + 2, one[2])) |
                             (block_equal(at + i, other[0]) & block_equal(at + i + 2, other[2]));
                newlines += BLOCK_ONES(block_equal(at + i, '\n'));
            }
            if ((found = block_bits(words) != 0))
                break;
            sums += newlines;
        }
        memcpy(lanes, &sums, sizeof lanes);
        for (size_t i = 0; i < sizeof lanes; i++)
            *lines += lanes[i];
    }
    return at;
}

#endif
