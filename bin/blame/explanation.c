/* Working out who held a task's CPUs while it waited. */
#include "bin/blame/explanation.h"

size_t delay_size(const struct delay *delay)
{
    return delay->is_explained ? sizeof(struct explanation) + delay->count * sizeof(struct holding)
                               : sizeof(struct unexplained) + delay->count * sizeof(struct visit);
}

/*
 * A task that is over its budget is passed over, for the idle task or, if it is a real-time one,
 * for any that is less urgent. The kernel's own of priority 0 come before even a deadline task.
 */
static bool is_throttled(const struct unexplained *unexplained, const struct holdings *holdings)
{
    enum { ENOUGH = 1000000 };
    const int32_t prio = unexplained->delay.left_prio;
    uint64_t passed_over = 0;
    for (size_t i = 0; unexplained->delay.may_be_throttled && i < holdings->list.len; i++) {
        const struct holding *holding = &holdings->list.at[i];
        const bool is_less_urgent = prio < FIRST_ORDINARY_PRIO &&
                                    holder_has_prio(&holding->holder) &&
                                    holding->holder.prio > prio && holding->holder.prio > 0;
        if (holding->cpu == unexplained->visits->cpu &&
            (holding->holder.id == IDLE_HOLDER || is_less_urgent))
            passed_over += holding->nsec;
    }
    return passed_over >= ENOUGH;
}

const struct explanation *explain(struct explainer *explainer, const struct delay *delay)
{
    const struct unexplained *unexplained = (const struct unexplained *)delay;
    struct holdings *holdings = &explainer->holdings;
    if (delay->is_explained)
        return (const struct explanation *)delay;
    holdings_clear(holdings);
    for (size_t i = 0; i < delay->count; i++)
        history_add_holdings(explainer->history, &unexplained->visits[i], holdings);
    struct explanation head = {*delay, is_throttled(unexplained, holdings), holdings->list.len};
    holdings_sort(holdings, explainer->most_holdings);
    head.delay.is_explained = true;
    head.delay.count = holdings->list.len;
    struct explanation *explanation = (void *)RESERVE(explainer->last, delay_size(&head.delay));
    *explanation = head;
    put_bytes((char *)explanation->holdings, (const char *)holdings->list.at,
              holdings->list.len * sizeof(struct holding));
    return explanation;
}

void explainer_free(struct explainer *explainer)
{
    holdings_free(&explainer->holdings);
    free(explainer->last.at);
}
