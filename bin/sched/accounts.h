/* What sched-summary knows of each task, or of each name. Times are nanoseconds. */
#ifndef SCHED_ACCOUNTS_H
#define SCHED_ACCOUNTS_H

#include "bin/sched/pass.h"

struct delays {
    uint64_t count, sum, max, max_at, woken_max;
};

struct account {
    uint64_t runtime, switches, charged;
    bool is_charged;
    struct delays delays; /* those that have been released */
    /* The RUNNING intervals that ended at a leap in time, which may yet be withdrawn. */
    struct delays leaps;
    struct account *of_name; /* under --by-name, takes its delays once the task has ended */
    struct identity id;
};

typedef ARRAY(struct account *) account_list;

struct accounts {
    struct pass *pass;
    bool by_name;
    /* After the pass: one for each row, by the longest delay, then by tid, age and name. */
    account_list list;
    uint64_t runtime, switches; /* of all tasks */

    account_list of_slot, released;
    account_list slabs, spares; /* the first of each allocation, and those that are free */
    struct map names;
    /* Those that were added to their name's. Pending records use them until the next recall. */
    account_list retired;
    uint64_t recalls; /* the pending's count when the last of those retired */
};

/* It takes the pass's pending for its own. */
struct stage accounts_stage(struct accounts *accounts, struct pass *pass, bool by_name);

#endif
