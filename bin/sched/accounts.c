/* Adding up each task's times. */
#include "bin/sched/accounts.h"

/* A pending record begins with this. */
struct account_record {
    struct account *account;
    enum state state; /* RUNNING for leaps */
    bool is_sum; /* it is a sum_record, of several that were recalled; else an interval_record */
};

struct interval_record {
    struct account_record head;
    uint64_t start, duration;
};

struct sum_record {
    struct account_record head;
    struct delays figures;
};

struct name {
    struct slice text;
    struct account *account;
};

/* False, and the sum is left as it was, if it would overflow. */
static inline bool add_time(struct accounts *accounts, uint64_t *sum, uint64_t time)
{
    struct input *input = accounts->pass->input;
    if (time > UINT64_MAX - *sum)
        return input_fail(input, input->line,
                          "a sum of times overflows 64 bits; look for a stray time stamp");
    *sum += time;
    return true;
}

static inline void add_runs(struct accounts *accounts, struct account *account, uint64_t count,
                            uint64_t nsec)
{
    if (!add_time(accounts, &accounts->runtime, nsec))
        return;
    accounts->switches += count;
    account->runtime += nsec;
    account->switches += count;
}

ALWAYS_INLINE void add_delays(struct accounts *accounts, struct delays *sum,
                              const struct delays *more)
{
    if (more->count == 0 || !add_time(accounts, &sum->sum, more->sum))
        return;
    if (more->max >= sum->max &&
        (more->max > sum->max || sum->count == 0 || more->max_at < sum->max_at)) {
        sum->max = more->max;
        sum->max_at = more->max_at;
    }
    sum->count += more->count;
    if (more->woken_max > sum->woken_max)
        sum->woken_max = more->woken_max;
}

/* They are allocated many at a time, since musl takes long to free many small things. */
static COLD struct account *new_account(struct accounts *accounts)
{
    enum { SLAB = 64 };
    if (accounts->spares.len == 0) {
        struct account *slab = APPEND(accounts->slabs) = allocate(SLAB, sizeof *slab);
        for (size_t i = SLAB; i-- > 0;)
            APPEND(accounts->spares) = &slab[i];
    }
    struct account *account = accounts->spares.at[--accounts->spares.len];
    *account = (struct account){0};
    return account;
}

static inline struct account *account_of(struct accounts *accounts, const struct task *task)
{
    struct account **account = ITEM(accounts->of_slot, task->slot);
    return *account ? *account : (*account = new_account(accounts));
}

static void on_interval(void *context, const struct task *task, const struct interval *interval)
{
    struct accounts *accounts = context;
    struct account *account = account_of(accounts, task);
    if (interval->stamp.risk == RISK_NONE) {
        add_runs(accounts, account, 1, interval->duration);
        return;
    }
    struct interval_record *record =
        pending_add(&accounts->pass->pending, interval->stamp, sizeof *record);
    *record = (struct interval_record){
        {account, interval->state, false}, interval->start, interval->duration};
}

static void release(void *context, const void *bytes)
{
    struct accounts *accounts = context;
    const struct account_record *record = bytes;
    struct account *account = record->account->of_name ? record->account->of_name : record->account;
    const bool is_first = account->delays.count + account->leaps.count == 0;
    struct delays *sum = record->state == RUNNING ? &account->leaps : &account->delays;
    if (record->is_sum) {
        add_delays(accounts, sum, &((const struct sum_record *)bytes)->figures);
    } else {
        const struct interval_record *one = bytes;
        add_delays(accounts, sum,
                   &(struct delays){1, one->duration, one->duration, one->start,
                                    record->state == WOKEN ? one->duration : 0});
    }
    if (is_first)
        APPEND(accounts->released) = account;
}

static void add_sum(struct accounts *accounts, struct stamp stamp, struct sum_record record)
{
    if (record.figures.count > 0)
        *(struct sum_record *)pending_add(&accounts->pass->pending, stamp, sizeof record) = record;
}

static void recall(void *context, struct stamp stamp)
{
    struct accounts *accounts = context;
    while (accounts->released.len > 0) {
        struct account *account = accounts->released.at[--accounts->released.len];
        add_sum(accounts, stamp, (struct sum_record){{account, WOKEN, true}, account->delays});
        add_sum(accounts, stamp, (struct sum_record){{account, RUNNING, true}, account->leaps});
        account->delays = account->leaps = (struct delays){0};
    }
}

static void add_to_name(struct accounts *accounts, struct account *account)
{
    struct name *name = map_get_named(&accounts->names, identity_name(&account->id), sizeof *name);
    if (!name->account) {
        APPEND(accounts->list) = name->account = new_account(accounts);
        name->account->id = account->id;
        name->account->id.birth = name->account->id.tid = 0;
    }
    struct account *of_name = account->of_name = name->account;
    of_name->runtime += account->runtime;
    of_name->switches += account->switches;
    of_name->is_charged |= account->is_charged;
    add_time(accounts, &of_name->charged, account->charged);
    add_delays(accounts, &of_name->delays, &account->delays);
    add_delays(accounts, &of_name->leaps, &account->leaps);
    while (accounts->recalls != accounts->pass->pending.recalls && accounts->retired.len > 0)
        APPEND(accounts->spares) = accounts->retired.at[--accounts->retired.len];
    accounts->recalls = accounts->pass->pending.recalls;
    APPEND(accounts->retired) = account;
}

static void end_task(struct accounts *accounts, const struct task *task)
{
    struct account *account = *ITEM(accounts->of_slot, task->slot);
    if (!account)
        return;
    accounts->of_slot.at[task->slot] = NULL;
    account->id = task->id;
    if (accounts->by_name)
        add_to_name(accounts, account);
    else
        APPEND(accounts->list) = account;
}

static void on_change(void *context, const struct task *task, enum change change,
                      const struct event *event)
{
    struct accounts *accounts = context;
    if (change == TASK_ENDED) {
        end_task(accounts, task);
    } else if (filter_keeps(accounts->pass->filter, &task->id,
                            &(struct interval){.start = event->time, .cpu = event->cpu})) {
        struct account *account = account_of(accounts, task);
        account->is_charged = true;
        add_time(accounts, &account->charged, event->charge.nsec);
    }
}

/* The maximum and the tid decide most comparisons, so they are copied here to be at hand. */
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

/* Sorts the list, and adds the leaps that stand to the runtimes. */
static void on_report(void *context)
{
    struct accounts *accounts = context;
    const size_t count = accounts->list.len;
    struct ranked *ranked = allocate(count, sizeof *ranked);
    for (size_t i = 0; i < count; i++) {
        struct account *account = accounts->list.at[i];
        ranked[i] = (struct ranked){account->delays.max, account->id.tid, account};
    }
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < count; i++) {
        struct account *account = accounts->list.at[i] = ranked[i].account;
        add_runs(accounts, account, account->leaps.count, account->leaps.sum);
    }
    free(ranked);
}

static void on_free(void *context)
{
    struct accounts *accounts = context;
    for (size_t i = 0; i < accounts->slabs.len; i++)
        free(accounts->slabs.at[i]);
    free(accounts->slabs.at);
    free(accounts->spares.at);
    free(accounts->list.at);
    free(accounts->retired.at);
    free(accounts->of_slot.at);
    free(accounts->released.at);
    map_clear(&accounts->names);
}

struct stage accounts_stage(struct accounts *accounts, struct pass *pass, bool by_name)
{
    *accounts = (struct accounts){.pass = pass, .by_name = by_name};
    pass->pending = (struct pending){PENDING_TO_END, accounts, release, .recall = recall};
    return (struct stage){accounts,
                          .changes = TASK_CHARGED | TASK_ENDED,
                          .on_change = on_change,
                          .states = 1 << RUNNING | DELAYS,
                          .is_filtered = true,
                          .on_interval = on_interval,
                          .on_report = on_report,
                          .on_free = on_free};
}
