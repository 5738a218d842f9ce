/* The tasks that are alive, each with the interval that it has open. */
#ifndef SCHED_ROSTER_H
#define SCHED_ROSTER_H

#include "bin/sched/interval.h"
#include "common/map.h"
#include "common/memory.h"

struct task {
    /* Its open interval, and what the timeline needs to know to tell the next one. */
    uint64_t since;
    uint64_t resets; /* the roster's count when the task last caught up */
    uint32_t cpu;    /* on which it runs or is known to wait, or which it left to sleep */
    uint8_t state;
    bool waking; /* its last wake was a sched_waking; of one that sleeps, it was woken early */
    bool is_confirmed;       /* a sched_wakeup has followed that early wake */
    bool has_been_scheduled; /* in some switch or wake */
    bool may_be_asleep;      /* though it left as if it were preempted */
    bool is_followed;        /* the recording is whole for it, though not for others */
    bool has_doubtful_cpu;   /* a sched_wakeup has put it on one that had never switched */

    /* No other live task has it, and it is small, so a stage can keep its tasks in an array. */
    uint32_t slot;
    struct identity id;
    uint32_t doubtful_cpu;
    uint64_t doubtful_since;
};

enum { RECENT_TASKS = 1024 };

struct roster {
    /*
     * A gap makes the roster forget open intervals. To spare it a visit to every task, it only
     * counts such resets, and each task catches up when it is next looked at. A full reset is one
     * that spares no task.
     */
    uint64_t resets, full_reset;
    struct map tasks;
    struct task *recent[RECENT_TASKS]; /* by tid, to spare most lookups the map */
    struct task nobody;                /* fills the free places there, and matches no lookup */
    ARRAY(uint32_t) free_slots;
    uint64_t births;
};

void roster_start(struct roster *roster);
/* The task, or NULL if there is none. Its state is UNKNOWN if that has been forgotten. */
struct task *roster_find(const struct roster *roster, uint32_t tid);
/* The same, but a new one if there is none. */
struct task *roster_get(struct roster *roster, uint32_t tid) COLD NEVER_NULL;
/* The same for each task in turn, as map_next gives them. */
struct task *roster_next(const struct roster *roster, size_t *index);
void roster_remove(struct roster *roster, const struct task *task);
void roster_free(struct roster *roster);

/* Forgets the delays and sleeps that are open, but for those of followed tasks. */
static inline void roster_forget_waits(struct roster *roster)
{
    roster->resets++;
}

static inline void roster_forget_all(struct roster *roster)
{
    roster->full_reset = ++roster->resets;
}

/* The task, brought up to date with what an event says of it. NULL for the idle task. */
ALWAYS_INLINE struct task *roster_update(struct roster *roster, const struct subject *subject,
                                         bool has_prio)
{
    if (subject->tid == IDLE_TID)
        return NULL;
    struct task *task = roster->recent[subject->tid % RECENT_TASKS];
    if (task->id.tid != subject->tid || task->resets != roster->resets)
        task = roster_get(roster, subject->tid);
    identity_update(&task->id, subject, has_prio);
    return task;
}

/* That of its delays and sleeps. */
static inline enum risk task_risk(const struct task *task)
{
    return task->is_followed ? RISK_LOSS : RISK_ANY_GAP;
}

static inline bool task_runs_on(const struct task *task, uint32_t cpu)
{
    return task->state == RUNNING && task->cpu == cpu;
}

/* It was woken early, and will prove to have waited if it arrives with no new sched_waking. */
static inline bool task_was_woken_early(const struct task *task)
{
    return is_sleep(task->state) && task->waking;
}

/* Whether a sched_waking, or else a sched_wakeup, would now end a sleep of the task. */
static inline bool task_is_asleep_for(const struct task *task, bool waking)
{
    /* Linux logs no sched_waking for a task that is truly runnable. */
    if (task->state == PREEMPTED)
        return waking && task->may_be_asleep;
    return is_sleep(task->state) && (waking || !task->waking);
}

/* One that was woken early may as well have run on, and gone to sleep later. */
static inline bool task_surely_waits(const struct task *task)
{
    return is_delay(task->state) || (task_was_woken_early(task) && task->is_confirmed);
}

#endif
