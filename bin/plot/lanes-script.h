/* Writing the lanes of a timeline as a script. */
#ifndef PLOT_LANES_SCRIPT_H
#define PLOT_LANES_SCRIPT_H

#include "bin/plot/lane.h"

/* A lane as it is drawn. */
struct track {
    struct lane *lane;
    bool is_cpu;
    uint64_t number; /* of the CPU, or the task's tid */
    /* Of a task: its longest delay, which has its name. One of no length is none. */
    struct stripe longest;
};

/* Draws them from the top down, over that range of nanoseconds. The CPUs come first. */
void lanes_print(const struct picture *picture, struct range range, const struct track *tracks,
                 size_t count);

#endif
