/* Pairing by pid. */
#include "bin/ft/ledger.h"

enum { SUSPENDED = FT_CPUS };
enum ring { OF_PID, ON_CPU, OF_EVENT, RINGS };

struct ft_task_start {
    struct ft_start start;
    uint64_t index;
    uint64_t since;                  /* when its clock last started or stopped */
    unsigned cpu;                    /* where the task runs, or SUSPENDED */
    struct ft_task_start **of_event; /* the oldest of that ring, or NULL without -s */
    struct ft_task_start *previous[RINGS], *next[RINGS];
};

static void join(struct ft_task_start **oldest, struct ft_task_start *open, enum ring ring)
{
    if (!*oldest)
        *oldest = open->previous[ring] = open;
    open->previous[ring] = (*oldest)->previous[ring];
    open->next[ring] = *oldest;
    open->previous[ring]->next[ring] = open;
    (*oldest)->previous[ring] = open;
}

static void leave(struct ft_task_start **oldest, struct ft_task_start *open, enum ring ring)
{
    open->previous[ring]->next[ring] = open->next[ring];
    open->next[ring]->previous[ring] = open->previous[ring];
    if (*oldest == open)
        *oldest = open->next[ring] != open ? open->next[ring] : NULL;
}

static void settle(struct ft_tasks *tasks, struct ft_ledger *ledger, struct ft_task_start *open,
                   enum ft_outcome outcome)
{
    ft_settle(ledger, &open->start, outcome);
    leave(&tasks->of_pid[open->start.sample.pid], open, OF_PID);
    leave(&tasks->on_cpu[open->cpu], open, ON_CPU);
    if (open->of_event)
        leave(open->of_event, open, OF_EVENT);
    open->next[OF_PID] = tasks->spare;
    tasks->spare = open;
    tasks->open--;
}

static uint64_t ring_key(uint16_t pid, unsigned event)
{
    return (uint64_t)event << 16 | pid;
}

void ft_task_open(struct ft_tasks *tasks, struct ft_ledger *ledger, const struct ft_rules *rules,
                  struct ft_record record, uint64_t index)
{
    if (!tasks->of_pid)
        tasks->of_pid = allocate(UINT16_MAX + 1, sizeof(struct ft_task_start *));
    struct ft_task_start *open = tasks->spare ? tasks->spare : allocate(1, sizeof *open);
    tasks->spare = open->next[OF_PID];
    ft_open(ledger, &open->start, &record);
    open->index = index;
    open->since = record.time;
    open->cpu = record.cpu;
    join(&tasks->of_pid[record.pid], open, OF_PID);
    join(&tasks->on_cpu[open->cpu], open, ON_CPU);
    open->of_event = rules->window > 0
                         ? map_get(&tasks->of_event, ring_key(record.pid, record.event),
                                   sizeof(struct ft_task_start *))
                         : NULL;
    if (open->of_event)
        join(open->of_event, open, OF_EVENT);
    tasks->open++;
}

static enum ft_outcome judge_end(const struct ft_rules *rules, struct ft_task_start *open,
                                 uint64_t time)
{
    struct ft_sample *sample = &open->start.sample;
    sample->end = time;
    sample->duration += time - open->since;
    if (time < open->since ||
        (sample->duration == 0 && (sample->event < FT_LOCK || rules->window > 0)))
        return FT_INCOMPLETE;
    return rules->bound > 0 && sample->duration > rules->bound ? FT_FILTERED : FT_COMPLETE;
}

/* Stops the clock, or starts it again on `cpu`. */
static enum ft_outcome move(struct ft_tasks *tasks, struct ft_task_start *open, uint64_t time,
                            unsigned cpu)
{
    if (time < open->since)
        return FT_INCOMPLETE;
    if (cpu == SUSPENDED)
        open->start.sample.duration += time - open->since;
    open->since = time;
    leave(&tasks->on_cpu[open->cpu], open, ON_CPU);
    open->cpu = cpu;
    join(&tasks->on_cpu[open->cpu], open, ON_CPU);
    return FT_STILL_OPEN;
}

/* What a record of its own task means for a start. */
static enum ft_outcome judge(struct ft_tasks *tasks, const struct ft_rules *rules,
                             struct ft_task_start *open, struct ft_record record, uint64_t index)
{
    const unsigned event = open->start.sample.event;
    if (open->cpu == SUSPENDED) {
        if (record.event == FT_LOCK_RESUME)
            return move(tasks, open, record.time, record.cpu);
        /* The scheduler writes records under the pid as it switches the task out and in. */
        return record.event >= FT_SCHED ? FT_STILL_OPEN : FT_INCOMPLETE;
    }
    if (record.event == event + 1)
        return judge_end(rules, open, record.time);
    if (rules->window > 0)
        return index - open->index <= rules->window ? FT_STILL_OPEN : FT_INCOMPLETE;
    if (record.event == FT_LOCK_SUSPEND && event >= FT_LOCK)
        return move(tasks, open, record.time, SUSPENDED);
    return FT_INCOMPLETE;
}

void ft_task_follow(struct ft_tasks *tasks, struct ft_ledger *ledger, const struct ft_rules *rules,
                    struct ft_record record, uint64_t index)
{
    while (record.irq && !rules->ignore_irqs && tasks->on_cpu[record.cpu])
        settle(tasks, ledger, tasks->on_cpu[record.cpu], FT_INTERRUPTED);
    /* A window lets starts pile up, so those that the record ends are found without a search. */
    struct ft_task_start **ended =
        map_find(&tasks->of_event, ring_key(record.pid, record.event - 1U));
    while (ended && *ended)
        settle(tasks, ledger, *ended, judge_end(rules, *ended, record.time));
    struct ft_task_start *open = tasks->of_pid[record.pid];
    const struct ft_task_start *youngest = open ? open->previous[OF_PID] : NULL;
    while (open) {
        struct ft_task_start *next = open != youngest ? open->next[OF_PID] : NULL;
        const enum ft_outcome outcome = judge(tasks, rules, open, record, index);
        if (outcome != FT_STILL_OPEN)
            settle(tasks, ledger, open, outcome);
        else if (rules->window > 0)
            break; /* the younger starts are within the window too */
        open = next;
    }
}

void ft_task_abandon(struct ft_tasks *tasks, struct ft_ledger *ledger)
{
    for (size_t cpu = 0; tasks->open > 0; cpu++)
        while (tasks->on_cpu[cpu])
            settle(tasks, ledger, tasks->on_cpu[cpu], FT_INCOMPLETE);
}
