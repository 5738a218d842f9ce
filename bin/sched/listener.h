/* What an analysis is told. Any of the calls but on_interval, on_release and on_finish may be NULL.
 */
#ifndef SCHED_LISTENER_H
#define SCHED_LISTENER_H

#include "bin/sched/pending.h"

struct task {
    struct identity id;
    void *account; /* the listener's */
    /* The open interval, which counts only within its era. */
    uint64_t since, era;
    uint32_t cpu;
    uint8_t state;
    bool waking;        /* its last wake was a sched_waking */
    bool may_be_frozen; /* it left as R with no + */
    bool names_unheard; /* its last event was a sched_waking that named a CPU without a switch: */
    uint32_t unheard_cpu;
};

/* The steps that say where a task is about to wait. */
enum step { STEP_LEAVES, STEP_WOKEN, STEP_WOKEN_EARLY, STEP_WAKE_CONFIRMED };

struct listener {
    void *context;
    unsigned states; /* a bit for each that on_interval wants */
    /* An interval that the filters keep has ended. To report it, attach what that takes with
     * hold_add. A delay must be held in any case. */
    void (*on_interval)(void *context, struct task *task, const struct interval *ended);
    /* What was held comes back, in order, unless it was withdrawn. */
    void (*on_release)(void *context, const struct held *held);
    void (*on_charge)(void *context, struct task *task, uint64_t runtime);
    /* The task is about to be forgotten: it has ended, or the input has. */
    void (*on_end)(void *context, struct task *task);
    /* After the last release. Without a result there was an error, and nothing is to be printed. */
    void (*on_finish)(void *context, bool has_result);

    /*
     * Output that comes only at the end can take delays back, and so need not wait as long.
     * on_secure says that those released so far are certain; on_retract drops the later ones, or
     * all.
     */
    void (*on_secure)(void *context);
    void (*on_retract)(void *context, bool all);

    /* To explain delays: every event, causes too, before the state machine has it; and its steps.
     */
    void (*on_event)(void *context, const struct event *event);
    void (*on_step)(void *context, struct task *task, enum step step, const struct event *event);
    /* The wait of a "still waiting" warning. It comes after every other, and may be held like them.
     */
    void (*on_starved)(void *context, struct task *task, const struct interval *wait);
};

#endif
