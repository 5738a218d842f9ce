/* Making chains: going back through a task's past, and through that of each task that woke it. */
#ifndef BLAME_TRACER_H
#define BLAME_TRACER_H

#include "bin/blame/chain.h"
#include "bin/blame/past.h"

struct via;
struct reason;

/* Set the past and the explainer's first two, and leave the rest zero. */
struct tracer {
    struct past *past;
    struct explainer explainer;

    struct head head;      /* of the chain at hand */
    struct holdings parts; /* of that, in which an reason's index stands for the CPU */
    struct holdings scratch;
    struct buffer visits, chain;
    /* These outlast a chain, until they are too many. */
    ARRAY(struct via) vias;
    ARRAY(struct reason) reasons;
    struct map via_numbers, reason_numbers, sums;
    size_t summed;
};

/* Begins a chain. Its time is then added from the latest back to the earliest. */
void tracer_begin(struct tracer *tracer, const struct identity *id, const struct interval *interval,
                  bool is_cycle);
/* The task's time between the two, from the piece of that number back. */
void tracer_add_past(struct tracer *tracer, uint64_t number, uint64_t from, uint64_t to);
void tracer_add_late(struct tracer *tracer, const struct visit *visit);
void tracer_add_own(struct tracer *tracer, enum cause cause, uint64_t nsec);
/* Valid until the next is begun. */
const struct chain *tracer_finish(struct tracer *tracer);

/* Forgets what it has added up, as it must when pieces are withdrawn. */
void tracer_forget(struct tracer *tracer);
void tracer_free(struct tracer *tracer);

#endif
