/* The state machine: turns events into the intervals in which each task ran, waited or slept. */
#ifndef SCHED_TIMELINE_H
#define SCHED_TIMELINE_H

#include "bin/sched/event.h"
#include "common/map.h"
#include "common/memory.h"
#include "common/program.h"

enum sched_state { UNKNOWN, RUNNING, WOKEN, PREEMPTED, SLEEPING, SLEEPING_UNINTERRUPTIBLY };

/* Who a task is, as its latest event says. */
struct sched_identity {
    uint32_t tid;
    int32_t prio;
    uint64_t birth; /* counts the tasks, since tids are used again */
    bool has_prio;
    uint8_t name_len;
    char name[SCHED_NAME_MAX];
};

struct sched_task {
    struct sched_identity id;
    void *account; /* the listener's */
    /* The open interval, which counts only within its era. */
    enum sched_state state;
    uint32_t cpu;
    uint64_t since, era;
    bool waking; /* its last wake was a sched_waking */
};

struct sched_interval {
    uint64_t start, duration;
    enum sched_state state;
    uint32_t cpu;
};

/* All but on_interval may be NULL. The idle task is never told of. */
struct sched_listener {
    void *context;
    void (*on_interval)(void *context, struct sched_task *task, const struct sched_interval *ended);
    void (*on_charge)(void *context, struct sched_task *task, uint32_t cpu, uint64_t runtime);
    /* The task is about to be forgotten: it has ended, or the input has. */
    void (*on_end)(void *context, const struct sched_task *task);
};

struct sched_cpu {
    uint64_t era; /* of its last switch; 0 if it has had none */
    uint32_t tid; /* that it last switched to */
    bool targeted;
    uint64_t targeted_line;
};

/* Set the listener, and leave the rest zero. */
struct sched_timeline {
    struct sched_listener listener;
    struct map tasks;
    ARRAY(struct sched_cpu) cpus;
    uint64_t births, now, longest_delay;
    bool has_switches, has_charges;
    struct tally losses, broken_chains, reversals, shifted_states;
};

void sched_take_event(struct sched_timeline *timeline, const struct sched_event *event);
/* Warns of the damage that was met. False if it leaves the waits that are still open in doubt. */
bool sched_report_damage(const struct sched_timeline *timeline, const char *file);
/* The task that has been waiting longest at the last event's time, or NULL. */
const struct sched_task *sched_longest_waiter(const struct sched_timeline *timeline);
/* Ends the tasks that are left. */
void sched_finish(struct sched_timeline *timeline);

INLINE bool sched_is_delay(enum sched_state state)
{
    return state == WOKEN || state == PREEMPTED;
}

INLINE struct slice sched_name(const struct sched_identity *id)
{
    return (struct slice){id->name, id->name_len};
}

enum { SCHED_LABEL_ROOM = SCHED_NAME_MAX + 1 + NUMBER_ROOM };

/* name:tid */
static inline struct slice sched_label(const struct sched_identity *id,
                                       char label[SCHED_LABEL_ROOM])
{
    memcpy(label, id->name, sizeof id->name);
    label[id->name_len] = ':';
    return slice_between(label, put_unsigned(label + id->name_len + 1, id->tid));
}

#endif
