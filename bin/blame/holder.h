/* Who can hold a CPU or wake a task: a task, the idle task, or an interrupt. */
#ifndef BLAME_HOLDER_H
#define BLAME_HOLDER_H

#include "bin/sched/interval.h"
#include "common/map.h"

/* A task's id is 1 more than its tid. Interrupts are numbered above those, by name. */
enum { NOBODY_KNOWN, IDLE_HOLDER };
#define FIRST_INTERRUPT ((UINT32_C(1) << 31) + 1)

/*
 * Small, and safe to copy; all zeros is nobody known. A longer name is kept once, in a map, and
 * `text` has its address.
 */
struct holder {
    uint32_t id;
    int32_t prio;
    uint8_t len;
    char text[COMM_MOST];
};

#define UNKNOWN_HOLDER ((struct holder){0})
#define UNNAMED_INTERRUPT ((struct holder){FIRST_INTERRUPT, 0, sizeof "interrupt" - 1, "interrupt"})
/* What ends a sleep at a timer wake. It is numbered as the last of the interrupts. */
#define OWN_TIMER ((struct holder){UINT32_MAX, 0, sizeof "timer" - 1, "timer"})

/* `names` is such a map. The name needs its slack. */
struct holder holder_of_task(struct map *names, const struct subject *task);
struct holder holder_of_interrupt(struct map *names, struct slice name);
struct slice holder_name(const struct holder *holder);

/* The idle task is one too. */
static inline bool holder_is_task(const struct holder *holder)
{
    return holder->id != NOBODY_KNOWN && holder->id < FIRST_INTERRUPT;
}

static inline bool holder_is_interrupt(const struct holder *holder)
{
    return holder->id >= FIRST_INTERRUPT;
}

static inline bool holder_is_own_timer(const struct holder *holder)
{
    return holder->id == OWN_TIMER.id;
}

static inline bool holder_has_prio(const struct holder *holder)
{
    return holder->id > IDLE_HOLDER && holder->id < FIRST_INTERRUPT;
}

static inline uint32_t holder_tid(const struct holder *holder)
{
    return holder->id - 1;
}

/* A task's name:tid, or else the name alone. */
static inline struct slice holder_label(const struct holder *holder, char label[LABEL_ROOM])
{
    return holder_is_task(holder) ? task_label(holder_name(holder), holder_tid(holder), label)
                                  : holder_name(holder);
}

#endif
