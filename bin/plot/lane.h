/* One lane of a timeline: its intervals, of which those too short to see are summed up. */
#ifndef PLOT_LANE_H
#define PLOT_LANE_H

#include "bin/plot/picture.h"

/* In the order in which they are drawn. */
enum paint { PAINT_ASLEEP, PAINT_BLOCKED, PAINT_RUNNING, PAINT_DELAYED, PAINTS };

/* An interval, or the sum of the short ones of one paint in one column. Times are nanoseconds. */
struct stripe {
    double start, end;
    double covered; /* by the intervals of a sum; 0 for an interval */
    /* In a CPU's lane: who ran, and the tint that tells it from its neighbours. */
    uint32_t tid;
    uint8_t paint, tint, name_len;
    char name[17];
};

/* All zeros is an empty one. */
struct lane {
    ARRAY(struct stripe) stripes; /* in no order */
};

/* Leaves, for each of that many columns of the range, about one stripe of each paint. */
void lane_thin(struct lane *lane, struct range range, size_t columns);
/* The times that its stripes reach. */
struct range lane_range(const struct lane *lane);

/* Room for one more stripe. The lane keeps up to about eight for each of the columns. */
static inline struct stripe *lane_add(struct lane *lane, size_t columns)
{
    if (lane->stripes.len >= 8 * columns)
        lane_thin(lane, lane_range(lane), columns);
    return &APPEND(lane->stripes);
}

/* Writing the lanes of a timeline as a script. */

/* A lane as it is drawn. */
struct track {
    struct lane *lane;
    bool is_cpu;
    uint64_t number; /* of the CPU, or the task's tid */
    /* Of a task: its longest delay, which has its last name. One of no length is none. */
    struct stripe longest;
    double ran; /* if its delays are too short to see, its CPU time is given instead */
};

/* Draws them from the top down, over that range of nanoseconds. The CPUs come first. */
void lanes_print(const struct picture *picture, struct range range, const struct track *tracks,
                 size_t count);

#endif
