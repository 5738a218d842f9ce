/* The stretches in which interrupts hold the CPU of a running task, each as a delay. */
#ifndef BLAME_INTERRUPTIONS_H
#define BLAME_INTERRUPTIONS_H

#include "bin/blame/explanation.h"
#include "bin/sched/pass.h"

struct interruption {
    enum { NOT_INTERRUPTED, IS_HELD, MAY_GO_ON } phase;
    uint64_t start, end;
};

/* Set the first four, and leave the rest zero. */
struct interruptions {
    struct pass *pass;
    struct history *history;
    /* It is given each that the filters keep, as a struct unexplained. */
    void (*take)(void *context, const struct delay *delay);
    void *context;

    ARRAY(struct interruption) of_cpu;
    ARRAY(uint32_t) ending; /* the CPUs whose interruption may go on, in the order of their ends */
    struct buffer delay;
};

/* It must follow the history's. */
struct stage interruptions_stage(struct interruptions *interruptions);
/* Has the next trim keep the history of those that are under way. */
void interruptions_keep_history(const struct interruptions *interruptions);

#endif
