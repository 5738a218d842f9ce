/* The history of each CPU, as stretches of time that each have one holder. */
#include "bin/blame/history.h"

#include "bin/trace/tracepoints.h"

enum { BLOCK = 128, MOST_STRETCHES = 1 << 16, FEW_HOLDERS = BLOCK / 4 };

/* It lasts until the next one starts. */
struct stretch {
    uint64_t start;
    struct holder holder;
};

/*
 * Hundreds of tasks may wait through the same thousands of stretches. Where those have few holders,
 * their block is added up once for all.
 */
struct history_block {
    struct stretch stretches[BLOCK];
    size_t holders; /* 0 until they are added up */
    struct share *sums;
};

static inline struct history_block *block_of(const struct cpu_history *cpu, uint64_t number)
{
    return cpu->blocks.at[(number - cpu->first) / BLOCK];
}

static inline struct stretch *stretch_at(const struct cpu_history *cpu, uint64_t number)
{
    return &block_of(cpu, number)->stretches[number % BLOCK];
}

static void drop_blocks(struct cpu_history *cpu, size_t count)
{
    for (size_t i = 0; i < cpu->blocks.len; i++) {
        if (i >= count) {
            cpu->blocks.at[i - count] = cpu->blocks.at[i];
            continue;
        }
        free(cpu->blocks.at[i]->sums);
        free(cpu->blocks.at[i]);
    }
    cpu->blocks.len -= count;
    cpu->first += count * BLOCK;
}

/* Begins a stretch for whoever is on top now. */
static void add_stretch(struct cpu_history *cpu, uint64_t start)
{
    if (cpu->count % BLOCK == 0) {
        if (cpu->blocks.len > MOST_STRETCHES / BLOCK)
            drop_blocks(cpu, 1);
        APPEND(cpu->blocks) = allocate(1, sizeof(struct history_block));
    }
    *stretch_at(cpu, cpu->count++) =
        (struct stretch){start, cpu->hard.id != NOBODY_KNOWN   ? cpu->hard
                                : cpu->soft.id != NOBODY_KNOWN ? cpu->soft
                                                               : cpu->task};
}

static void forget(struct cpu_history *cpu)
{
    drop_blocks(cpu, cpu->blocks.len);
    free(cpu->blocks.at);
    *cpu = (struct cpu_history){0};
}

/* The time at which the event's stretch starts. Stretches must stay in order, whatever the clock
 * does. */
static inline uint64_t start_of(struct cpu_history *cpu, const struct event *event)
{
    enum { JITTER = 1000000 };
    const uint64_t last = cpu->count > 0 ? stretch_at(cpu, cpu->count - 1)->start : 0;
    const bool is_stray = event->time < last && last - event->time > JITTER;
    if (is_stray)
        forget(cpu);
    if (cpu->count == 0)
        add_stretch(cpu, 0);
    cpu->turn_in_doubt |= is_stray;
    return event->time < last && !is_stray ? last : event->time;
}

/* Only the switch that takes a task off says for certain who it was. */
static void add_switch(struct history *history, struct cpu_history *cpu, const struct event *event)
{
    const bool was_in_doubt = cpu->turn_in_doubt;
    const uint64_t start = start_of(cpu, event);
    const bool is_broken =
        cpu->turn_in_doubt ||
        (cpu->has_switched && holder_tid(&cpu->task) != event->switched.prev.tid);
    const struct holder leaving =
        is_broken ? UNKNOWN_HOLDER : holder_of_task(&history->names, &event->switched.prev);
    for (uint64_t i = cpu->turn > cpu->first ? cpu->turn : cpu->first; i < cpu->count; i++) {
        struct holder *holder = &stretch_at(cpu, i)->holder;
        if (holder_is_task(holder) || holder->id == NOBODY_KNOWN)
            *holder = leaving;
        block_of(cpu, i)->holders = 0;
    }
    cpu->turn_in_doubt &= !was_in_doubt;
    cpu->has_switched = true;
    cpu->turn = cpu->count;
    cpu->task = cpu->turn_in_doubt ? UNKNOWN_HOLDER
                                   : holder_of_task(&history->names, &event->switched.next);
    /* Real-time kernels preempt softirqs. */
    cpu->soft = cpu->hard = UNKNOWN_HOLDER;
    add_stretch(cpu, start);
}

static struct holder interrupt_of(struct history *history, const struct event *entry)
{
    static const char *const vectors[] = {"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                          "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};
    char number[NUMBER_ROOM];
    buffer_set(&history->name,
               entry->kind == EVENT_HARD_ENTRY ? SLICE("hardirq:") : SLICE("softirq:"));
    if (entry->kind == EVENT_HARD_ENTRY)
        buffer_add(&history->name, entry->hardirq.name);
    else if (entry->softirq.vector < COUNT(vectors))
        buffer_add(&history->name, slice_of(vectors[entry->softirq.vector]));
    else
        buffer_add(&history->name,
                   slice_between(number, put_unsigned(number, entry->softirq.vector)));
    return holder_of_interrupt(&history->names, buffer_slice(&history->name));
}

/* An entry counts only once an exit of its kind has shown that those are recorded too. */
static void add_interrupt(struct history *history, struct cpu_history *cpu,
                          const struct event *event)
{
    const uint64_t start = start_of(cpu, event);
    history->has_hard_exits |= event->kind == EVENT_HARD_EXIT;
    history->has_soft_exits |= event->kind == EVENT_SOFT_EXIT;
    cpu->hard = event->kind == EVENT_HARD_ENTRY && history->has_hard_exits
                    ? interrupt_of(history, event)
                    : UNKNOWN_HOLDER;
    if (event->kind == EVENT_SOFT_ENTRY || event->kind == EVENT_SOFT_EXIT)
        cpu->soft = event->kind == EVENT_SOFT_ENTRY && history->has_soft_exits
                        ? interrupt_of(history, event)
                        : UNKNOWN_HOLDER;
    add_stretch(cpu, start);
}

void history_add(struct history *history, const struct event *event)
{
    if (event->kind == EVENT_SWITCH)
        add_switch(history, ITEM(history->cpus, event->cpu), event);
    else if (kind_is(event->kind, CLASS_INTERRUPT))
        add_interrupt(history, ITEM(history->cpus, event->cpu), event);
    else if (kind_is(event->kind, CLASS_DAMAGE))
        for (size_t i = 0; i < history->cpus.len; i++)
            forget(&history->cpus.at[i]);
}

struct holder history_waker(struct history *history, const struct event *wake)
{
    const struct cpu_history *cpu = ITEM(history->cpus, wake->cpu);
    if (cpu->hard.id != NOBODY_KNOWN)
        return cpu->hard;
    if (!(wake->flags & FLAGS_HARD) && cpu->soft.id != NOBODY_KNOWN)
        return cpu->soft;
    if (wake->flags & (FLAGS_HARD | FLAGS_SOFT) || cpu->task.id == IDLE_HOLDER)
        return UNNAMED_INTERRUPT;
    /* Without flags, a task cannot be told from an interrupt on top of it. */
    return wake->flags & FLAGS_UNKNOWN ? UNKNOWN_HOLDER : cpu->task;
}

/* Adds the whole block that starts with this stretch, if it has few holders. */
static bool share_block(struct history *history, uint32_t number, uint64_t first,
                        struct shares *shares)
{
    const struct cpu_history *cpu = &history->cpus.at[number];
    struct history_block *block = block_of(cpu, first);
    struct shares *scratch = &history->scratch;
    if (block->holders == 0) {
        shares_clear(scratch);
        for (uint64_t i = first; i < first + BLOCK; i++)
            shares_add(scratch, number, &stretch_at(cpu, i)->holder,
                       stretch_at(cpu, i + 1)->start - stretch_at(cpu, i)->start);
        block->holders = scratch->list.len;
        free(block->sums);
        block->sums =
            block->holders <= FEW_HOLDERS ? allocate(block->holders, sizeof *block->sums) : NULL;
        for (size_t i = 0; block->sums && i < block->holders; i++)
            block->sums[i] = scratch->list.at[i];
    }
    for (size_t i = 0; block->sums && i < block->holders; i++)
        shares_add(shares, number, &block->sums[i].holder, block->sums[i].nsec);
    return block->sums != NULL;
}

/* The first stretch that starts after the time, or cpu->count. */
static uint64_t stretch_after(const struct cpu_history *cpu, uint64_t time)
{
    uint64_t low = cpu->first, high = cpu->count;
    while (low < high) {
        const uint64_t middle = low + (high - low) / 2;
        if (stretch_at(cpu, middle)->start <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void history_share(struct history *history, uint32_t number, uint64_t from, uint64_t to,
                   struct shares *shares)
{
    const struct cpu_history *cpu = ITEM(history->cpus, number);
    /* Each turn adds the stretch before `next`, which is unknown if it is no longer kept. */
    for (uint64_t next = stretch_after(cpu, from); from < to; next++) {
        const bool starts_block =
            next > cpu->first && next % BLOCK == 1 && stretch_at(cpu, next - 1)->start == from;
        const uint64_t after_block = next - 1 + BLOCK;
        if (starts_block && after_block < cpu->count && stretch_at(cpu, after_block)->start <= to &&
            share_block(history, number, next - 1, shares)) {
            from = stretch_at(cpu, after_block)->start;
            next = after_block;
            continue;
        }
        const uint64_t end = next < cpu->count && stretch_at(cpu, next)->start < to
                                 ? stretch_at(cpu, next)->start
                                 : to;
        shares_add(shares, number,
                   next > cpu->first ? &stretch_at(cpu, next - 1)->holder : &UNKNOWN_HOLDER,
                   end - from);
        from = end;
    }
}

void history_keep(struct history *history, uint32_t number, uint64_t since)
{
    struct cpu_history *cpu = ITEM(history->cpus, number);
    if (!cpu->is_needed || since < cpu->needed_since)
        cpu->needed_since = since;
    cpu->is_needed = true;
}

void history_trim(struct history *history, uint64_t since)
{
    for (uint32_t i = 0; i < history->cpus.len; i++) {
        struct cpu_history *cpu = &history->cpus.at[i];
        history_keep(history, i, since);
        const uint64_t next = stretch_after(cpu, cpu->needed_since);
        if (next > cpu->first + BLOCK)
            drop_blocks(cpu, (size_t)((next - 1 - cpu->first) / BLOCK));
        cpu->is_needed = false;
    }
}

void history_free(struct history *history)
{
    for (size_t i = 0; i < history->cpus.len; i++)
        forget(&history->cpus.at[i]);
    free(history->cpus.at);
    free(history->name.at);
    map_clear(&history->names);
    shares_free(&history->scratch);
}
