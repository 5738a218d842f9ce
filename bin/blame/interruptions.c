/* Finding where each interruption of a running task begins and ends. */
#include "bin/blame/interruptions.h"

/* A softirq that begins so soon after an interrupt's exit runs on the way out of that. */
enum { WAY_OUT = 20000 };

static void hand_on(struct interruptions *interruptions, uint32_t cpu)
{
    struct interruption *ended = &interruptions->of_cpu.at[cpu];
    const struct timeline *timeline = &interruptions->pass->timeline;
    const struct task *task = timeline_task_on(timeline, cpu);
    ended->phase = NOT_INTERRUPTED;
    if (!task || !task_runs_on(task, cpu) || task->since > ended->start ||
        ended->end <= ended->start)
        return;
    const struct interval interval = {ended->start,
                                      ended->end - ended->start,
                                      INTERRUPTED,
                                      cpu,
                                      {timeline_moment(timeline), task_risk(task)}};
    if (!filter_keeps(interruptions->pass->filter, &task->id, &interval))
        return;
    struct unexplained *traced =
        (void *)RESERVE(interruptions->delay, sizeof *traced + sizeof *traced->visits);
    traced->delay = (struct delay){
        interval, holder_of_identity(&interruptions->history->names, &task->id), .count = 1};
    *traced->visits = history_visit(interruptions->history, cpu, ended->start, ended->end);
    interruptions->take(interruptions->context, &traced->delay);
}

/* Hands on those that ended before that time, and the CPU's own unless it is held again. */
static void settle(struct interruptions *interruptions, uint64_t before, uint32_t own)
{
    size_t kept = 0;
    for (size_t i = 0; i < interruptions->ending.len; i++) {
        const uint32_t cpu = interruptions->ending.at[i];
        const struct interruption *ending = &interruptions->of_cpu.at[cpu];
        if (ending->phase == MAY_GO_ON && (cpu == own || ending->end < before))
            hand_on(interruptions, cpu);
        else if (ending->phase == MAY_GO_ON)
            interruptions->ending.at[kept++] = cpu;
    }
    interruptions->ending.len = kept;
}

/* A softirq is the own work of the threads that are there to run it. */
static bool is_held(const struct cpu_history *cpu)
{
    const struct slice task = holder_name(&cpu->now.task);
    return cpu->hard.id != NOBODY_KNOWN ||
           (cpu->soft.id != NOBODY_KNOWN && !slice_starts(task, SLICE("ksoftirqd/")) &&
            !slice_starts(task, SLICE("ktimers/")));
}

static void on_event(void *context, const struct event *event)
{
    struct interruptions *interruptions = context;
    struct interruption *open = ITEM(interruptions->of_cpu, event->cpu);
    const bool held = is_held(&interruptions->history->cpus.at[event->cpu]);
    const uint64_t too_early = event->time > WAY_OUT ? event->time - WAY_OUT : 0;
    if (open->phase == MAY_GO_ON && held && event->kind == EVENT_SOFT_ENTRY &&
        open->end >= too_early)
        open->phase = IS_HELD;
    settle(interruptions, too_early, event->cpu);
    if (open->phase == IS_HELD)
        open->end = event->time;
    if (open->phase == IS_HELD && event->kind == EVENT_SWITCH) {
        hand_on(interruptions, event->cpu);
    } else if (open->phase == IS_HELD && !held) {
        open->phase = MAY_GO_ON;
        APPEND(interruptions->ending) = event->cpu;
    }
    if (open->phase == NOT_INTERRUPTED && held)
        *open = (struct interruption){IS_HELD, event->time, 0};
}

static void on_end(void *context)
{
    settle(context, UINT64_MAX, NO_CPU);
}

static void on_report(void *context)
{
    struct pass *pass = ((struct interruptions *)context)->pass;
    for (enum event_kind kind = 0; kind < EVENT_KINDS; kind++)
        if (kind_is(kind, CLASS_HARDIRQ) && pass->sink.has_seen[kind])
            return;
    input_fail(pass->input, 0,
               "--interrupted needs the events of hard interrupts; record with sched-record --irq");
}

void interruptions_keep_history(const struct interruptions *interruptions)
{
    for (uint32_t cpu = 0; cpu < interruptions->of_cpu.len; cpu++)
        if (interruptions->of_cpu.at[cpu].phase != NOT_INTERRUPTED)
            history_keep(interruptions->history, cpu, interruptions->of_cpu.at[cpu].start);
}

static void on_free(void *context)
{
    struct interruptions *interruptions = context;
    free(interruptions->of_cpu.at);
    free(interruptions->ending.at);
    free(interruptions->delay.at);
}

struct stage interruptions_stage(struct interruptions *interruptions)
{
    return (struct stage){interruptions,    CLASS_SWITCH | CLASS_INTERRUPT, on_event,
                          .on_end = on_end, .on_report = on_report,         .on_free = on_free};
}
