/*
 * The events around each incident, in a file of their own. A window is open while events go into
 * it. Its file is whole once no gap can reach back into it, and is kept if an incident in it
 * stands.
 */
#ifndef CATCH_WINDOWS_H
#define CATCH_WINDOWS_H

#include "bin/catch/backlog.h"
#include "bin/sched/pass.h"

struct window;

struct windows {
    /* The program sets these, and leaves the rest zero. */
    const char *prefix;
    uint64_t around;
    uint64_t most; /* files, or 0 for no limit */

    struct pass *pass;
    struct backlog backlog;
    struct window *oldest, *first_open, *newest; /* they close in the order in which they opened */
    const struct event *event;                   /* that is at hand */
    uint64_t now;                                /* the time of the last event that has one */
    uint64_t drafts, files;
    bool has_stopped;
    struct tally cut_short;
    struct buffer text;
};

/*
 * It takes the pass's pending for its own, and must come before the stages that find incidents. If
 * no file can be made, that is an error, and `has_stopped` is set.
 */
struct stage windows_stage(struct windows *windows, struct pass *pass);
/*
 * Takes an incident that the last event has ended. `basis` is the time of the earliest event that a
 * file needs to show it. If no open window reaches back so far, a new one begins at `from`.
 */
void windows_add_incident(struct windows *windows, const struct interval *incident, uint64_t basis,
                          uint64_t from);

#endif
