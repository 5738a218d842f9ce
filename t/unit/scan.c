/*
 * Compares common/scan.h with plain loops: every byte value, alignment and length, in a buffer
 * whose slack ends where memory does. Prints the width that it was built with.
 */
#include "common/scan.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

enum { SIZE = 1 << 14 };

static void expect(bool holds, const char *what)
{
    if (!holds) {
        fprintf(stderr, "scan: %s differs from a plain loop\n", what);
        exit(1);
    }
}

static void check_blocks(const char *at, char byte)
{
    const char limit = (char)(byte & 0x7f);
    for (size_t i = 0; i < SCAN_WIDTH; i++) {
        expect((scan_bits(scan_equal(at, byte)) >> i & 1) == (at[i] == byte), "scan_equal");
        expect((scan_bits(scan_outside(at, limit)) >> i & 1) == ((int8_t)at[i] < (int8_t)limit),
               "scan_outside");
    }
    expect(scan_bits(scan_equal(at, byte)) <= SCAN_ALL, "scan_bits");
    const uint64_t one = scan_span(at, byte), two = scan_span_either(at, byte, limit);
    for (size_t i = 0; i < SCAN_SPAN; i++) {
        expect((one >> i & 1) == (at[i] == byte), "scan_span");
        expect((two >> i & 1) == (at[i] == byte || at[i] == limit), "scan_span_either");
    }
}

static void check_searches(const char *at, const char *end, char byte)
{
    const char *first = end;
    size_t count = 0;
    for (const char *place = end; place-- > at;) {
        first = *place == byte ? place : first;
        count += *place == byte;
    }
    expect(scan_near(at, end, byte) == first, "scan_near");
    expect(scan_far(at, end, byte) == first, "scan_far");
    expect(scan_count(at, end, byte) == count, "scan_count");
}

int main(void)
{
    const size_t page = (size_t)sysconf(_SC_PAGESIZE), size = (SIZE + page - 1) / page * page;
    char *buffer = aligned_alloc(page, size + page);
    if (!buffer || mprotect(buffer + size, page, PROT_NONE) != 0)
        return 2;
    const char *last = buffer + size - SLACK;
    uint32_t random = 1;
    for (unsigned value = 0; value < 256; value++) {
        /* The byte among its neighbours in value, which is where tricks with words go wrong. */
        for (size_t i = 0; i < size; i++) {
            random = random * 1664525 + 1013904223;
            const unsigned near[] = {value + 1, value - 1, value ^ 0x80, random >> 16};
            buffer[i] =
                (char)((random >> 24) % (1 + value % 200) == 0 ? value : near[random >> 8 & 3]);
        }
        for (size_t offset = 0; offset < 3 * (size_t)SCAN_SPAN; offset++) {
            check_blocks(last - offset, (char)value);
            check_searches(last - offset, last, (char)value);
            check_searches(buffer + value % SCAN_SPAN, buffer + value % SCAN_SPAN + offset,
                           (char)value);
        }
        check_searches(buffer, last, (char)value);
    }
    mprotect(buffer + size, page, PROT_READ | PROT_WRITE);
    free(buffer);
    printf("%d\n", SCAN_WIDTH);
    return 0;
}
