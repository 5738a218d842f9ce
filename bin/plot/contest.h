/*
 * Groups of rows, of which the 12 with the greatest maximum are drawn. Those are known only at the
 * end, so all are kept; but when memory runs short, the others are kept more coarsely.
 */
#ifndef PLOT_CONTEST_H
#define PLOT_CONTEST_H

#include "common/map.h"

enum { MOST_DRAWN = 12 };

/* A program's group begins with this. */
struct entrant {
    struct slice key;
    double maximum; /* the program's to raise; at first minus infinity */
    size_t order;   /* of appearance, from 1 */
};

struct contest {
    /* The program sets these, and leaves the rest zero. */
    size_t entrant_size;
    size_t most_items; /* of all groups together */
    void *context;
    /* Thins the group to about that many items, or with 0 frees them. Returns how many it has. */
    size_t (*shrink)(void *context, struct entrant *entrant, size_t most);

    struct map entrants;
    struct entrant *recent;
    size_t items; /* at most; the program adds to it */
    size_t entered;
    bool has_dropped; /* some groups, which start afresh if they come again */
};

struct entrant *contest_look_up(struct contest *contest, struct slice key) NEVER_NULL;

/* The group of that key, which is new if there was none. It is valid until the next call. */
static inline struct entrant *contest_enter(struct contest *contest, struct slice key)
{
    return contest->recent && contest->items <= contest->most_items &&
                   slice_equal(contest->recent->key, key)
               ? contest->recent
               : contest_look_up(contest, key);
}

/* Gives the groups that have a maximum, up to MOST_DRAWN, the greatest first. Returns how many
 * there are in all. */
size_t contest_winners(struct contest *contest, struct entrant *winners[MOST_DRAWN]);

#endif
