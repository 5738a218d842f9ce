/* Who can hold a CPU or wake a task: a task, the idle task, or an interrupt. */
#ifndef BLAME_HOLDER_H
#define BLAME_HOLDER_H

#include "bin/sched/interval.h"
#include "common/map.h"

/* Interrupts are numbered above the tids, by name. */
#define FIRST_INTERRUPT (UINT32_C(1) << 31)
#define NOBODY_KNOWN UINT32_MAX

/* Small, and safe to copy. A longer name is kept once, in a map, and `text` holds its address. */
struct holder {
    uint32_t tid;
    int32_t prio;
    uint8_t len;
    char text[COMM_MOST];
};

#define UNKNOWN_HOLDER ((struct holder){.tid = NOBODY_KNOWN})
#define UNNAMED_INTERRUPT ((struct holder){FIRST_INTERRUPT, 0, sizeof "interrupt" - 1, "interrupt"})

/* `names` is such a map. The name needs its slack. */
struct holder holder_of_task(struct map *names, const struct subject *task);
struct holder holder_of_interrupt(struct map *names, struct slice name);
struct slice holder_name(const struct holder *holder);

static inline bool holder_is_task(const struct holder *holder)
{
    return holder->tid < FIRST_INTERRUPT;
}

#endif
