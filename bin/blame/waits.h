/* Where each task waits, and who woke it: with the CPUs' history, that explains a delay. */
#ifndef BLAME_WAITS_H
#define BLAME_WAITS_H

#include "bin/blame/explanation.h"
#include "bin/sched/timeline.h"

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

/* Set the first two, and leave the rest zero. */
struct waits {
    const struct timeline *timeline;
    struct history *history;
    ARRAY(struct wait) of_slot;
    /* By CPU: the tid that it woke, if its last switch, wake or move was a sched_waking. */
    ARRAY(uint32_t) last_waking;
    struct buffer traced; /* the last struct unexplained */
    bool has_moves;
    uint64_t unseen_moves;
};

enum { WAITS_CHANGES = TASK_LEFT | TASK_WOKEN | TASK_WOKEN_EARLY | TASK_WAKE_CONFIRMED };

/* Every event comes here before the timeline has it. */
void waits_add(struct waits *waits, const struct event *event);
void waits_change(struct waits *waits, const struct task *task, enum change change,
                  const struct event *event);
/* Trims the history to what the open waits need. */
void waits_trim_history(struct waits *waits);

/* Notes where the delay has ended. This comes before it is traced. */
void waits_arrive(struct waits *waits, const struct task *task, uint32_t cpu);
/* What is known of the delay as it ends: a struct unexplained, valid until the next call. */
const struct delay *waits_trace(struct waits *waits, const struct task *task,
                                const struct interval *interval);
/* Warns if moves went unseen, and frees the memory. */
void waits_finish(struct waits *waits, const char *file);

#endif
