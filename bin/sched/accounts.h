/* What sched-summary knows of each task, or of each name. Times are nanoseconds. */
#ifndef SCHED_ACCOUNTS_H
#define SCHED_ACCOUNTS_H

#include "bin/sched/listener.h"
#include "bin/sched/pending.h"
#include "common/map.h"

struct delays {
    uint64_t count, sum, max, max_at, woken_max;
};

struct account {
    uint64_t runtime, switches, charged;
    bool is_charged;
    struct delays delays; /* those that have been released */
    /* The same of its RUNNING intervals that ended where time leapt, which may prove stray. */
    struct delays leaps;
    struct account *heir; /* that of its name, which takes its delays once the task has ended */
    struct identity id;
};

/* What each pending record begins with. */
struct account_record {
    struct account *account;
    enum state state; /* RUNNING for leaps */
    bool is_sum;      /* of several that were recalled; else it begins an interval_record */
};

struct interval_record {
    struct account_record head;
    uint64_t start, duration;
};

typedef ARRAY(struct account *) account_list;

/* Set the first two, and leave the rest zero. */
struct accounts {
    struct pending *pending;
    bool by_name;

    account_list list;          /* one for each row */
    uint64_t runtime, switches; /* of all tasks */
    bool overflowed;            /* a sum passed 64 bits, and was left as it was */

    account_list of_slot, released;
    account_list batches, spares; /* the first of each allocation, and those that are free */
    struct map names;
    /* Those with an heir. Records point to them until the pending has had more than `recalls`. */
    account_list bequeathed;
    uint64_t recalls;
};

struct account *accounts_open(struct accounts *accounts, const struct task *task) COLD NEVER_NULL;
void accounts_end_task(struct accounts *accounts, const struct task *task);

/* For the pending, with the accounts as its context. */
void accounts_release(void *context, const void *bytes);
void accounts_recall(void *context, struct stamp stamp);

/* Adds the leaps to the runtimes, and sorts by the longest delay, then tid, age and name. */
void accounts_finish(struct accounts *accounts);
void accounts_free(struct accounts *accounts);

/* These run for nearly every event. Those that return false do so if a sum would overflow. */

static inline bool accounts_add_time(struct accounts *accounts, uint64_t *sum, uint64_t time)
{
    uint64_t more = 0;
    if (__builtin_add_overflow(*sum, time, &more)) {
        accounts->overflowed = true;
        return false;
    }
    *sum = more;
    return true;
}

ALWAYS_INLINE bool accounts_know(const struct accounts *accounts, const struct task *task)
{
    return task->slot < accounts->of_slot.len && accounts->of_slot.at[task->slot];
}

static inline struct account *account_of(struct accounts *accounts, const struct task *task)
{
    return accounts_know(accounts, task) ? accounts->of_slot.at[task->slot]
                                         : accounts_open(accounts, task);
}

/* Whether the interval can be added without asking for memory. */
ALWAYS_INLINE bool accounts_have_room(const struct accounts *accounts, const struct task *task,
                                      const struct interval *interval)
{
    return accounts_know(accounts, task) &&
           (interval->stamp.risk == RISK_NONE ||
            pending_has_room(accounts->pending, sizeof(struct interval_record)));
}

static inline bool accounts_add_runs(struct accounts *accounts, struct account *account,
                                     uint64_t count, uint64_t nsec)
{
    if (!accounts_add_time(accounts, &accounts->runtime, nsec))
        return false;
    accounts->switches += count;
    account->runtime += nsec;
    account->switches += count;
    return true;
}

ALWAYS_INLINE bool accounts_add_interval(struct accounts *accounts, const struct task *task,
                                         const struct interval *interval)
{
    struct account *account = account_of(accounts, task);
    if (interval->stamp.risk == RISK_NONE)
        return accounts_add_runs(accounts, account, 1, interval->duration);
    struct interval_record *record =
        pending_add(accounts->pending, interval->stamp, sizeof *record);
    *record = (struct interval_record){
        {account, interval->state, false}, interval->start, interval->duration};
    return true;
}

static inline bool accounts_add_charge(struct accounts *accounts, const struct task *task,
                                       uint64_t nsec)
{
    struct account *account = account_of(accounts, task);
    account->is_charged = true;
    return accounts_add_time(accounts, &account->charged, nsec);
}

#endif
