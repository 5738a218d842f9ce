/* Adding up time by holder and CPU. */
#include "bin/blame/shares.h"

static inline struct share *share_of(struct shares *shares, uint32_t cpu,
                                     const struct holder *holder)
{
    uint64_t *number = map_count(&shares->numbers, (uint64_t)cpu << 32 | holder->id);
    if (*number == 0) {
        *number = shares->list.len + 1;
        APPEND(shares->list) =
            (struct share){.holder = *holder, .cpu = cpu, .order = (uint32_t)*number};
    }
    return &shares->list.at[*number - 1];
}

void shares_add(struct shares *shares, uint32_t cpu, const struct holder *holder, uint64_t nsec)
{
    if (nsec == 0)
        return;
    struct share *share = share_of(shares, cpu, holder);
    share->nsec += nsec;
    const int32_t prio = holder->prio < share->holder.prio ? holder->prio : share->holder.prio;
    share->holder = *holder;
    share->holder.prio = prio;
}

void shares_add_earlier(struct shares *shares, uint32_t cpu, const struct holder *holder,
                        uint64_t nsec)
{
    if (nsec == 0)
        return;
    struct share *share = share_of(shares, cpu, holder);
    share->nsec += nsec;
    share->order = UINT32_MAX - shares->earlier++;
    if (holder->prio < share->holder.prio)
        share->holder.prio = holder->prio;
}

static int compare_orders(const void *left, const void *right)
{
    const struct share *a = left, *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

void shares_sort_by_order(struct shares *shares)
{
    if (shares->list.len > 1)
        qsort(shares->list.at, shares->list.len, sizeof *shares->list.at, compare_orders);
}

static int compare_shares(const void *left, const void *right)
{
    const struct share *a = left, *b = right;
    if (a->nsec != b->nsec)
        return a->nsec > b->nsec ? -1 : 1;
    return compare_orders(a, b);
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
