/* Ranking the groups, and sharing the memory among them. */
#include "bin/plot/shortlist.h"

#include "common/memory.h"

#include <math.h>

enum { MOST_CANDIDATES = 1 << 15 };

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = *(void *const *)left, *b = *(void *const *)right;
    if (a->maximum != b->maximum)
        return a->maximum > b->maximum ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* Those that lead keep all that they have. The rest share a quarter of the items. */
static void make_room(struct shortlist *shortlist, size_t kept)
{
    const size_t count = shortlist->candidates.count;
    void **ranked = map_sorted(&shortlist->candidates, compare_candidates);
    shortlist->items = 0;
    for (size_t i = 0; i < count; i++) {
        struct candidate *candidate = ranked[i];
        const size_t most = i < MOST_DRAWN ? SIZE_MAX
                            : i < kept     ? shortlist->most_items / 4 / kept
                                           : 0;
        shortlist->items += shortlist->shrink(shortlist->context, candidate, most);
        if (i >= kept)
            map_remove(&shortlist->candidates, 0, &candidate->key);
    }
    shortlist->has_dropped |= kept < count;
    free(ranked);
}

/* Most of the items that were added have as a rule been thinned away since. */
static size_t count_items(const struct shortlist *shortlist)
{
    size_t items = 0, index = 0;
    for (struct candidate *candidate;
         (candidate = map_next(&shortlist->candidates, &index)) != NULL;)
        items += shortlist->shrink(shortlist->context, candidate, SIZE_MAX);
    return items;
}

struct candidate *shortlist_look_up(struct shortlist *shortlist, struct slice key)
{
    if (shortlist->candidates.count >= MOST_CANDIDATES)
        make_room(shortlist, MOST_CANDIDATES / 4);
    else if (shortlist->items > shortlist->most_items &&
             (shortlist->items = count_items(shortlist)) > shortlist->most_items / 4 * 3)
        make_room(shortlist, shortlist->candidates.count);
    struct candidate *candidate =
        map_get_named(&shortlist->candidates, key, shortlist->candidate_size);
    if (candidate->order == 0) {
        candidate->order = ++shortlist->entered;
        candidate->maximum = -INFINITY;
    }
    return shortlist->recent = candidate;
}

size_t shortlist_drawn(struct shortlist *shortlist, struct candidate *drawn[MOST_DRAWN])
{
    void **ranked = map_sorted(&shortlist->candidates, compare_candidates);
    size_t count = 0;
    for (; count < shortlist->candidates.count &&
           ((struct candidate *)ranked[count])->maximum > -INFINITY;
         count++)
        if (count < MOST_DRAWN)
            drawn[count] = ranked[count];
    free(ranked);
    return count;
}
