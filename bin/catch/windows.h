/*
 * The events around each incident, in a file of their own. A window is open while events go into
 * it. Its file is whole once no gap can reach back into it, and is kept if an incident in it
 * stands.
 */
#ifndef CATCH_WINDOWS_H
#define CATCH_WINDOWS_H

#include "bin/catch/backlog.h"
#include "bin/sched/pass.h"

/* A delay or a cycle that is to be kept. */
struct incident {
    struct interval span;
    const struct identity *id;
    const char *verb;  /* for the file's comment, such as "waited" */
    uint64_t lead;     /* the window reaches --around before this time */
    uint64_t basis;    /* the time of the earliest event that a file needs to show it */
    uint64_t ended_at; /* that of the last */
};

enum { USUAL_FILES = 100 };

struct window;

struct windows {
    /* The program sets these, and leaves the rest zero. */
    const char *prefix;
    uint64_t around;
    bool has_most; /* or else only ever longer incidents are kept, after the USUAL_FILES */
    uint64_t most; /* files, after which the program ends; or 0 for no limit */
    /* Called when the events up to that time are about to be forgotten. */
    void (*on_forgetting)(void *context, uint64_t until);
    void *context;

    struct pass *pass;
    struct backlog backlog;
    struct window *oldest, *first_open, *newest; /* they close in the order in which they opened */
    const struct event *event;                   /* that is at hand */
    uint64_t now;                                /* the time of the last event that has one */
    uint64_t drafts, files;
    uint64_t longest, passed_over; /* the longest incident in those files, and how many got none */
    bool has_stopped;
    struct tally late_starts, cut_incidents;
    struct buffer text;
};

/*
 * It takes the pass's pending for its own, and must come before the stages that find incidents. If
 * no file can be made, that is an error, and `has_stopped` is set.
 */
struct stage windows_stage(struct windows *windows, struct pass *pass);
/* Opens a window for the incident, unless the last one holds it whole. */
void windows_add(struct windows *windows, const struct incident *incident);
/* The time at which that window would begin. */
uint64_t windows_start_for(const struct windows *windows, const struct incident *incident);

#endif
