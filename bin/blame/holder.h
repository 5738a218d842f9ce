/* Who can hold a CPU or wake a task: a task, the idle task, or an interrupt. */
#ifndef BLAME_HOLDER_H
#define BLAME_HOLDER_H

#include "bin/sched/interval.h"
#include "common/map.h"

#include <stddef.h>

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
    char text[COMM_MOST];
    uint8_t len;
};

#define UNKNOWN_HOLDER ((struct holder){0})
#define UNNAMED_INTERRUPT ((struct holder){FIRST_INTERRUPT, 0, "interrupt", sizeof "interrupt" - 1})
/* What ends a sleep at a timer wake. It is numbered as the last of the interrupts. */
#define OWN_TIMER ((struct holder){UINT32_MAX, 0, "timer", sizeof "timer" - 1})

/* `names` is such a map. */
struct holder holder_of_long_name(struct map *names, const struct subject *task) COLD;
struct holder holder_of_interrupt(struct map *names, struct slice name);
struct slice holder_name(const struct holder *holder);

/* The name needs its slack. */
ALWAYS_INLINE struct holder holder_of_task(struct map *names, const struct subject *task)
{
    if (task->tid == IDLE_TID)
        return (struct holder){IDLE_HOLDER, 0, "idle", sizeof "idle" - 1};
    if (task->name.len > COMM_MOST)
        return holder_of_long_name(names, task);
    /* The text and its length are written as two words: a copy would wait for smaller parts. */
    struct holder holder = {.id = task->tid + 1, .prio = task->prio};
    char *text = (char *)&holder + offsetof(struct holder, text);
    store64(text, load64(task->name.at, LITTLE), LITTLE);
    store64(text + 8, load64(task->name.at + 7, LITTLE) >> 8 | (uint64_t)task->name.len << 56,
            LITTLE);
    return holder;
}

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
