/* Adding up each task's times. */
#include "bin/sched/accounts.h"

#include "common/memory.h"

struct sum_record {
    struct account_record head;
    struct delays figures;
};

struct name {
    struct slice text;
    struct account *account;
};

ALWAYS_INLINE void add_delays(struct accounts *accounts, struct delays *sum,
                              const struct delays *more)
{
    if (more->count == 0 || !accounts_add_time(accounts, &sum->sum, more->sum))
        return;
    if (SELDOM(more->max >= sum->max) &&
        (more->max > sum->max || sum->count == 0 || more->max_at < sum->max_at)) {
        sum->max = more->max;
        sum->max_at = more->max_at;
    }
    sum->count += more->count;
    if (SELDOM(more->woken_max > sum->woken_max))
        sum->woken_max = more->woken_max;
}

/* They are allocated by the batch, since musl takes long to free many small things. */
static struct account *new_account(struct accounts *accounts)
{
    enum { BATCH = 64 };
    if (accounts->spares.len == 0) {
        struct account *batch = APPEND(accounts->batches) = allocate(BATCH, sizeof *batch);
        for (size_t i = BATCH; i-- > 0;)
            APPEND(accounts->spares) = &batch[i];
    }
    struct account *account = accounts->spares.at[--accounts->spares.len];
    *account = (struct account){0};
    return account;
}

struct account *accounts_open(struct accounts *accounts, const struct task *task)
{
    return *ITEM(accounts->of_slot, task->slot) = new_account(accounts);
}

NEVER_INLINE void note_released(struct accounts *accounts, struct account *account)
{
    APPEND(accounts->released) = account;
}

void accounts_release(void *context, const void *bytes)
{
    struct accounts *accounts = context;
    const struct account_record *record = bytes;
    struct account *account = record->account->heir ? record->account->heir : record->account;
    const bool is_first = account->delays.count + account->leaps.count == 0;
    struct delays *sum = record->state == RUNNING ? &account->leaps : &account->delays;
    if (SELDOM(record->is_sum)) {
        add_delays(accounts, sum, &((const struct sum_record *)bytes)->figures);
    } else {
        const struct interval_record *one = bytes;
        add_delays(accounts, sum,
                   &(struct delays){1, one->duration, one->duration, one->start,
                                    record->state == WOKEN ? one->duration : 0});
    }
    if (is_first)
        note_released(accounts, account);
}

static void add_sum(struct accounts *accounts, struct stamp stamp, struct sum_record record)
{
    if (record.figures.count > 0)
        *(struct sum_record *)pending_add(accounts->pending, stamp, sizeof record) = record;
}

void accounts_recall(void *context, struct stamp stamp)
{
    struct accounts *accounts = context;
    while (accounts->released.len > 0) {
        struct account *account = accounts->released.at[--accounts->released.len];
        add_sum(accounts, stamp, (struct sum_record){{account, WOKEN, true}, account->delays});
        add_sum(accounts, stamp, (struct sum_record){{account, RUNNING, true}, account->leaps});
        account->delays = account->leaps = (struct delays){0};
    }
}

/* Adds the account to that of its name. */
static void bequeath(struct accounts *accounts, struct account *account)
{
    struct name *name = map_get_named(&accounts->names, identity_name(&account->id), sizeof *name);
    if (!name->account) {
        APPEND(accounts->list) = name->account = new_account(accounts);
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
    while (accounts->recalls != accounts->pending->recalls && accounts->bequeathed.len > 0)
        APPEND(accounts->spares) = accounts->bequeathed.at[--accounts->bequeathed.len];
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

/* These two decide most comparisons, and their copies spare those a look at the account. */
struct ranked {
    uint64_t max;
    uint32_t tid;
    struct account *account;
};

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *one = left, *other = right;
    const struct account *a = one->account, *b = other->account;
    if (one->max != other->max)
        return one->max > other->max ? -1 : 1;
    if (one->tid != other->tid)
        return one->tid < other->tid ? -1 : 1;
    if (a->id.birth != b->id.birth)
        return a->id.birth < b->id.birth ? -1 : 1;
    return slice_compare(identity_name(&a->id), identity_name(&b->id));
}

void accounts_finish(struct accounts *accounts)
{
    const size_t count = accounts->list.len;
    struct ranked *ranked = allocate(count, sizeof *ranked);
    for (size_t i = 0; i < count; i++) {
        struct account *account = accounts->list.at[i];
        ranked[i] = (struct ranked){account->delays.max, account->id.tid, account};
    }
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < count; i++) {
        struct account *account = accounts->list.at[i] = ranked[i].account;
        accounts_add_runs(accounts, account, account->leaps.count, account->leaps.sum);
    }
    free(ranked);
}

void accounts_free(struct accounts *accounts)
{
    for (size_t i = 0; i < accounts->batches.len; i++)
        free(accounts->batches.at[i]);
    free(accounts->batches.at);
    free(accounts->spares.at);
    free(accounts->list.at);
    free(accounts->bequeathed.at);
    free(accounts->of_slot.at);
    free(accounts->released.at);
    map_clear(&accounts->names);
}
