/* The history of each CPU, as stretches of time that each have one holder. */
#include "bin/blame/history.h"

#include "bin/trace/tracepoints.h"

enum { BLOCK = 128, FEW_HOLDERS = BLOCK / 4 };

/* It lasts until the next one starts. */
struct stretch {
    uint64_t start;
    struct holder holder;
};

/*
 * Hundreds of tasks may wait through the same thousands of stretches. So a block that has few
 * holders is added up once, and each of those tasks takes the sums.
 */
struct history_block {
    struct stretch stretches[BLOCK];
    size_t holders; /* 0 until they are added up */
    struct holding *sums;
};

static inline struct history_block *block_of(const struct cpu_history *cpu, uint64_t number)
{
    return blocks_holding(&cpu->stretches, number, BLOCK);
}

static inline struct stretch *stretch_at(const struct cpu_history *cpu, uint64_t number)
{
    return &block_of(cpu, number)->stretches[number % BLOCK];
}

static void drop_block(struct cpu_history *cpu)
{
    struct history_block *block = blocks_take_oldest(&cpu->stretches, BLOCK);
    free(block->sums);
    free(block);
}

/* Begins a stretch for whoever is on top now. */
static void add_stretch(struct cpu_history *cpu, uint64_t start)
{
    if (cpu->now.end % BLOCK == 0)
        APPEND(cpu->stretches.list) = allocate(1, sizeof(struct history_block));
    *stretch_at(cpu, cpu->now.end++) =
        (struct stretch){start, cpu->hard.id != NOBODY_KNOWN   ? cpu->hard
                                : cpu->soft.id != NOBODY_KNOWN ? cpu->soft
                                                               : cpu->now.task};
}

/* Starts the CPU afresh. Its earlier stretches stay, for the views that have been taken of them. */
static void reset(struct cpu_history *cpu)
{
    cpu->now =
        (struct history_view){.first = cpu->now.end, .end = cpu->now.end, .turn = cpu->now.end};
    cpu->has_switched = cpu->turn_in_doubt = false;
    cpu->soft = cpu->hard = UNKNOWN_HOLDER;
}

/* When the event's stretch starts. Stretches must stay in order, whatever the clock does. */
static inline uint64_t start_of(struct cpu_history *cpu, const struct event *event)
{
    enum { JITTER = 1000000 };
    const uint64_t last =
        cpu->now.end > cpu->now.first ? stretch_at(cpu, cpu->now.end - 1)->start : 0;
    const bool is_stray = event->time < last && last - event->time > JITTER;
    if (is_stray)
        reset(cpu);
    if (cpu->now.end == cpu->now.first)
        add_stretch(cpu, 0);
    cpu->turn_in_doubt |= is_stray;
    return event->time < last && !is_stray ? last : event->time;
}

/* Real-time kernels preempt softirqs, so one that is open leaves and arrives with its task. */
static void carry_softirq(struct history *history, struct cpu_history *cpu,
                          const struct holder *leaving, uint32_t arriving)
{
    struct map *preempted = &history->preempted_softirqs;
    if (cpu->soft.id != NOBODY_KNOWN && holder_has_prio(leaving))
        *(struct holder *)map_get(preempted, holder_tid(leaving), sizeof cpu->soft) = cpu->soft;
    const struct holder *resumed = map_find(preempted, arriving);
    cpu->soft = resumed ? *resumed : UNKNOWN_HOLDER;
    if (resumed)
        map_remove(preempted, arriving, NULL);
}

static void add_switch(struct history *history, struct cpu_history *cpu, const struct event *event)
{
    const bool was_in_doubt = cpu->turn_in_doubt;
    const uint64_t start = start_of(cpu, event);
    const struct holder *arrived = &cpu->now.task;
    const bool is_broken = cpu->turn_in_doubt || !event_names_leaver(event) ||
                           (cpu->has_switched && holder_tid(arrived) != event->switched.prev.tid);
    struct holder leaving =
        is_broken ? UNKNOWN_HOLDER : holder_of_task(&history->names, &event->switched.prev);
    /* A task that has inherited a priority loses it just before it leaves. */
    if (cpu->has_switched && !is_broken && arrived->prio < leaving.prio)
        leaving.prio = arrived->prio;
    for (uint64_t i = cpu->now.turn > cpu->stretches.first ? cpu->now.turn : cpu->stretches.first;
         i < cpu->now.end; i++) {
        struct holder *holder = &stretch_at(cpu, i)->holder;
        if (!holder_is_interrupt(holder))
            *holder = leaving;
        block_of(cpu, i)->holders = 0;
    }
    carry_softirq(history, cpu, &leaving, event->switched.next.tid);
    cpu->turn_in_doubt &= !was_in_doubt;
    cpu->has_switched = history->has_grown = true;
    cpu->now.turn = cpu->now.end;
    cpu->now.task = cpu->turn_in_doubt ? UNKNOWN_HOLDER
                                       : holder_of_task(&history->names, &event->switched.next);
    cpu->hard = UNKNOWN_HOLDER;
    add_stretch(cpu, start);
}

static void set_prio(struct history *history, const struct event *event)
{
    for (size_t i = 0; i < history->cpus.len; i++) {
        struct holder *task = &history->cpus.at[i].now.task;
        if (holder_has_prio(task) && holder_tid(task) == event->set_prio.task.tid &&
            event->set_prio.prio < task->prio)
            task->prio = event->set_prio.prio;
    }
}

static struct holder interrupt_of(struct history *history, const struct event *entry)
{
    static const char *const vectors[] = {"HI",       "TIMER",   "NET_TX", "NET_RX",  "BLOCK",
                                          "IRQ_POLL", "TASKLET", "SCHED",  "HRTIMER", "RCU"};
    char number[NUMBER_ROOM];
    const struct slice event = tracepoint_rows[entry->kind].name;
    buffer_set(&history->name,
               entry->kind == EVENT_SOFT_ENTRY ? SLICE("softirq:") : SLICE("hardirq:"));
    if (entry->kind == EVENT_HARD_ENTRY)
        buffer_add(&history->name, entry->hardirq.name);
    else if (entry->kind != EVENT_SOFT_ENTRY)
        buffer_add(&history->name, (struct slice){event.at, event.len - strlen("_entry")});
    else if (entry->softirq.vector < COUNT(vectors))
        buffer_add(&history->name, slice_of(vectors[entry->softirq.vector]));
    else
        buffer_add(&history->name,
                   slice_between(number, put_unsigned(number, entry->softirq.vector)));
    return holder_of_interrupt(&history->names, buffer_slice(&history->name));
}

static void note_kind(struct history *history, enum event_kind kind)
{
    struct slice stem = tracepoint_rows[kind].name;
    history->has_seen[kind] = true;
    if (!slice_ends(stem, SLICE("_exit")))
        return;
    stem.len -= strlen("_exit");
    for (enum event_kind entry = 0; entry < EVENT_KINDS; entry++) {
        const struct slice name = tracepoint_rows[entry].name;
        if (slice_starts(name, stem) &&
            slice_equal(slice_between(name.at + stem.len, slice_end(name)), SLICE("_entry")))
            history->has_exit[entry] = true;
    }
}

/* An entry counts only once an exit of its kind has shown that those are recorded too. */
static void add_interrupt(struct history *history, struct cpu_history *cpu,
                          const struct event *event)
{
    const uint64_t start = start_of(cpu, event);
    history->has_grown = true;
    if (!history->has_seen[event->kind])
        note_kind(history, event->kind);
    const struct holder entered =
        history->has_exit[event->kind] ? interrupt_of(history, event) : UNKNOWN_HOLDER;
    const bool is_soft = kind_is(event->kind, CLASS_SOFTIRQ);
    cpu->hard = is_soft ? UNKNOWN_HOLDER : entered;
    cpu->soft = is_soft ? entered : cpu->soft;
    add_stretch(cpu, start);
}

static void on_event(void *context, const struct event *event)
{
    enum { TRIM_EVERY = 1 << 14 };
    struct history *history = context;
    if (history->use == KEEP_PRESENT && ++history->events % TRIM_EVERY == 0)
        history_trim(history, UINT64_MAX, 1);
    if (event->kind == EVENT_SWITCH) {
        add_switch(history, ITEM(history->cpus, event->cpu), event);
    } else if (kind_is(event->kind, CLASS_INTERRUPT)) {
        add_interrupt(history, ITEM(history->cpus, event->cpu), event);
    } else if (event->kind == EVENT_SET_PRIO) {
        set_prio(history, event);
    } else if (kind_is(event->kind, CLASS_DAMAGE) && history->has_grown) {
        history->has_grown = false;
        map_clear(&history->preempted_softirqs);
        for (size_t i = 0; i < history->cpus.len; i++)
            reset(&history->cpus.at[i]);
    }
}

struct holder history_waker(struct history *history, const struct event *wake)
{
    const struct cpu_history *cpu = ITEM(history->cpus, wake->cpu);
    if (cpu->hard.id != NOBODY_KNOWN)
        return cpu->hard;
    if (!(wake->flags & FLAGS_HARD) && cpu->soft.id != NOBODY_KNOWN)
        return cpu->soft;
    if (wake->flags & (FLAGS_HARD | FLAGS_SOFT) || cpu->now.task.id == IDLE_HOLDER)
        return UNNAMED_INTERRUPT;
    /* Without flags, a task cannot be told from an interrupt on top of it. */
    return wake->flags & FLAGS_UNKNOWN ? UNKNOWN_HOLDER : cpu->now.task;
}

struct visit history_visit(struct history *history, uint32_t cpu, uint64_t from, uint64_t to)
{
    return (struct visit){from, to, cpu, ITEM(history->cpus, cpu)->now};
}

struct visit history_revisit(const struct history *history, struct visit visit)
{
    visit.view.turn = history->cpus.at[visit.cpu].now.turn;
    visit.view.task = history->cpus.at[visit.cpu].now.task;
    return visit;
}

/* The holder of that stretch, as it was known at the visit. */
static inline const struct holder *as_known(const struct visit *visit, uint64_t number,
                                            const struct holder *holder)
{
    return number < visit->view.turn || holder_is_interrupt(holder) ? holder : &visit->view.task;
}

/* Adds the whole block that starts with this stretch, if it has few holders. */
static bool add_block_sums(struct history *history, const struct visit *visit, uint64_t first,
                           struct holdings *holdings)
{
    const struct cpu_history *cpu = &history->cpus.at[visit->cpu];
    struct history_block *block = block_of(cpu, first);
    struct holdings *scratch = &history->scratch;
    if (first < visit->view.turn && visit->view.turn < first + BLOCK)
        return false;
    if (block->holders == 0) {
        holdings_clear(scratch);
        for (uint64_t i = first; i < first + BLOCK; i++)
            holdings_add(scratch, visit->cpu, &stretch_at(cpu, i)->holder,
                         stretch_at(cpu, i + 1)->start - stretch_at(cpu, i)->start);
        block->holders = scratch->list.len;
        free(block->sums);
        block->sums =
            block->holders <= FEW_HOLDERS ? allocate(block->holders, sizeof *block->sums) : NULL;
        for (size_t i = 0; block->sums && i < block->holders; i++)
            block->sums[i] = scratch->list.at[i];
    }
    for (size_t i = 0; block->sums && i < block->holders; i++)
        holdings_add(holdings, visit->cpu, as_known(visit, first, &block->sums[i].holder),
                     block->sums[i].nsec);
    return block->sums != NULL;
}

static uint64_t first_kept(const struct cpu_history *cpu, const struct history_view *view)
{
    return view->first > cpu->stretches.first ? view->first : cpu->stretches.first;
}

/* The view's first stretch that starts after the time, or its end. */
static uint64_t stretch_after(const struct cpu_history *cpu, const struct history_view *view,
                              uint64_t time)
{
    uint64_t low = first_kept(cpu, view), high = view->end;
    /* As a rule it is near the end, so the steps back from there start small. */
    for (uint64_t step = 1; low < high; step *= 2) {
        const uint64_t middle = step < (high - low) / 2 ? high - step : low + (high - low) / 2;
        if (stretch_at(cpu, middle)->start <= time)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void history_add_holdings(struct history *history, const struct visit *visit,
                          struct holdings *holdings)
{
    const struct cpu_history *cpu = &history->cpus.at[visit->cpu];
    const uint64_t first = first_kept(cpu, &visit->view), end = visit->view.end, to = visit->to;
    /* Each round adds the stretch before `next`, which is unknown if it is no longer kept. */
    for (uint64_t from = visit->from, next = stretch_after(cpu, &visit->view, from); from < to;
         next++) {
        const bool starts_block =
            next > first && next % BLOCK == 1 && stretch_at(cpu, next - 1)->start == from;
        const uint64_t after_block = next - 1 + BLOCK;
        if (starts_block && after_block < end && stretch_at(cpu, after_block)->start <= to &&
            add_block_sums(history, visit, next - 1, holdings)) {
            from = stretch_at(cpu, after_block)->start;
            next = after_block;
            continue;
        }
        const uint64_t until =
            next < end && stretch_at(cpu, next)->start < to ? stretch_at(cpu, next)->start : to;
        holdings_add(holdings, visit->cpu,
                     next > first ? as_known(visit, next - 1, &stretch_at(cpu, next - 1)->holder)
                                  : &UNKNOWN_HOLDER,
                     until - from);
        from = until;
    }
}

void history_keep(struct history *history, uint32_t number, uint64_t since)
{
    struct cpu_history *cpu = ITEM(history->cpus, number);
    if (!cpu->is_needed || since < cpu->needed_since)
        cpu->needed_since = since;
    cpu->is_needed = true;
}

void history_trim(struct history *history, uint64_t since, uint64_t most)
{
    for (uint32_t i = 0; i < history->cpus.len; i++) {
        struct cpu_history *cpu = &history->cpus.at[i];
        history_keep(history, i, since);
        uint64_t next = stretch_after(cpu, &cpu->now, cpu->needed_since);
        if (cpu->now.end - next > most)
            next = cpu->now.end - most;
        while (next > cpu->stretches.first + BLOCK)
            drop_block(cpu);
        cpu->is_needed = false;
    }
}

static void on_free(void *context)
{
    struct history *history = context;
    for (size_t i = 0; i < history->cpus.len; i++) {
        while (history->cpus.at[i].stretches.list.len > 0)
            drop_block(&history->cpus.at[i]);
        free(history->cpus.at[i].stretches.list.at);
    }
    free(history->cpus.at);
    free(history->name.at);
    map_clear(&history->preempted_softirqs);
    map_clear(&history->names);
    holdings_free(&history->scratch);
}

struct stage history_stage(struct history *history, enum history_use use)
{
    *history = (struct history){.use = use};
    return (struct stage){history, CLASS_SWITCH | CLASS_SCHEDULING | CLASS_INTERRUPT | CLASS_DAMAGE,
                          on_event, .on_free = on_free};
}
