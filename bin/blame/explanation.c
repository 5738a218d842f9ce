/* Working out who held a task's CPUs while it waited. */
#include "bin/blame/explanation.h"

size_t delay_size(const struct delay *delay)
{
    return delay->is_explained ? sizeof(struct explanation) + delay->count * sizeof(struct share)
                               : sizeof(struct unexplained) + delay->count * sizeof(struct visit);
}

/*
 * A task that is over its budget is passed over, for the idle task or, if it is a real-time one,
 * for any that is less urgent. The kernel's own of priority 0 come before even a deadline task.
 */
static bool is_throttled(const struct unexplained *unexplained, const struct shares *shares)
{
    enum { ENOUGH = 1000000 };
    const int32_t prio = unexplained->delay.left_prio;
    uint64_t passed_over = 0;
    for (size_t i = 0; unexplained->delay.may_be_throttled && i < shares->list.len; i++) {
        const struct share *share = &shares->list.at[i];
        const bool is_less_urgent = prio < FIRST_ORDINARY_PRIO && holder_has_prio(&share->holder) &&
                                    share->holder.prio > prio && share->holder.prio > 0;
        if (share->cpu == unexplained->visits->cpu &&
            (share->holder.id == IDLE_HOLDER || is_less_urgent))
            passed_over += share->nsec;
    }
    return passed_over >= ENOUGH;
}

const struct explanation *explain(struct explainer *explainer, const struct delay *delay)
{
    const struct unexplained *unexplained = (const struct unexplained *)delay;
    struct shares *shares = &explainer->shares;
    if (delay->is_explained)
        return (const struct explanation *)delay;
    shares_clear(shares);
    for (size_t i = 0; i < delay->count; i++)
        history_share(explainer->history, &unexplained->visits[i], shares);
    struct explanation head = {*delay, is_throttled(unexplained, shares), shares->list.len};
    shares_sort(shares, explainer->most_shares);
    head.delay.is_explained = true;
    head.delay.count = shares->list.len;
    struct explanation *explanation = (void *)RESERVE(explainer->last, delay_size(&head.delay));
    *explanation = head;
    put_bytes((char *)explanation->shares, (const char *)shares->list.at,
              shares->list.len * sizeof(struct share));
    return explanation;
}

void explainer_free(struct explainer *explainer)
{
    shares_free(&explainer->shares);
    free(explainer->last.at);
}
