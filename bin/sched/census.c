/* Adding up the delays that stand, and those that are withdrawn. */
#include "bin/sched/census.h"

static void add_figures(void *context, const void *record)
{
    struct census_figures *sum = &((struct census *)context)->standing;
    const struct census_figures *more = record;
    if (more->longest_kept > sum->longest_kept)
        sum->longest_kept = more->longest_kept;
}

static struct census_figures collect(struct census *census)
{
    const struct census_figures sum = census->standing;
    census->standing = (struct census_figures){0};
    return sum;
}

static void recall(void *context, struct stamp stamp)
{
    struct census *census = context;
    *(struct census_figures *)pending_add(&census->pending, stamp, sizeof(struct census_figures)) =
        collect(census);
}

void census_start(struct census *census)
{
    *census = (struct census){
        .pending = {
            .mode = PENDING_TO_END, .context = census, .release = add_figures, .recall = recall}};
}

struct census_figures census_withdraw(struct census *census, const struct gap *gap)
{
    pending_withdraw(&census->pending, gap, add_figures);
    return collect(census);
}
