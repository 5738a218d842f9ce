/*
 * A chain is a sleep or a cycle, split into parts by cause, by holder, and by the tasks that it
 * waited for. The tracer makes one by going back through a task's past, and through that of each
 * task that woke it.
 */
#ifndef BLAME_TRACER_H
#define BLAME_TRACER_H

#include "bin/blame/past.h"

enum { LONGEST_VIA = 16 };

enum cause {
    /* The holder of these held a CPU. */
    CAUSE_RAN,
    CAUSE_WAITED,
    CAUSE_INVERSION,
    CAUSE_THROTTLED,
    CAUSE_LATE,

    CAUSE_SLEPT,
    CAUSE_BLOCKED, /* slept uninterruptibly, if the tracer tells that apart */
    CAUSE_OVERRUN,
    CAUSE_SLACK,
    CAUSE_UNKNOWN,
};

struct part {
    uint64_t nsec;
    enum cause cause;
    uint32_t cpu; /* NO_CPU unless the holder held one */
    struct holder holder;
    /* In chain_vias: the task that woke it, the one that woke that, and so on. */
    uint32_t first_via, via_count;
};

/* What is explained. */
struct head {
    struct interval interval;
    struct holder task;
    bool is_cycle;
};

struct chain {
    struct head head;
    size_t count, via_count;
    struct part parts[]; /* the longest first, and then the vias of all */
};

static inline const struct holder *chain_vias(const struct chain *chain)
{
    return (const struct holder *)(chain->parts + chain->count);
}

static inline size_t chain_size(const struct chain *chain)
{
    return sizeof *chain + chain->count * sizeof(struct part) +
           chain->via_count * sizeof(struct holder);
}

struct via;
struct reason;

struct tracer {
    struct past *past;
    bool tells_sleeps_apart;
    struct explainer explainer;

    struct head head;      /* of the chain at hand */
    struct holdings parts; /* of that chain, with the index of a reason in place of the CPU */
    struct holdings scratch;
    struct buffer visits, chain;
    /* These are kept from one chain to the next, until they are too many. */
    ARRAY(struct via) vias;
    ARRAY(struct reason) reasons;
    struct map via_numbers, reason_numbers, sums;
    size_t summed;
};

struct stage tracer_stage(struct tracer *tracer, struct past *past, bool tells_sleeps_apart);
/* Begins a chain. Its time is then added from the latest back to the earliest. */
void tracer_begin(struct tracer *tracer, const struct identity *id, const struct interval *interval,
                  bool is_cycle);
/* Adds the task's time between the two, going back from the piece of that number. */
void tracer_add_past(struct tracer *tracer, uint64_t number, uint64_t from, uint64_t to);
/* The same, but the cause of every part is an overrun. */
void tracer_add_overrun(struct tracer *tracer, uint64_t number, uint64_t from, uint64_t to);
/* `firing` is what past_note_timer returned. */
void tracer_add_late(struct tracer *tracer, const struct visit *visit, uint64_t firing);
void tracer_add_slack(struct tracer *tracer, uint64_t nsec);
/* Valid until the next is begun. */
const struct chain *tracer_finish(struct tracer *tracer);

#endif
