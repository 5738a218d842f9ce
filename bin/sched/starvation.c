/* Finding the task that was still waiting when the trace ended. */
#include "bin/sched/starvation.h"

const struct task *starvation_find(const struct timeline *timeline, struct filter *filter,
                                   struct interval *wait)
{
    const struct damage *damage = &timeline->cpus.damage;
    const struct task *longest = NULL, *task;
    for (size_t index = 0; (task = roster_next(&timeline->roster, &index)) != NULL;) {
        if (!filter_keeps_task(filter, &task->id) || !task_surely_waits(task) ||
            task->since > timeline->cpus.now || task->since < damage->last_mismatch)
            continue;
        if (!longest || task->since < longest->since ||
            (task->since == longest->since && task->id.tid < longest->id.tid))
            longest = task;
    }
    if (!longest || damage->has_unrecorded_cpu || damage->shifted_states.count > 0 ||
        timeline->cpus.silent > 0)
        return NULL;
    *wait = (struct interval){longest->since,
                              timeline->cpus.now - longest->since,
                              STARVED,
                              longest->cpu,
                              {timeline->cpus.moment, RISK_NONE}};
    return longest;
}

void starvation_report(const struct task *task, const struct interval *wait, const char *file)
{
    char label[LABEL_ROOM], time[NUMBER_ROOM];
    const struct slice name = identity_label(&task->id, label);
    report_warning((struct place){file, 0},
                   "%.*s was still waiting when the trace ended, after %s ms: longer than any "
                   "delay that ended",
                   SHOWN(name), time_text(time, wait->duration, 3));
}
