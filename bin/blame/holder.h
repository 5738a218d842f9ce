/* Who can hold a CPU or wake a task: a task, the idle task, or an interrupt. */
#ifndef BLAME_HOLDER_H
#define BLAME_HOLDER_H

#include "bin/sched/interval.h"
#include "common/map.h"
#include "common/memory.h"

#include <stddef.h>

/* A task's id is 1 more than its tid. Interrupts are numbered above those, by name. */
enum { NOBODY_KNOWN, IDLE_HOLDER };
#define FIRST_INTERRUPT ((UINT32_C(1) << 31) + 1)

/*
 * It is small, and safe to copy. All zeros is nobody known. A name that does not fit in `text` is
 * kept in a map of names, and `text` then holds its address.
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

/* `names` is the map in which the long names are kept. */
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
    /* The text and its length are written as two whole words, which the caller can copy at once. */
    struct holder holder = {.id = task->tid + 1, .prio = task->prio};
    char *text = (char *)&holder + offsetof(struct holder, text);
    store64(text, load64(task->name.at, LITTLE), LITTLE);
    store64(text + 8, load64(task->name.at + 7, LITTLE) >> 8 | (uint64_t)task->name.len << 56,
            LITTLE);
    return holder;
}

static inline struct holder holder_of_identity(struct map *names, const struct identity *id)
{
    return holder_of_task(names, &(struct subject){identity_name(id), id->tid, id->prio});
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

/* A holding is the time for which one holder has held one CPU. */

struct holding {
    uint64_t nsec;
    struct holder holder; /* as it was named last, with its most urgent priority */
    uint32_t cpu;
    uint32_t order; /* of appearance */
};

/* All zeros is an empty set. */
struct holdings {
    ARRAY(struct holding) list;
    struct map numbers; /* of the holdings in the list, from 1, by CPU and holder */
    uint32_t earlier;   /* counts the calls of holdings_add_earlier */
};

static inline void holdings_clear(struct holdings *holdings)
{
    struct map *numbers = &holdings->numbers;
    holdings->list.len = holdings->earlier = 0;
    /* A map that was once large is given up, so that clearing it does not stay slow. */
    if (numbers->capacity > 16 * numbers->count + 64) {
        free(numbers->slots);
        *numbers = (struct map){0};
    } else if (numbers->count > 0) {
        memset(numbers->slots, 0, numbers->capacity * sizeof *numbers->slots);
        numbers->count = 0;
    }
}

static inline void holdings_free(struct holdings *holdings)
{
    free(holdings->list.at);
    free(holdings->numbers.slots);
}

/* Time of zero length is left out. */
void holdings_add(struct holdings *holdings, uint32_t cpu, const struct holder *holder,
                  uint64_t nsec);
/* The same, for time that is added from the latest back to the earliest. */
void holdings_add_earlier(struct holdings *holdings, uint32_t cpu, const struct holder *holder,
                          uint64_t nsec);
/* Puts them in order of appearance. After this, only clear them. */
void holdings_sort_by_order(struct holdings *holdings);
/*
 * Keeps only the `most` longest, sorted by length and then by first appearance. Nothing can be
 * added afterwards.
 */
void holdings_sort(struct holdings *holdings, size_t most);

#endif
