/*
 * What damage withdraws. The timeline counts its events from 1, and that count is an event's
 * moment. Unlike a time, it follows the order of the input whatever the clocks do.
 */
#ifndef SCHED_GAP_H
#define SCHED_GAP_H

#include <stdint.h>

/* What can withdraw a result. Each risk includes those before it. */
enum risk {
    RISK_NONE,
    RISK_STRAY,   /* the time of the event that ended it may prove stray */
    RISK_LOSS,    /* a delay or sleep of a followed task, which only a loss withdraws */
    RISK_ANY_GAP, /* any other delay or sleep, which a gap that nothing marks withdraws too */
    RISKS,
};

/* When a result was made, and its risk. */
struct stamp {
    uint64_t moment;
    enum risk risk;
};

/* It withdraws the results of these moments whose risk is at least this, which so says what kind of
 * gap it is. */
struct gap {
    uint64_t first, last;
    enum risk risk;
    uint64_t since; /* the time at which it began */
};

#endif
