/* The latest events, in a fixed amount of memory. They are numbered from 1, as moments are. */
#ifndef CATCH_BACKLOG_H
#define CATCH_BACKLOG_H

#include "bin/trace/queue.h"

struct backlog_block;

/* All zeros is an empty one. */
struct backlog {
    struct backlog_block *oldest, *newest;
    uint64_t count;
    size_t bytes;       /* of all blocks but the newest */
    uint64_t joined_at; /* the number of the last seam at which two traces were joined */
    /* Whether events since that seam have been forgotten, and the latest of their times. */
    bool has_forgotten;
    uint64_t forgotten_until;
};

/*
 * A place before some event. It is valid while that event is kept, which is at least until two more
 * blocks have begun.
 */
struct bookmark {
    const struct backlog_block *block;
    struct queue_position position;
    uint64_t number;
};

/* True if the event begins a block. */
bool backlog_add(struct backlog *backlog, const struct event *event);
/* Whether the next block may take the place of the oldest. If so, gives the latest time in that. */
bool backlog_may_forget(const struct backlog *backlog, uint64_t *until);
/* A bookmark that is at or a little before the first event of that time or later. */
struct bookmark backlog_seek(const struct backlog *backlog, uint64_t time);
/* Gives the next event, which must exist, and moves past it. */
void backlog_read(struct bookmark *bookmark, struct event *event);
void backlog_free(struct backlog *backlog);

#endif
