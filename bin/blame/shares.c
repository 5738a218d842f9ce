/* Adding up time by holder and CPU. */
#include "bin/blame/shares.h"

void shares_add(struct shares *shares, uint32_t cpu, const struct holder *holder, uint64_t nsec)
{
    if (nsec == 0)
        return;
    uint64_t *number = map_count(&shares->numbers, (uint64_t)cpu << 32 | holder->id);
    if (*number == 0) {
        *number = shares->list.len + 1;
        APPEND(shares->list) = (struct share){.cpu = cpu, .order = (uint32_t)*number};
    }
    struct share *share = &shares->list.at[*number - 1];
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
