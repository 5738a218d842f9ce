/* beats TIME ...: prints, for each time, the period and the times that it shows to be beats. */
#include "bin/cycle/rhythm.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    struct rhythm rhythm = {0};
    for (int i = 1; i < argc; i++) {
        const uint32_t beats = rhythm_add(&rhythm, strtoull(argv[i], NULL, 10));
        if (beats == 0)
            continue;
        printf("%" PRIu64 ":", rhythm.period);
        for (int age = RHYTHM_MEMORY; age-- > 0;)
            if (beats >> age & 1)
                printf(" %s", argv[i - age]);
        putchar('\n');
    }
    return 0;
}
