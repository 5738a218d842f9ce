/* What the warnings need to know of the delays, whichever of them the program prints. */
#ifndef SCHED_CENSUS_H
#define SCHED_CENSUS_H

#include "bin/sched/interval.h"
#include "bin/sched/pending.h"

struct census_figures {
    uint64_t longest_kept; /* of the tasks that the filters keep */
};

struct census {
    struct pending pending;
    struct census_figures standing; /* whole once the pending is finished */
};

void census_start(struct census *census);
/* Returns the figures of what it withdrew. */
struct census_figures census_withdraw(struct census *census, const struct gap *gap);

static inline void census_add(struct census *census, const struct interval *delay, bool is_kept)
{
    *(struct census_figures *)pending_add(&census->pending, delay->stamp,
                                          sizeof(struct census_figures)) =
        (struct census_figures){is_kept ? delay->duration : 0};
}

#endif
