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

static void check_spans(const char *at, char byte)
{
    const char other = (char)(byte & 0x7f);
    const uint64_t one = scan_span(at, byte, byte), two = scan_span(at, byte, other);
    for (size_t i = 0; i < SCAN_SPAN; i++) {
        expect((one >> i & 1) == (at[i] == byte), "scan_span");
        expect((two >> i & 1) == (at[i] == byte || at[i] == other), "scan_span of two");
    }
}

static bool may_start(const char *at, const char *word)
{
    return at[0] == word[0] && at[2] == word[2];
}

static void check_towards(const char *at, const char *end, char byte)
{
    const char one[] = {byte, 0, byte}, other[] = {(char)(byte + 1), 0, (char)(byte - 1)};
    for (int with_words = 0; with_words < 2; with_words++) {
        uint64_t lines = 0;
        const char *stop = scan_towards(at, end, with_words ? one : NULL, other, &lines),
                   *place = at;
        for (; place < end && !(with_words && (may_start(place, one) || may_start(place, other)));
             place++)
            lines -= place < stop && *place == '\n';
        expect(lines == 0 && stop <= place && place - stop < SCAN_SPAN, "scan_towards");
    }
}

static void check_searches(const char *at, const char *end, char byte)
{
    const char stops[] = {byte, '<', '>', '&'};
    const char *first = end, *special = end, *past_blanks = end, *unprintable = end;
    for (const char *place = end; place-- > at;) {
        first = *place == byte ? place : first;
        past_blanks = *place != ' ' && *place != '\t' ? place : past_blanks;
        unprintable = (int8_t)*place < ' ' ? place : unprintable;
        if (memchr(stops, *place, sizeof stops) || ((int8_t)*place < ' ' && *place != '\n'))
            special = place;
    }
    expect(scan_near(at, end, byte) == first, "scan_near");
    expect(scan_far(at, end, byte) == first, "scan_far");
    expect(scan_far_unprintable(at, end) == unprintable, "scan_far_unprintable");
    expect(scan_special(at, end, stops, '\n') == special, "scan_special");
    expect(past_blanks == end || scan_past_blanks(at) == past_blanks, "scan_past_blanks");
    check_towards(at, end, byte);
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
            check_spans(last - offset, (char)value);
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
