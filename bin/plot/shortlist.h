/*
 * Groups of items, of which 12 are drawn. Those are known only at the end, so the items of all but
 * the first few groups wait until then, in a temporary file if they are many.
 */
#ifndef PLOT_SHORTLIST_H
#define PLOT_SHORTLIST_H

#include "common/map.h"
#include "common/memory.h"
#include "common/spool.h"

enum { MOST_DRAWN = 12 };

/* A program's group begins with this. The highest tier is drawn first, and in it the greatest. */
struct candidate {
    struct slice key;
    double maximum; /* the program's to raise; at first minus infinity */
    size_t order;   /* of appearance, from 1 */
    int tier;
    bool is_drawn;
};

struct shortlist {
    /* The program sets these and the spool's owner, and leaves the rest zero. */
    size_t candidate_size, item_size;
    void *context;
    void (*take)(void *context, struct candidate *candidate, const void *item);
    bool takes_all; /* items all wait, and are then taken whether their group is drawn or not */
    struct spool spool;

    struct map candidates;
    struct candidate *recent;
    struct buffer waiting; /* each item after the address of its group */
};

/* The group of that key, which is new if there was none. */
struct candidate *shortlist_enter(struct shortlist *shortlist, struct slice key) NEVER_NULL;
void shortlist_put(struct shortlist *shortlist, struct candidate *candidate, const void *item);
/* Gives up to MOST_DRAWN of the groups that have a maximum, in order. Returns how many have one. */
size_t shortlist_choose(struct shortlist *shortlist, struct candidate *drawn[MOST_DRAWN]);
/* Has the items that wait taken, if their group was chosen. */
void shortlist_replay(struct shortlist *shortlist);

#endif
