/* Ranking the groups, and keeping their items until then. */
#include "bin/plot/shortlist.h"

#include <math.h>
#include <unistd.h>

enum { WAITING_IN_MEMORY = 1 << 16 };

struct candidate *shortlist_enter(struct shortlist *shortlist, struct slice key)
{
    if (shortlist->recent && slice_equal(shortlist->recent->key, key))
        return shortlist->recent;
    struct candidate *candidate =
        map_get_named(&shortlist->candidates, key, shortlist->candidate_size);
    if (candidate->order == 0)
        *candidate =
            (struct candidate){candidate->key, -INFINITY, .order = shortlist->candidates.count};
    return shortlist->recent = candidate;
}

/* The item follows, and is aligned for a double. */
struct waiting {
    _Alignas(double) struct candidate *candidate;
};

static size_t batch_size(const struct shortlist *shortlist)
{
    return WAITING_IN_MEMORY * (sizeof(struct waiting) + shortlist->item_size);
}

void shortlist_put(struct shortlist *shortlist, struct candidate *candidate, const void *item)
{
    if (candidate->order <= MOST_DRAWN && !shortlist->takes_all) {
        shortlist->take(shortlist->context, candidate, item);
        return;
    }
    if (shortlist->waiting.len == batch_size(shortlist)) {
        shortlist->spool.way_round = "draw a smaller part";
        if (!spool_add(&shortlist->spool, buffer_slice(&shortlist->waiting)))
            program_finish();
        shortlist->waiting.len = 0;
    }
    char *to = RESERVE(shortlist->waiting, batch_size(shortlist)) + shortlist->waiting.len;
    *(struct waiting *)(void *)to = (struct waiting){candidate};
    put_bytes(to + sizeof(struct waiting), item, shortlist->item_size);
    shortlist->waiting.len += sizeof(struct waiting) + shortlist->item_size;
}

static int compare_candidates(const void *left, const void *right)
{
    const struct candidate *a = *(void *const *)left, *b = *(void *const *)right;
    return a->tier != b->tier         ? b->tier - a->tier
           : a->maximum != b->maximum ? (a->maximum < b->maximum) - (a->maximum > b->maximum)
                                      : (a->order > b->order) - (a->order < b->order);
}

size_t shortlist_choose(struct shortlist *shortlist, struct candidate *drawn[MOST_DRAWN])
{
    void **ranked = map_sorted(&shortlist->candidates, compare_candidates);
    size_t count = 0;
    for (; count < shortlist->candidates.count &&
           ((struct candidate *)ranked[count])->maximum > -INFINITY;
         count++)
        if (count < MOST_DRAWN)
            (drawn[count] = ranked[count])->is_drawn = true;
    free(ranked);
    return count;
}

static void take_batch(struct shortlist *shortlist, const char *at, size_t len)
{
    for (const char *end = at + len; at < end;
         at += sizeof(struct waiting) + shortlist->item_size) {
        const struct waiting *waiting = (const void *)at;
        if (waiting->candidate->is_drawn || shortlist->takes_all)
            shortlist->take(shortlist->context, waiting->candidate, waiting + 1);
    }
}

void shortlist_replay(struct shortlist *shortlist)
{
    const size_t size = batch_size(shortlist);
    char *batch = allocate(shortlist->spool.size > 0, size);
    for (uint64_t offset = 0; offset < shortlist->spool.size; offset += size) {
        if (pread(shortlist->spool.fd, batch, size, (off_t)offset) != (ssize_t)size)
            report_fatal(NOWHERE,
                         "a temporary file cannot be read back; set TMPDIR to another folder");
        take_batch(shortlist, batch, size);
    }
    free(batch);
    take_batch(shortlist, buffer_slice(&shortlist->waiting).at, shortlist->waiting.len);
}
