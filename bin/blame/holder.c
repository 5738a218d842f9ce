/* Making holders, and keeping the names that do not fit in one. */
#include "bin/blame/holder.h"

enum { KEPT_ELSEWHERE = UINT8_MAX };

struct name {
    struct slice text;
    uint32_t number; /* from 1 */
};

static uint32_t keep_name(struct map *names, struct slice text, struct holder *holder)
{
    struct name *name = map_get_named(names, text, sizeof *name);
    const void *address = name;
    if (name->number == 0)
        name->number = (uint32_t)names->count;
    holder->len = KEPT_ELSEWHERE;
    memcpy(holder->text, &address, sizeof address);
    return name->number;
}

struct holder holder_of_long_name(struct map *names, const struct subject *task)
{
    struct holder holder = {.id = task->tid + 1, .prio = task->prio};
    keep_name(names, task->name, &holder);
    return holder;
}

struct holder holder_of_interrupt(struct map *names, struct slice name)
{
    struct holder holder = {0};
    const uint32_t number = keep_name(names, name, &holder);
    holder.id = FIRST_INTERRUPT + number;
    return holder;
}

struct slice holder_name(const struct holder *holder)
{
    const void *address = NULL;
    if (holder->len != KEPT_ELSEWHERE)
        return (struct slice){holder->text, holder->len};
    memcpy(&address, holder->text, sizeof address);
    return ((const struct name *)address)->text;
}
