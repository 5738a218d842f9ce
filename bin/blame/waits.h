/* Where each task waits, and who woke it: with the CPUs' history, that explains a delay. */
#ifndef BLAME_WAITS_H
#define BLAME_WAITS_H

#include "bin/blame/explanation.h"
#include "bin/sched/pass.h"

struct move {
    uint64_t time;
    uint32_t cpu;
};

struct wait {
    uint32_t cpu; /* at its start */
    /* A sched_waking names the CPU on which the task last ran, before another may be chosen. */
    bool is_guess;
    int32_t left_prio;   /* with which it last left a CPU */
    uint32_t waking_cpu; /* that logged the sched_waking, or NO_CPU */
    ARRAY(struct move) moves;
    struct holder waker;
};

struct waits {
    const struct pass *pass;
    struct history *history;
    ARRAY(struct wait) of_slot;
    /* By CPU: the tid that it woke, if its last switch, wake or move was a sched_waking. */
    ARRAY(uint32_t) last_waking;
    struct buffer traced; /* the last struct unexplained */
    bool has_moves;
    uint64_t unseen_moves;
};

/* It must follow the history's. Its warning is only about the delays that it is shown. */
struct stage waits_stage(struct waits *waits, const struct pass *pass, struct history *history,
                         bool is_filtered);
/* Trims the history to what the open waits need. Returns how many tasks and CPUs it looked at. */
size_t waits_trim_history(struct waits *waits);
/* What is known of the delay as it ends: a struct unexplained, valid until the next call. */
const struct delay *waits_trace(struct waits *waits, const struct task *task,
                                const struct interval *interval);

#endif
