/* Adding up each task's times. */
#include "bin/sched/accounts.h"

struct name {
    struct slice text;
    struct account *account;
};

struct account *accounts_open(struct accounts *accounts)
{
    struct account *account = allocate(1, sizeof *account);
    account->place = accounts->list.len;
    return APPEND(accounts->list) = account;
}

void accounts_fold(struct accounts *accounts, struct account *account)
{
    struct name *name =
        map_get_named(&accounts->by_name, identity_name(&account->id), sizeof *name);
    struct account *sum = name->account;
    if (!sum) {
        account->id.tid = 0;
        account->id.birth = 0;
        name->account = account;
        return;
    }
    sum->runtime += account->runtime;
    sum->switches += account->switches;
    sum->is_charged |= account->is_charged;
    accounts_add_time(accounts, &sum->charged, account->charged);
    accounts_add_delays(accounts, &sum->delays, &account->delays);
    accounts_add_delays(accounts, &sum->secured, &account->secured);
    struct account *last = accounts->list.at[--accounts->list.len];
    accounts->list.at[last->place = account->place] = last;
    free(account);
}

void accounts_secure(struct accounts *accounts)
{
    for (size_t i = 0; i < accounts->list.len; i++)
        accounts_add_delays(accounts, &accounts->list.at[i]->secured,
                            &accounts->list.at[i]->delays);
    accounts_retract(accounts, false);
}

void accounts_retract(struct accounts *accounts, bool all)
{
    for (size_t i = 0; i < accounts->list.len; i++) {
        accounts->list.at[i]->delays = (struct delays){0};
        if (all)
            accounts->list.at[i]->secured = (struct delays){0};
    }
}

static int compare_accounts(const void *left, const void *right)
{
    const struct account *a = *(struct account *const *)left, *b = *(struct account *const *)right;
    if (a->secured.max != b->secured.max)
        return a->secured.max > b->secured.max ? -1 : 1;
    if (a->id.tid != b->id.tid)
        return a->id.tid < b->id.tid ? -1 : 1;
    if (a->id.birth != b->id.birth)
        return a->id.birth < b->id.birth ? -1 : 1;
    return slice_compare(identity_name(&a->id), identity_name(&b->id));
}

void accounts_sort(struct accounts *accounts)
{
    accounts_secure(accounts);
    if (accounts->list.len > 0)
        qsort(accounts->list.at, accounts->list.len, sizeof(struct account *), compare_accounts);
}

void accounts_clear(struct accounts *accounts)
{
    for (size_t i = 0; i < accounts->list.len; i++)
        free(accounts->list.at[i]);
    free(accounts->list.at);
    map_clear(&accounts->by_name);
    *accounts = (struct accounts){0};
}
