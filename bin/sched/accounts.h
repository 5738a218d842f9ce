/* What sched-summary knows of each task, or of each name. Times are nanoseconds. */
#ifndef SCHED_ACCOUNTS_H
#define SCHED_ACCOUNTS_H

#include "bin/sched/interval.h"
#include "common/map.h"
#include "common/memory.h"

struct delays {
    uint64_t count, sum, max, max_at, woken_max;
};

struct account {
    struct identity id;
    uint64_t runtime, switches, charged;
    bool is_charged;
    struct delays delays;
    struct delays secured; /* earlier ones, which only a CPU that is new can take back */
    size_t place;          /* in accounts.list */
};

/* All zeros is an empty set. */
struct accounts {
    ARRAY(struct account *) list;
    struct map by_name;
    bool overflowed; /* a sum passed 64 bits, and was left as it was */
};

struct account *accounts_open(struct accounts *accounts) NEVER_NULL;
/* Adds the account to that of its name, and frees it. */
void accounts_fold(struct accounts *accounts, struct account *account);
/* As a listener's on_secure and on_retract. */
void accounts_secure(struct accounts *accounts);
void accounts_retract(struct accounts *accounts, bool all);
/* Leaves each one's delays whole in `secured`, and sorts by the longest, then tid, age and name. */
void accounts_sort(struct accounts *accounts);
void accounts_clear(struct accounts *accounts);

/* False if that would overflow. */
static inline bool accounts_add_time(struct accounts *accounts, uint64_t *sum, uint64_t time)
{
    const bool fits = time <= UINT64_MAX - *sum;
    accounts->overflowed |= !fits;
    *sum += fits ? time : 0;
    return fits;
}

static inline void accounts_add_delays(struct accounts *accounts, struct delays *sum,
                                       const struct delays *more)
{
    if (more->count == 0 || !accounts_add_time(accounts, &sum->sum, more->sum))
        return;
    if (sum->count == 0 || more->max > sum->max ||
        (more->max == sum->max && more->max_at < sum->max_at)) {
        sum->max = more->max;
        sum->max_at = more->max_at;
    }
    sum->count += more->count;
    if (more->woken_max > sum->woken_max)
        sum->woken_max = more->woken_max;
}

#endif
