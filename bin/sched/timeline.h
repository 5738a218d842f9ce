/* The state machine: turns events into the intervals in which each task ran, waited or slept. */
#ifndef SCHED_TIMELINE_H
#define SCHED_TIMELINE_H

#include "bin/sched/damage.h"
#include "bin/sched/listener.h"
#include "common/map.h"
#include "common/memory.h"

enum { RECENT_TASKS = 1024 };

struct cpu {
    uint64_t resets; /* as at its last switch; 0 if it has had none */
    uint32_t tid;    /* that it last switched to */
    /* The moment of its last switch or marker, after which a gap would begin; and the switch's
     * time. */
    uint64_t sound_until, switch_time;
    uint64_t time; /* of its last switch or wake */
    /* The last leap ahead in that time: from when to when, and at which moment. */
    uint64_t leap_from, leap_to, leap_moment;
    bool is_named;       /* by a wake that shows that a task ran there */
    uint64_t named_line; /* the first such */
};

struct timeline {
    struct listener listener;
    struct guard guard;
    struct map tasks;
    struct task *recent[RECENT_TASKS]; /* by tid, to spare most lookups the map */
    ARRAY(uint32_t) free_slots;
    ARRAY(struct cpu) cpus;
    /* Counts the start, the markers and the seams. So each forgets every open interval, and who
     * runs where, at no cost. */
    uint64_t resets;
    uint64_t births, moment, batch_end, now;
    uint64_t last_break; /* the time at which a chain last broke */
    struct damage damage;
};

/* The moments after which a gap may yet prove to have begun or ended. */
typedef ARRAY(uint64_t) moment_list;

struct timeline timeline_new(struct listener listener, struct guard guard);
/* For a sink, with the timeline as its context. Only TIMELINE_CLASSES and CLASS_DAMAGE change
 * anything. */
void timeline_add(void *context, const struct event *event);
/* Notes the damage that only the end of the input shows. */
void timeline_finish(struct timeline *timeline);
/* Ends every task. */
void timeline_free(struct timeline *timeline);

/* Sets the list, in no order. It leaves out the start, where the gap of a new CPU would begin. */
void timeline_list_edges(const struct timeline *timeline, moment_list *edges);

/* Whether the task is waiting for a CPU, as far as the trace has told. */
static inline bool timeline_is_waiting(const struct timeline *timeline, const struct task *task)
{
    return task->resets == timeline->resets &&
           (is_delay(task->state) || (is_sleep(task->state) && task->waking));
}

#endif
