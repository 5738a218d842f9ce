/* Adding up each task's times. */
#include "bin/sched/accounts.h"

#include "bin/trace/item.h"

struct name {
    struct slice text;
    struct account *account;
};

static inline void add_delays(struct accounts *accounts, struct delays *sum,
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

struct account *accounts_open(struct accounts *accounts, const struct task *task)
{
    return *ITEM(accounts->of_slot, task->slot) = allocate(1, sizeof(struct account));
}

void accounts_release(void *context, const void *bytes)
{
    struct accounts *accounts = context;
    const struct account_record *record = bytes;
    struct account *account = record->account->heir ? record->account->heir : record->account;
    if (account->delays.count + account->leaps.count == 0)
        APPEND(accounts->released) = account;
    add_delays(accounts, record->is_leap ? &account->leaps : &account->delays, &record->figures);
}

void accounts_recall(void *context, struct stamp stamp)
{
    struct accounts *accounts = context;
    while (accounts->released.len > 0) {
        struct account *account = accounts->released.at[--accounts->released.len];
        if (account->delays.count > 0)
            accounts_add_record(accounts, stamp,
                                (struct account_record){account, account->delays, false});
        if (account->leaps.count > 0)
            accounts_add_record(accounts, stamp,
                                (struct account_record){account, account->leaps, true});
        account->delays = account->leaps = (struct delays){0};
    }
}

static void free_each(account_list *list)
{
    while (list->len > 0)
        free(list->at[--list->len]);
}

/* Adds the account to that of its name. */
static void bequeath(struct accounts *accounts, struct account *account)
{
    struct name *name = map_get_named(&accounts->names, identity_name(&account->id), sizeof *name);
    if (!name->account) {
        APPEND(accounts->list) = name->account = allocate(1, sizeof *account);
        name->account->id = account->id;
        name->account->id.birth = name->account->id.tid = 0;
    }
    struct account *heir = account->heir = name->account;
    heir->runtime += account->runtime;
    heir->switches += account->switches;
    heir->is_charged |= account->is_charged;
    accounts_add_time(accounts, &heir->charged, account->charged);
    add_delays(accounts, &heir->delays, &account->delays);
    add_delays(accounts, &heir->leaps, &account->leaps);
    if (accounts->recalls != accounts->pending->recalls)
        free_each(&accounts->bequeathed);
    accounts->recalls = accounts->pending->recalls;
    APPEND(accounts->bequeathed) = account;
}

void accounts_end_task(struct accounts *accounts, const struct task *task)
{
    struct account *account = *ITEM(accounts->of_slot, task->slot);
    if (!account)
        return;
    accounts->of_slot.at[task->slot] = NULL;
    account->id = task->id;
    if (accounts->by_name)
        bequeath(accounts, account);
    else
        APPEND(accounts->list) = account;
}

/* The longest delay decides most comparisons, and a copy of it spares them a look at the account.
 */
struct ranked {
    uint64_t max;
    struct account *account;
};

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *one = left, *other = right;
    const struct account *a = one->account, *b = other->account;
    if (one->max != other->max)
        return one->max > other->max ? -1 : 1;
    if (a->id.tid != b->id.tid)
        return a->id.tid < b->id.tid ? -1 : 1;
    if (a->id.birth != b->id.birth)
        return a->id.birth < b->id.birth ? -1 : 1;
    return slice_compare(identity_name(&a->id), identity_name(&b->id));
}

void accounts_finish(struct accounts *accounts)
{
    const size_t count = accounts->list.len;
    struct ranked *ranked = allocate(count, sizeof *ranked);
    for (size_t i = 0; i < count; i++)
        ranked[i] = (struct ranked){accounts->list.at[i]->delays.max, accounts->list.at[i]};
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < count; i++) {
        struct account *account = accounts->list.at[i] = ranked[i].account;
        accounts_add_runs(accounts, account, account->leaps.count, account->leaps.sum);
    }
    free(ranked);
}

void accounts_free(struct accounts *accounts)
{
    free_each(&accounts->list);
    free_each(&accounts->bequeathed);
    free(accounts->list.at);
    free(accounts->bequeathed.at);
    free(accounts->of_slot.at);
    free(accounts->released.at);
    map_clear(&accounts->names);
}
