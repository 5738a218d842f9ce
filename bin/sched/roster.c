/* Keeping the tasks that are alive. */
#include "bin/sched/roster.h"

void roster_start(struct roster *roster)
{
    *roster = (struct roster){.resets = 1, .full_reset = 1};
    for (size_t i = 0; i < RECENT_TASKS; i++)
        roster->recent[i] = &roster->nobody;
}

static struct task *catch_up(const struct roster *roster, struct task *task)
{
    if (!task || task->resets == roster->resets)
        return task;
    if (task->resets < roster->full_reset || (task->state != RUNNING && !task->is_followed))
        task->state = UNKNOWN;
    task->resets = roster->resets;
    return task;
}

struct task *roster_find(const struct roster *roster, uint32_t tid)
{
    return catch_up(roster, map_find(&roster->tasks, tid));
}

struct task *roster_get(struct roster *roster, uint32_t tid)
{
    struct task *task = map_get(&roster->tasks, tid, sizeof *task);
    if (task->resets == 0) {
        task->id.tid = tid;
        task->id.birth = roster->births++;
        task->slot = roster->free_slots.len > 0 ? roster->free_slots.at[--roster->free_slots.len]
                                                : (uint32_t)roster->tasks.count - 1;
    }
    catch_up(roster, task);
    return roster->recent[tid % RECENT_TASKS] = task;
}

struct task *roster_next(const struct roster *roster, size_t *index)
{
    return catch_up(roster, map_next(&roster->tasks, index));
}

void roster_remove(struct roster *roster, const struct task *task)
{
    APPEND(roster->free_slots) = task->slot;
    roster->recent[task->id.tid % RECENT_TASKS] = &roster->nobody;
    map_remove(&roster->tasks, task->id.tid, NULL);
}

void roster_free(struct roster *roster)
{
    map_clear(&roster->tasks);
    free(roster->free_slots.at);
}
