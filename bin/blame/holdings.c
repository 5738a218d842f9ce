/* Adding up time by holder and CPU. */
#include "bin/blame/holdings.h"

static inline struct holding *holding_of(struct holdings *holdings, uint32_t cpu,
                                         const struct holder *holder)
{
    uint64_t *number = map_count(&holdings->numbers, (uint64_t)cpu << 32 | holder->id);
    if (*number == 0) {
        *number = holdings->list.len + 1;
        APPEND(holdings->list) =
            (struct holding){.holder = *holder, .cpu = cpu, .order = (uint32_t)*number};
    }
    return &holdings->list.at[*number - 1];
}

void holdings_add(struct holdings *holdings, uint32_t cpu, const struct holder *holder,
                  uint64_t nsec)
{
    if (nsec == 0)
        return;
    struct holding *holding = holding_of(holdings, cpu, holder);
    holding->nsec += nsec;
    const int32_t prio = holder->prio < holding->holder.prio ? holder->prio : holding->holder.prio;
    holding->holder = *holder;
    holding->holder.prio = prio;
}

void holdings_add_earlier(struct holdings *holdings, uint32_t cpu, const struct holder *holder,
                          uint64_t nsec)
{
    if (nsec == 0)
        return;
    struct holding *holding = holding_of(holdings, cpu, holder);
    holding->nsec += nsec;
    holding->order = UINT32_MAX - holdings->earlier++;
    if (holder->prio < holding->holder.prio)
        holding->holder.prio = holder->prio;
}

static int compare_orders(const void *left, const void *right)
{
    const struct holding *a = left, *b = right;
    return (a->order > b->order) - (a->order < b->order);
}

void holdings_sort_by_order(struct holdings *holdings)
{
    if (holdings->list.len > 1)
        qsort(holdings->list.at, holdings->list.len, sizeof *holdings->list.at, compare_orders);
}

static int compare_holdings(const void *left, const void *right)
{
    const struct holding *a = left, *b = right;
    if (a->nsec != b->nsec)
        return a->nsec > b->nsec ? -1 : 1;
    return compare_orders(a, b);
}

void holdings_sort(struct holdings *holdings, size_t most)
{
    struct holding *list = holdings->list.at;
    if (holdings->list.len > most) {
        /* A few of many: each is inserted among the first, if it belongs there. */
        for (size_t i = 1; i < holdings->list.len; i++) {
            const struct holding holding = list[i];
            size_t to = i < most ? i : most;
            for (; to > 0 && holding.nsec > list[to - 1].nsec; to--)
                list[to] = list[to - 1];
            list[to] = holding;
        }
        holdings->list.len = most;
    } else if (holdings->list.len > 1) {
        qsort(list, holdings->list.len, sizeof *list, compare_holdings);
    }
}
