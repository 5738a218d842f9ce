/*
 * What each CPU has shown, and the gaps that follow from that. A gap began at its CPU's last
 * switch, or with the trace. Meanwhile any task may have run there unseen, and seems to wait.
 */
#ifndef SCHED_CPUS_H
#define SCHED_CPUS_H

#include "bin/sched/census.h"
#include "bin/sched/roster.h"

/* Whoever keeps results pending, and must hear of gaps. */
struct guard {
    void *context;
    /* Whose delays the warnings speak of. NULL stands for every task's. */
    bool (*is_kept)(void *context, const struct task *task);
    void (*on_gap)(void *context, const struct gap *gap);
    /* A CPU has fallen silent, so this gap is sure to come, though its kind is not yet known. */
    void (*on_silence)(void *context, const struct gap *gap);
    /* Every few thousand events: the moments, in order, after which a gap may yet begin or end, but
     * for the start. */
    void (*on_batch)(void *context, const uint64_t *edges, size_t count);
};

struct cpu {
    /* Its last switch: the roster's resets then, or 0 if it has had none; its two tasks; and its
     * time. */
    uint64_t resets;
    uint32_t left_tid, tid;
    uint64_t switch_time;
    /* The moment of its last switch or loss, after which a gap would begin. */
    uint64_t sound_until;
    uint64_t time; /* of its last switch or wake */
    /* The last leap ahead in that time: from when to when, and at which moment. */
    uint64_t leap_from, leap_to, leap_moment;
    bool is_silent;  /* a task has run there unseen since */
    bool is_missing; /* some of its switches are */
    /* How many tasks a sched_wakeup put there before its first switch that went nowhere else. */
    uint64_t put_there;
};

/* Set the first three, and leave the rest zero. */
struct cpus {
    struct roster *roster;
    struct guard guard;
    bool are_pinned; /* no task moves between the CPUs that are recorded and the others */

    ARRAY(struct cpu) list;
    size_t silent;
    uint64_t moment;      /* of the last event */
    uint64_t now;         /* the time of the last switch, wake or charge */
    uint64_t leap_moment; /* the last at which time leapt on any CPU */
    ARRAY(uint64_t) edges;
    struct census census;
    struct damage damage;
};

enum { LEAP = 1000000000 };

static inline bool cpus_have_switched(const struct cpus *cpus, uint32_t number)
{
    return number < cpus->list.len && cpus->list.at[number].resets > 0;
}

/* Whether the event's CPU is known, and its time has neither leapt ahead nor fallen back. */
static inline bool cpus_expect_time(const struct cpus *cpus, const struct event *event)
{
    return event->cpu < cpus->list.len && event->time - cpus->list.at[event->cpu].time <= LEAP;
}

/* Takes the time of a switch or a wake, and returns its CPU. */
static inline struct cpu *cpus_take_time(struct cpus *cpus, const struct event *event)
{
    struct cpu *cpu = &cpus->list.at[event->cpu];
    cpus->now = cpu->time = event->time;
    return cpu;
}

static inline bool cpu_expects_switch(const struct cpu *cpu, const struct event *event)
{
    return cpu->tid == event->switched.prev.tid && !cpu->is_silent;
}

static inline bool cpus_know_task_on(const struct cpus *cpus, const struct cpu *cpu)
{
    return cpu->resets >= cpus->roster->full_reset;
}

/* Takes any time, of any CPU. False if the switch or wake is earlier than the last on its CPU, and
 * so begins no interval. */
bool cpus_take_any_time(struct cpus *cpus, const struct event *event);
/* Deals with a gap that the switch shows, if there is one, before the switch is acted on. */
void cpus_check_switch(struct cpus *cpus, struct cpu *cpu, const struct event *event) COLD;
/* The task is WOKEN, and is woken again. */
void cpus_note_unseen_run(struct cpus *cpus, struct task *task, const struct event *wake) COLD;
/* A sched_wakeup or sched_wakeup_new may name a CPU that has never switched. */
void cpus_note_target(struct cpus *cpus, struct task *task, const struct event *wake) COLD;
/* A task with a doubtful CPU arrives, or the trace ends. */
void cpus_clear_doubt(struct cpus *cpus, struct task *task) COLD;
void cpus_add_loss(struct cpus *cpus, const struct event *event) COLD;
void cpus_add_seam(struct cpus *cpus, const struct event *event) COLD;
/* Deals with the damage that only the end of the input shows. */
void cpus_finish(struct cpus *cpus);

/* Tells the guard of the edges. */
void cpus_end_batch(struct cpus *cpus);
void cpus_free(struct cpus *cpus);

#endif
