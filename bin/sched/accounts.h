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
    struct identity id;
    uint64_t runtime, switches, charged;
    bool is_charged;
    struct delays delays; /* those that have been released */
    struct account *heir; /* that of its name, which takes its delays once the task has ended */
};

typedef ARRAY(struct account *) account_list;

/* Set the first two, and leave the rest zero. */
struct accounts {
    struct pending *pending;
    bool by_name;

    account_list list;          /* one for each row */
    uint64_t runtime, switches; /* of all tasks */
    bool overflowed;            /* a sum passed 64 bits, and was left as it was */

    account_list of_slot, with_delays;
    struct map names;
    account_list
        bequeathed; /* those with an heir, which records from before this recall may point to: */
    uint64_t recalls;
};

/* Each is false if a sum would overflow. */
bool accounts_add_interval(struct accounts *accounts, const struct task *task,
                           const struct interval *interval);
bool accounts_add_charge(struct accounts *accounts, const struct task *task, uint64_t nsec);
void accounts_end_task(struct accounts *accounts, const struct task *task);

/* For the pending, with the accounts as its context. */
void accounts_release(void *context, const void *record);
void accounts_recall(void *context, struct stamp stamp);

/* By the longest delay, then tid, age and name. */
void accounts_sort(struct accounts *accounts);
void accounts_free(struct accounts *accounts);

#endif
