/* Adding up time by holder and CPU. */
#include "bin/blame/shares.h"

void shares_add(struct shares *shares, uint32_t cpu, const struct holder *holder, uint64_t nsec)
{
    if (nsec == 0)
        return;
    uint64_t *number = map_count(&shares->numbers, (uint64_t)cpu << 32 | holder->id);
    if (*number == 0) {
        *number = shares->list.len + 1;
        APPEND(shares->list) =
            (struct share){.holder = *holder, .cpu = cpu, .order = (uint32_t)*number};
    }
    struct share *share = &shares->list.at[*number - 1];
    share->nsec += nsec;
    const int32_t prio = holder->prio < share->holder.prio ? holder->prio : share->holder.prio;
    share->holder = *holder;
    share->holder.prio = prio;
}

static int compare_shares(const void *left, const void *right)
{
    const struct share *a = left, *b = right;
    if (a->nsec != b->nsec)
        return a->nsec > b->nsec ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

void shares_sort(struct shares *shares, size_t most)
{
    struct share *list = shares->list.at;
    if (shares->list.len > most) {
        /* A few of many: each is inserted among the first, if it belongs there. */
        for (size_t i = 1; i < shares->list.len; i++) {
            const struct share share = list[i];
            size_t to = i < most ? i : most;
            for (; to > 0 && share.nsec > list[to - 1].nsec; to--)
                list[to] = list[to - 1];
            list[to] = share;
        }
        shares->list.len = most;
    } else if (shares->list.len > 1) {
        qsort(list, shares->list.len, sizeof *list, compare_shares);
    }
}
