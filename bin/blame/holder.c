/* Making holders, keeping the names that do not fit in one, and adding up their time. */
#include "bin/blame/holder.h"

enum { KEPT_ELSEWHERE = UINT8_MAX };

struct name {
    struct slice text;
    uint32_t number; /* from 1 */
};

static uint32_t keep_name(struct map *names, struct slice text, struct holder *holder)
{
    struct name *name = map_get_named(names, text, sizeof *name);
    const void *address = name;
    if (name->number == 0)
        name->number = (uint32_t)names->count;
    holder->len = KEPT_ELSEWHERE;
    memcpy(holder->text, &address, sizeof address);
    return name->number;
}

struct holder holder_of_long_name(struct map *names, const struct subject *task)
{
    struct holder holder = {.id = task->tid + 1, .prio = task->prio};
    keep_name(names, task->name, &holder);
    return holder;
}

struct holder holder_of_interrupt(struct map *names, struct slice name)
{
    struct holder holder = {0};
    const uint32_t number = keep_name(names, name, &holder);
    holder.id = FIRST_INTERRUPT + number;
    return holder;
}

struct slice holder_name(const struct holder *holder)
{
    const void *address = NULL;
    if (holder->len != KEPT_ELSEWHERE)
        return (struct slice){holder->text, holder->len};
    memcpy(&address, holder->text, sizeof address);
    return ((const struct name *)address)->text;
}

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
