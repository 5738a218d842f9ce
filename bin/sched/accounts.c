/* Adding up each task's times. */
#include "bin/sched/accounts.h"

struct name {
    struct slice text;
    struct account *account;
};

struct record {
    struct account *account;
    struct delays delays;
};

static inline bool add_time(struct accounts *accounts, uint64_t *sum, uint64_t time)
{
    const bool fits = time <= UINT64_MAX - *sum;
    accounts->overflowed |= !fits;
    *sum += fits ? time : 0;
    return fits;
}

static inline void add_delays(struct accounts *accounts, struct delays *sum,
                              const struct delays *more)
{
    if (more->count == 0 || !add_time(accounts, &sum->sum, more->sum))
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

static inline struct account *account_of(struct accounts *accounts, const struct task *task)
{
    struct account **account = ITEM(accounts->of_slot, task->slot);
    return *account ? *account : (*account = allocate(1, sizeof **account));
}

static inline void add_record(struct accounts *accounts, struct stamp stamp, struct record record)
{
    *(struct record *)pending_add(accounts->pending, stamp, sizeof record) = record;
}

bool accounts_add_interval(struct accounts *accounts, const struct task *task,
                           const struct interval *interval)
{
    struct account *account = account_of(accounts, task);
    const uint64_t nsec = interval->duration;
    if (is_delay(interval->state)) {
        add_record(
            accounts, interval->stamp,
            (struct record){account,
                            {1, nsec, nsec, interval->start, interval->state == WOKEN ? nsec : 0}});
        return true;
    }
    if (!add_time(accounts, &accounts->runtime, nsec))
        return false;
    accounts->switches++;
    account->runtime += nsec;
    account->switches++;
    return true;
}

bool accounts_add_charge(struct accounts *accounts, const struct task *task, uint64_t nsec)
{
    struct account *account = account_of(accounts, task);
    account->is_charged = true;
    return add_time(accounts, &account->charged, nsec);
}

void accounts_release(void *context, const void *bytes)
{
    struct accounts *accounts = context;
    const struct record *record = bytes;
    struct account *account = record->account->heir ? record->account->heir : record->account;
    if (account->delays.count == 0)
        APPEND(accounts->with_delays) = account;
    add_delays(accounts, &account->delays, &record->delays);
}

void accounts_recall(void *context, struct stamp stamp)
{
    struct accounts *accounts = context;
    while (accounts->with_delays.len > 0) {
        struct account *account = accounts->with_delays.at[--accounts->with_delays.len];
        add_record(accounts, stamp, (struct record){account, account->delays});
        account->delays = (struct delays){0};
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
    add_time(accounts, &heir->charged, account->charged);
    add_delays(accounts, &heir->delays, &account->delays);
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

static int compare_accounts(const void *left, const void *right)
{
    const struct account *a = *(struct account *const *)left, *b = *(struct account *const *)right;
    if (a->delays.max != b->delays.max)
        return a->delays.max > b->delays.max ? -1 : 1;
    if (a->id.tid != b->id.tid)
        return a->id.tid < b->id.tid ? -1 : 1;
    if (a->id.birth != b->id.birth)
        return a->id.birth < b->id.birth ? -1 : 1;
    return slice_compare(identity_name(&a->id), identity_name(&b->id));
}

void accounts_sort(struct accounts *accounts)
{
    if (accounts->list.len > 0)
        qsort(accounts->list.at, accounts->list.len, sizeof(struct account *), compare_accounts);
}

void accounts_free(struct accounts *accounts)
{
    free_each(&accounts->list);
    free_each(&accounts->bequeathed);
    free(accounts->list.at);
    free(accounts->bequeathed.at);
    free(accounts->of_slot.at);
    free(accounts->with_delays.at);
    map_clear(&accounts->names);
}
