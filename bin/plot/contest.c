/* Ranking the groups, and sharing the memory among them. */
#include "bin/plot/contest.h"

#include "common/memory.h"

#include <math.h>

enum { MOST_ENTRANTS = 1 << 15 };

static int compare_entrants(const void *left, const void *right)
{
    const struct entrant *a = *(void *const *)left, *b = *(void *const *)right;
    if (a->maximum != b->maximum)
        return a->maximum > b->maximum ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

/* Those that lead keep all that they have. The rest share a quarter of the items. */
static void make_room(struct contest *contest, size_t kept)
{
    const size_t count = contest->entrants.count;
    void **ranked = map_sorted(&contest->entrants, compare_entrants);
    contest->items = 0;
    for (size_t i = 0; i < count; i++) {
        struct entrant *entrant = ranked[i];
        const size_t most = i < MOST_DRAWN ? SIZE_MAX
                            : i < kept     ? contest->most_items / 4 / kept
                                           : 0;
        contest->items += contest->shrink(contest->context, entrant, most);
        if (i >= kept)
            map_remove(&contest->entrants, 0, &entrant->key);
    }
    contest->has_dropped |= kept < count;
    free(ranked);
}

/* Most of the items that were added have as a rule been thinned away since. */
static size_t count_items(const struct contest *contest)
{
    size_t items = 0, index = 0;
    for (struct entrant *entrant; (entrant = map_next(&contest->entrants, &index)) != NULL;)
        items += contest->shrink(contest->context, entrant, SIZE_MAX);
    return items;
}

struct entrant *contest_look_up(struct contest *contest, struct slice key)
{
    if (contest->entrants.count >= MOST_ENTRANTS)
        make_room(contest, MOST_ENTRANTS / 4);
    else if (contest->items > contest->most_items &&
             (contest->items = count_items(contest)) > contest->most_items / 4 * 3)
        make_room(contest, contest->entrants.count);
    struct entrant *entrant = map_get_named(&contest->entrants, key, contest->entrant_size);
    if (entrant->order == 0) {
        entrant->order = ++contest->entered;
        entrant->maximum = -INFINITY;
    }
    return contest->recent = entrant;
}

size_t contest_winners(struct contest *contest, struct entrant *winners[MOST_DRAWN])
{
    void **ranked = map_sorted(&contest->entrants, compare_entrants);
    size_t count = 0;
    for (;
         count < contest->entrants.count && ((struct entrant *)ranked[count])->maximum > -INFINITY;
         count++)
        if (count < MOST_DRAWN)
            winners[count] = ranked[count];
    free(ranked);
    return count;
}
