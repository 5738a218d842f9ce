/* The starts of a trace, from when each is opened until it is settled. */
#ifndef FT_LEDGER_H
#define FT_LEDGER_H

#include "bin/ft/records.h"
#include "common/map.h"
#include "common/memory.h"

/* What becomes of a start record, and the rules that decide it. */

/* Each start lands in one of these, but Skipped and Interleaved count records of any event. */
enum ft_outcome {
    FT_SKIPPED,
    FT_AVOIDED,
    FT_COMPLETE,
    FT_INCOMPLETE,
    FT_FILTERED,
    FT_NON_RT,
    FT_INTERLEAVED,
    FT_INTERRUPTED,
    FT_OUTCOMES,
    FT_STILL_OPEN = FT_OUTCOMES,
};

enum ft_follow { FT_BY_EVENT, FT_BY_CPU, FT_BY_PID };

struct ft_rules {
    enum ft_follow follow;
    bool best_effort, no_interleaving, ignore_irqs;
    int avoided_cpu, only_cpu; /* or -1 */
    uint64_t window;           /* -s, or 0 */
    bool bound_given;
    uint64_t bound; /* the longest duration that is kept, or 0 */
};

struct ft_sample {
    uint64_t start, end, duration; /* a single has only the duration */
    uint16_t pid;
    uint8_t cpu, event;
    bool single;
};

typedef void ft_sink(void *context, const struct ft_sample *sample);

/* Counts what becomes of each start, and hands on the samples, in their starts' order if asked. */

/* A start that is still open. */
struct ft_start {
    struct ft_sample sample;
    size_t slot;
};

/* A slot in the queue of starts. Number 0 heads the ring; the spare ones are linked by `next`. */
struct ft_queued {
    struct ft_sample sample;
    size_t previous, next;
    bool complete;
};

/* The samples that the bound has dropped. */
struct ft_too_long {
    uint64_t count;
    struct ft_sample longest;
};

struct ft_ledger {
    ft_sink *sink;
    void *context;
    bool ordered;
    size_t open;
    uint64_t counts[FT_EVENTS][FT_OUTCOMES];
    uint64_t unstamped; /* samples that start at time 0 */
    struct ft_too_long too_long;
    ARRAY(struct ft_queued) queue;
    size_t spare;
};

static inline struct ft_sample ft_sample_from(const struct ft_record *start)
{
    return (struct ft_sample){
        .start = start->time, .pid = start->pid, .cpu = start->cpu, .event = start->event};
}

void ft_open(struct ft_ledger *ledger, struct ft_start *start, const struct ft_record *record);
void ft_settle(struct ft_ledger *ledger, const struct ft_start *start, enum ft_outcome outcome);

static inline void ft_count(struct ft_ledger *ledger, const struct ft_sample *sample,
                            enum ft_outcome outcome)
{
    ledger->counts[sample->event][outcome]++;
    if (outcome == FT_COMPLETE && sample->start == 0)
        ledger->unstamped++;
    if (outcome != FT_FILTERED || sample->end < sample->start)
        return;
    ledger->too_long.count++;
    if (sample->duration > ledger->too_long.longest.duration)
        ledger->too_long.longest = *sample;
}

/* For a start that is settled at once while no other is open, and so need not queue. */
static inline void ft_settle_alone(struct ft_ledger *ledger, const struct ft_sample *sample,
                                   enum ft_outcome outcome)
{
    ft_count(ledger, sample, outcome);
    if (outcome == FT_COMPLETE)
        ledger->sink(ledger->context, sample);
}

/* Pairing by pid: a start is followed through the later records of its task. */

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
