/*
 * st-records [big]: writes a schedule trace of LITMUS^RT from lines of "TYPE CPU PID JOB A B".
 * For a name, A is the name; for parameters, A is the period. A B that is left out holds stale
 * data.
 */
#include <inttypes.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void put(uint64_t value, int size, bool big)
{
    for (int i = 0; i < size; i++)
        putchar((int)(value >> 8 * (big ? size - 1 - i : i) & 0xff));
}

static uint64_t number(const char *word)
{
    return word ? strtoull(word, NULL, 10) : UINT64_C(0x5a5a5a5a5a5a5a5a);
}

int main(int argc, char **argv)
{
    const bool big = argc > 1 && strcmp(argv[1], "big") == 0;
    for (char line[256]; fgets(line, sizeof line, stdin);) {
        const uint64_t type = number(strtok(line, " \n"));
        put(type, 1, big);
        for (int size = 1; size <= 4; size *= 2)
            put(number(strtok(NULL, " \n")), size, big);
        const char *word = strtok(NULL, " \n");
        if (type == 1 && word) {
            for (size_t i = 0; i < 16; i++)
                putchar(i <= strlen(word) ? word[i] : 'x');
            continue;
        }
        put(number(word) << (type == 2 ? 32 : 0), 8, big);
        put(number(strtok(NULL, " \n")), 8, big);
    }
    return fflush(stdout) != 0;
}
