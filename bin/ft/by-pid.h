/* Pairing by pid: a start is followed through the later records of its task. */
#ifndef FT_BY_PID_H
#define FT_BY_PID_H

#include "bin/ft/ledger.h"
#include "common/map.h"

struct ft_task_start;

/* All zeros is a state with nothing open. */
struct ft_tasks {
    size_t open;
    /* Rings of the open starts, oldest first: for each pid, and for the CPU that each runs on. */
    struct ft_task_start **of_pid;
    struct ft_task_start *on_cpu[FT_CPUS + 1]; /* the last is for the suspended */
    struct map of_event;                       /* under -s, one more for each pid and event */
    struct ft_task_start *spare;
};

void ft_task_open(struct ft_tasks *tasks, struct ft_ledger *ledger, const struct ft_rules *rules,
                  struct ft_record record, uint64_t index);
void ft_task_follow(struct ft_tasks *tasks, struct ft_ledger *ledger, const struct ft_rules *rules,
                    struct ft_record record, uint64_t index);
void ft_task_abandon(struct ft_tasks *tasks, struct ft_ledger *ledger);

#endif
