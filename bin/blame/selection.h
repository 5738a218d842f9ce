/* Which results are printed: those over a length as they come, or the longest few at the end. */
#ifndef BLAME_SELECTION_H
#define BLAME_SELECTION_H

#include "bin/sched/pass.h"

/* All zeros is what neither --top nor --over has changed. */
struct selection_options {
    uint64_t top, over;
    bool has_over;
};

/* Of equal durations, the earlier moment ranks first. */
struct ranked {
    uint64_t duration, moment;
    void *result;
};

/* A result is a record of the program's that begins with a struct interval. */
struct selection {
    /* The program sets these, and leaves the rest zero. */
    struct selection_options options;
    void *context;
    size_t (*size)(const void *result);
    void (*print)(void *context, const void *result);
    /* If set, gives what is kept in place of a result that is still among the longest. */
    const void *(*renew)(void *context, const void *result);

    struct pass *pass;
    uint64_t most;                /* that are printed at the end, or 0 if all are as they come */
    ARRAY(struct ranked) longest; /* of the results that were released */
    struct ranked last;           /* once there are enough of those, the one that must be beaten */
    /* By risk: so many pending results are this long that no shorter one can be printed. */
    uint64_t bars[RISKS];
};

/* False unless the option is --top or --over. */
bool selection_option(struct selection_options *options, const char *option);
/* It takes the pass's pending for its own. */
struct stage selection_stage(struct selection *selection, struct pass *pass);

/* Whether each result is printed as it comes. */
static inline bool selection_streams(const struct selection *selection)
{
    return selection->most == 0;
}

/* Whether a result of that length and stamp may be printed. */
static inline bool selection_admits(const struct selection *selection,
                                    const struct interval *interval)
{
    return interval->duration >= selection->options.over &&
           interval->duration > selection->bars[interval->stamp.risk];
}

void selection_add(struct selection *selection, const void *result);

#endif
