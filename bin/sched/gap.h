/*
 * What damage withdraws. The timeline counts its events from 1, and that count is an event's
 * moment. Unlike a time, it follows the order of the input whatever the clocks do.
 */
#ifndef SCHED_GAP_H
#define SCHED_GAP_H

#include <stdint.h>

/* What can withdraw a result. */
enum risk { RISK_NONE, RISK_ANY_GAP, RISKS };

/* When a result was made, and its risk. */
struct stamp {
    uint64_t moment;
    enum risk risk;
};

/* It withdraws the results of these moments whose risk is at least this. */
struct gap {
    uint64_t first, last;
    enum risk risk;
    uint64_t since; /* the time at which it began */
};

#endif
