/*
 * What each CPU has shown, and the gaps that follow from that. A gap began at its CPU's last
 * switch, or with the trace. Meanwhile any task may have run there unseen, and seems to wait.
 */
#ifndef SCHED_CPUS_H
#define SCHED_CPUS_H

#include "bin/sched/damage.h"
#include "bin/sched/roster.h"

/* The callbacks of whoever holds results back until no gap can withdraw them. */
struct guard {
    void *context;
    /* Whether the warnings speak of this task's delays. If it is NULL, they speak of all. */
    bool (*is_kept)(void *context, const struct task *task);
    /* Returns false if the gap reaches results that have been written already. */
    bool (*withdraw)(void *context, const struct gap *gap);
    /* Called every few thousand events, with the edges as census_merge has them. */
    void (*sweep)(void *context, const uint64_t *edges, size_t count);
};

struct cpu {
    /* Of its last switch. */
    uint64_t resets; /* the roster's count then, or 0 if the CPU has not switched yet */
    uint32_t left_tid, tid;
    uint64_t switch_time;
    /* The moment of its last switch or loss, after which a gap would begin. */
    uint64_t sound_until;
    uint64_t time; /* of its last switch or wake */
    /* The last time that its clock leapt ahead by over a second, which may prove to be stray. */
    uint64_t leap_from, leap_to, leap_moment;
    bool is_silent;  /* a task has run there unseen since its last switch */
    bool is_missing; /* some of its switches are */
    /* Before its first switch: how many tasks a sched_wakeup sent there, and no other CPU took. */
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

static inline bool cpus_know_task_on(const struct cpus *cpus, const struct cpu *cpu)
{
    return cpu->resets >= cpus->roster->full_reset;
}

/* For cpus_take_time, if the CPU is new, or its time has leapt ahead or fallen back. */
bool cpus_check_time(struct cpus *cpus, const struct event *event) COLD;

/*
 * Takes the time of a switch or a wake. False if that is earlier than the last on its CPU, and so
 * begins no interval.
 */
static inline bool cpus_take_time(struct cpus *cpus, const struct event *event)
{
    const bool in_order =
        (event->cpu < cpus->list.len && event->time - cpus->list.at[event->cpu].time <= LEAP) ||
        cpus_check_time(cpus, event);
    cpus->now = cpus->list.at[event->cpu].time = event->time;
    return in_order;
}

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

/* Merges what no gap can tell apart any more, and has the guard do so too. */
void cpus_sweep(struct cpus *cpus);
void cpus_free(struct cpus *cpus);

#endif
