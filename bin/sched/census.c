/* Adding up the delays that stand, and those that are withdrawn. */
#include "bin/sched/census.h"

static void add_figures(void *context, const void *record)
{
    delay_figures_add(&((struct census *)context)->standing, record);
}

static struct delay_figures collect(struct census *census)
{
    const struct delay_figures sum = census->standing;
    census->standing = (struct delay_figures){0};
    return sum;
}

static void recall(void *context, struct stamp stamp)
{
    struct census *census = context;
    *(struct delay_figures *)pending_add(&census->pending, stamp, sizeof(struct delay_figures)) =
        collect(census);
}

void census_start(struct census *census)
{
    *census = (struct census){
        .pending = {
            .mode = PENDING_TO_END, .context = census, .release = add_figures, .recall = recall}};
}

struct delay_figures census_withdraw(struct census *census, const struct gap *gap)
{
    pending_withdraw(&census->pending, gap, add_figures);
    return collect(census);
}
