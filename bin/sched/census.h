/* What the warnings need to know of the delays, whichever of them the program prints. */
#ifndef SCHED_CENSUS_H
#define SCHED_CENSUS_H

#include "bin/sched/damage.h"
#include "bin/sched/interval.h"
#include "bin/sched/pending.h"

struct census {
    struct pending pending;
    struct delay_figures standing; /* whole once the pending is finished */
};

void census_start(struct census *census);
/* Returns the figures of what it withdrew. */
struct delay_figures census_withdraw(struct census *census, const struct gap *gap);

static inline void census_add(struct census *census, const struct interval *delay, bool is_kept)
{
    *(struct delay_figures *)pending_add(&census->pending, delay->stamp,
                                         sizeof(struct delay_figures)) =
        (struct delay_figures){1, delay->duration, is_kept ? delay->duration : 0};
}

#endif
