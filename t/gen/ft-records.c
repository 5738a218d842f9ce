/*
 * ft-records [classic] [big]: writes a Feather-Trace file from lines of "TIME EVENT [word ...]".
 * The words are cpu=N, pid=N, seq=N, be (best effort, not real-time), irq, and hole (before the
 * record).
 */
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct format {
    bool classic, big;
};

static void put(const struct format *format, uint64_t value, int size)
{
    for (int i = 0; i < size; i++)
        putchar((int)(value >> 8 * (format->big ? size - 1 - i : i) & 0xff));
}

static uint64_t number_after(const char *line, const char *key)
{
    const char *at = strstr(line, key);
    return at ? strtoull(at + strlen(key), NULL, 10) : 0;
}

/* A current record gets an irq count of 1, which is enough to tell the layout. */
static unsigned flags_of(const struct format *format, const char *line)
{
    const unsigned type = strstr(line, " be") == NULL, irq = strstr(line, " irq") != NULL;
    if (format->classic)
        return type;
    return format->big ? type << 6 | irq << 5 | 1 : type | irq << 2 | 1 << 3;
}

int main(int argc, char **argv)
{
    struct format format = {false, false};
    uint32_t sequence = UINT32_MAX - 2; /* so that every trace wraps around */
    char line[256];
    for (int i = 1; i < argc; i++) {
        format.classic |= strcmp(argv[i], "classic") == 0;
        format.big |= strcmp(argv[i], "big") == 0;
    }
    while (fgets(line, sizeof line, stdin)) {
        char *rest = NULL;
        put(&format, strtoull(line, &rest, 10), format.classic ? 8 : 6);
        put(&format, number_after(line, "pid="), format.classic ? 0 : 2);
        sequence += strstr(line, " hole") ? 5 : 1;
        if (strstr(line, "seq="))
            sequence = (uint32_t)number_after(line, "seq=");
        put(&format, sequence, 4);
        put(&format, number_after(line, "cpu="), 1);
        put(&format, strtoull(rest, NULL, 10), 1);
        put(&format, flags_of(&format, line), 1);
        put(&format, 0xee, 1);
    }
    return fflush(stdout) != 0;
}
