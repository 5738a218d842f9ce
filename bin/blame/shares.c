/* Adding up time by holder and CPU. The table is emptied for every delay, so that must cost
 * nothing. */
#include "bin/blame/shares.h"

/* The slot of the holder's share, or a free one. */
static inline size_t find_slot(const struct shares *shares, uint32_t cpu, uint32_t tid, bool *found)
{
    for (size_t slot = (size_t)(((uint64_t)cpu << 32 | tid) * GOLDEN_RATIO >> 36);; slot++) {
        const size_t place = shares->places[slot &= shares->mask];
        *found = place < shares->slots.len && shares->slots.at[place] == slot;
        if (!*found ||
            (shares->list.at[place].holder.tid == tid && shares->list.at[place].cpu == cpu))
            return slot;
    }
}

static void enter(struct shares *shares, size_t slot)
{
    shares->places[slot] = (uint32_t)shares->slots.len;
    APPEND(shares->slots) = (uint32_t)slot;
}

static void grow(struct shares *shares)
{
    bool found = false;
    free(shares->places);
    shares->mask = 2 * shares->mask + 1;
    shares->mask |= 255;
    shares->places = allocate(shares->mask + 1, sizeof *shares->places);
    shares->slots.len = 0;
    for (size_t i = 0; i < shares->list.len; i++)
        enter(shares,
              find_slot(shares, shares->list.at[i].cpu, shares->list.at[i].holder.tid, &found));
}

void shares_add(struct shares *shares, uint32_t cpu, const struct holder *holder, uint64_t nsec)
{
    bool found = false;
    if (nsec == 0)
        return;
    if (shares->list.len >= shares->mask / 2)
        grow(shares);
    const size_t slot = find_slot(shares, cpu, holder->tid, &found);
    if (!found) {
        const struct share share = {.cpu = cpu, .order = (uint32_t)shares->list.len};
        APPEND(shares->list) = share;
        enter(shares, slot);
    }
    struct share *share = &shares->list.at[shares->places[slot]];
    share->nsec += nsec;
    share->holder = *holder;
}

static int compare_shares(const void *left, const void *right)
{
    const struct share *a = left, *b = right;
    if (a->nsec != b->nsec)
        return a->nsec > b->nsec ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

void shares_sort(struct shares *shares)
{
    if (shares->list.len > 1)
        qsort(shares->list.at, shares->list.len, sizeof *shares->list.at, compare_shares);
}
