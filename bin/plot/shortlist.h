/*
 * Groups of rows, of which the 12 with the greatest maximum are drawn. Those are known only at the
 * end, so all are kept; but when memory runs short, the others are kept more coarsely.
 */
#ifndef PLOT_SHORTLIST_H
#define PLOT_SHORTLIST_H

#include "common/map.h"

enum { MOST_DRAWN = 12 };

/* A program's group begins with this. */
struct candidate {
    struct slice key;
    double maximum; /* the program's to raise; at first minus infinity */
    size_t order;   /* of appearance, from 1 */
};

struct shortlist {
    /* The program sets these, and leaves the rest zero. */
    size_t candidate_size;
    size_t most_items; /* of all groups together */
    void *context;
    /* Thins the group to about that many items, or with 0 frees them. Returns how many it has. */
    size_t (*shrink)(void *context, struct candidate *candidate, size_t most);

    struct map candidates;
    struct candidate *recent;
    size_t items; /* at most; the program adds to it */
    size_t entered;
    bool has_dropped; /* some groups, which start afresh if they come again */
};

struct candidate *shortlist_look_up(struct shortlist *shortlist, struct slice key) NEVER_NULL;

/* The group of that key, which is new if there was none. It is valid until the next call. */
static inline struct candidate *shortlist_enter(struct shortlist *shortlist, struct slice key)
{
    return shortlist->recent && shortlist->items <= shortlist->most_items &&
                   slice_equal(shortlist->recent->key, key)
               ? shortlist->recent
               : shortlist_look_up(shortlist, key);
}

/* Gives the groups that have a maximum, up to MOST_DRAWN, the greatest first. Returns how many
 * there are in all. */
size_t shortlist_drawn(struct shortlist *shortlist, struct candidate *drawn[MOST_DRAWN]);

#endif
