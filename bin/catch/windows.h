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
    /* The program sets these, leaves the rest zero, and calls windows_start. */
    const char *prefix;
    uint64_t around;
    uint64_t most; /* files, or 0 for no limit */
    struct pass *pass;
    struct input *input;

    struct backlog backlog;
    struct window *oldest, *first_open, *newest; /* they close in the order in which they opened */
    const struct event *event;                   /* that is at hand */
    uint64_t now;                                /* the time of the last that is no damage */
    uint64_t drafts, files;
    bool has_stopped;
    struct tally cut_short;
    struct buffer text;
};

/* False, after an error, if no file can be made. */
bool windows_start(struct windows *windows);
/* Takes each event, before anything else does. */
void windows_add_event(struct windows *windows, const struct event *event);
/* Takes an incident that the last event has ended. A file shows it if it has the events from
 * `basis` on, and its own window begins no later than `from`. */
void windows_add_incident(struct windows *windows, const struct interval *incident, uint64_t basis,
                          uint64_t from);

/* For the pass's on_gap and on_end, and for its pending with the windows as the context. */
void windows_add_gap(struct windows *windows, const struct gap *gap);
void windows_close_all(struct windows *windows);
void windows_release(void *context, const void *bytes);

/* After the pass: gives the warnings, and frees the memory. */
void windows_finish(struct windows *windows);

#endif
