/* A delay with its causes, and the two ways in which it is printed. */
#ifndef BLAME_EXPLANATION_H
#define BLAME_EXPLANATION_H

#include "bin/blame/shares.h"
#include "bin/sched/view.h"

#define EXPLANATION_COLUMNS \
    "start_nsec,delay_nsec,state,tid,prio,task,held_nsec,cpu,holder_tid,holder_prio,holder," \
    "waker_tid,waker"

struct explanation {
    struct interval delay;
    struct holder task, waker;
    size_t count;
    struct share shares[]; /* the longest first */
};

static inline size_t explanation_size(size_t shares)
{
    return sizeof(struct explanation) + shares * sizeof(struct share);
}

/* A row for each share. */
void explanation_print_rows(const struct view *view, const struct explanation *explanation);
/* A paragraph for people, which fits a serial console. */
void explanation_print_report(const struct explanation *explanation);

#endif
