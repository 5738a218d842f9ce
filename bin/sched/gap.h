/*
 * A gap is a stretch of the trace in which some CPU's events are missing. Any task may have run
 * there unseen, so a delay that ended meanwhile may be false, and the gap withdraws it.
 *
 * The timeline counts its events from 1, and that count is an event's moment. Unlike a time, it
 * follows the order of the input whatever the clocks do. Here is a gap on CPU 1:
 *
 *     moment 1   CPU 1 switches to A, which ends A's delay
 *     moment 2   CPU 0 wakes B
 *     moment 3   CPU 0 switches to B, which ends B's delay
 *     moment 4   CPU 1 says that it has lost events
 *     moment 5   CPU 0 switches to C
 *
 * CPU 1 is known to be sound up to its last switch, so the gap has the moments 2 to 4. A's delay is
 * stamped 1, and stands. B's is stamped 3, and is withdrawn: B may have run on CPU 1 long before,
 * and been woken again. C's delay was still open at the loss, so it is forgotten and never ends.
 */
#ifndef SCHED_GAP_H
#define SCHED_GAP_H

#include <stdbool.h>
#include <stdint.h>

/* What can withdraw a result. A result with one of these risks has the earlier ones too. */
enum risk {
    RISK_NONE,
    RISK_STRAY,   /* the event that ended it may prove to have a wrong time */
    RISK_LOSS,    /* a loss of events; the recording is otherwise whole for its task */
    RISK_ANY_GAP, /* also a hidden gap, of which the trace does not tell */
    RISKS,
};

/* When a result was made, and what can withdraw it. */
struct stamp {
    uint64_t moment;
    enum risk risk;
};

struct gap {
    uint64_t first, last; /* moments */
    enum risk risk;       /* its kind, given as the least risk that it touches */
    uint64_t since;       /* the time at which it began */
};

static inline bool gap_withdraws(const struct gap *gap, struct stamp stamp)
{
    return gap->first <= stamp.moment && stamp.moment <= gap->last && stamp.risk >= gap->risk;
}

/* The same for a result that is made of many moments, one of which lies in the gap. */
static inline bool gap_withdraws_risk(const struct gap *gap, enum risk risk)
{
    return gap_withdraws(gap, (struct stamp){gap->first, risk});
}

#endif
