/* One pass over a trace: gives each record to the starts that are open, and opens new ones. */
#include "bin/ft/pairing.h"

/* Pairing by CPU: a start is followed through the later records of its CPU. */

/* Completes the sample. `counts` is whether it does whatever the type of its end. */
static inline enum ft_outcome ft_cpu_judge_end(const struct ft_rules *rules, enum ft_layout layout,
                                               struct ft_sample *sample, bool counts,
                                               const struct ft_record *end)
{
    sample->end = end->time;
    sample->duration = sample->end - sample->start;
    if (end->irq && !rules->ignore_irqs)
        return FT_INTERRUPTED;
    if (sample->end < sample->start + (layout == FT_CURRENT))
        return layout == FT_CLASSIC ? FT_FILTERED : FT_INCOMPLETE;
    if (rules->bound > 0 && sample->duration > rules->bound)
        return FT_FILTERED;
    return counts || end->real_time ? FT_COMPLETE : FT_NON_RT;
}

static inline void ft_cpu_follow(ft_cpu *cpu, struct ft_ledger *ledger,
                                 const struct ft_rules *rules, enum ft_layout layout,
                                 const struct ft_record *record)
{
    for (size_t i = cpu->len; i-- > 0;) {
        struct ft_cpu_start *open = &cpu->at[i];
        const unsigned event = open->start.sample.event;
        enum ft_outcome outcome = FT_INTERRUPTED;
        if (record->event == event + 1) {
            ledger->counts[event][FT_INTERLEAVED] += open->passed;
            outcome = ft_cpu_judge_end(rules, layout, &open->start.sample, open->counts, record);
        } else if (record->event == event || rules->no_interleaving) {
            outcome = FT_INCOMPLETE;
        } else if (!record->irq || rules->ignore_irqs) {
            open->passed++;
            continue;
        }
        ft_settle(ledger, &open->start, outcome);
        if (i != --cpu->len)
            *open = cpu->at[cpu->len];
    }
}

static inline void ft_cpu_open(ft_cpu *cpu, struct ft_ledger *ledger,
                               const struct ft_record *record, bool any_task)
{
    struct ft_cpu_start *open = &APPEND(*cpu);
    ft_open(ledger, &open->start, record);
    open->passed = 0;
    open->counts = any_task || record->real_time;
}

static inline void ft_cpu_abandon(ft_cpu *cpu, struct ft_ledger *ledger)
{
    while (cpu->len > 0)
        ft_settle(ledger, &cpu->at[--cpu->len].start, FT_INCOMPLETE);
}

/* What a record of some event calls for. Most call for nothing, and are not even decoded. */
enum role {
    UNSEEN = 1 << 0,
    SINGLE = 1 << 1,
    STARTS_BY_CPU = 1 << 2,
    STARTS_BY_PID = 1 << 3,
    STARTS = STARTS_BY_CPU | STARTS_BY_PID,
    ANY_TASK = 1 << 4,
    SKIPPING = 1 << 5, /* until the pair's first end */
    AVOIDS = 1 << 6,   /* some CPUs are left out */
};

/* A millisecond on the machine for which the program of 2008 was written. */
enum { CLASSIC_BOUND = 2700000 };

void ft_pairing_begin(struct ft_pairing *pairing, const struct ft_format *format,
                      const struct ft_rules *rules)
{
    pairing->format = *format;
    pairing->rules = *rules;
    if (format->layout == FT_CLASSIC && !rules->bound_given)
        pairing->rules.bound = CLASSIC_BOUND;
    pairing->total = pairing->present_count = pairing->ledger.unstamped = 0;
    pairing->backward_starts = 0;
    pairing->holes = (struct ft_holes){0};
    pairing->ledger.too_long = (struct ft_too_long){0};
    memset(pairing->ledger.counts, 0, sizeof pairing->ledger.counts);
    memset(pairing->roles, UNSEEN, sizeof pairing->roles);
}

void ft_pairing_watch(struct ft_pairing *pairing, unsigned event, bool any_task)
{
    const struct ft_rules *rules = &pairing->rules;
    const bool by_pid =
        pairing->format.layout == FT_CURRENT &&
        (rules->follow == FT_BY_EVENT ? event < FT_SCHED : rules->follow == FT_BY_PID);
    uint8_t *role = &pairing->roles[event];
    if (ft_is_single(pairing->format.layout, event))
        *role |= SINGLE;
    else
        *role |= SKIPPING | (by_pid ? STARTS_BY_PID : STARTS_BY_CPU);
    if (any_task || rules->best_effort)
        *role |= ANY_TASK;
    if (rules->avoided_cpu >= 0 || rules->only_cpu >= 0)
        *role |= AVOIDS;
}

bool ft_pairing_saw(const struct ft_pairing *pairing, unsigned event)
{
    return event < FT_EVENTS && !(pairing->roles[event] & UNSEEN);
}

static void meet(struct ft_pairing *pairing, uint8_t event, uint64_t index)
{
    pairing->roles[event] &= (uint8_t)~UNSEEN;
    pairing->present[pairing->present_count++] = event;
    pairing->first[event] = index;
    if (event > 0)
        pairing->roles[event - 1] &= (uint8_t)~SKIPPING;
}

static void abandon_starts(struct ft_pairing *pairing)
{
    for (size_t cpu = 0; cpu < pairing->cpus_used; cpu++)
        ft_cpu_abandon(&pairing->cpus[cpu], &pairing->ledger);
    ft_task_abandon(&pairing->tasks, &pairing->ledger);
}

static void add_single(struct ft_ledger *ledger, struct ft_record record)
{
    const struct ft_sample sample = {.duration = record.time,
                                     .pid = record.pid,
                                     .cpu = record.cpu,
                                     .event = record.event,
                                     .single = true};
    ledger->counts[record.event][record.real_time ? FT_COMPLETE : FT_NON_RT]++;
    if (record.real_time)
        ledger->sink(ledger->context, &sample);
}

static void add_record(struct ft_pairing *pairing, const char *bytes, uint64_t index)
{
    const enum ft_layout layout = pairing->format.layout;
    const struct ft_record record = ft_decode(bytes, layout, pairing->format.order);
    const struct ft_rules *rules = &pairing->rules;
    struct ft_ledger *ledger = &pairing->ledger;
    const unsigned role = pairing->roles[record.event];
    if (role & UNSEEN)
        meet(pairing, record.event, index);

    ft_cpu_follow(&pairing->cpus[record.cpu], ledger, rules, layout, &record);
    if (pairing->tasks.open > 0)
        ft_task_follow(&pairing->tasks, ledger, rules, record, index);

    if (!(role & (STARTS | SINGLE)) || role & SKIPPING)
        return;
    if (role & AVOIDS && (record.cpu == rules->avoided_cpu ||
                          (rules->only_cpu >= 0 && record.cpu != rules->only_cpu))) {
        ledger->counts[record.event][FT_AVOIDED]++;
    } else if (role & STARTS && pairing->is_backwards) {
        ledger->counts[record.event][FT_INCOMPLETE]++;
        if (pairing->backward_starts++ == 0)
            pairing->first_backward_start = index;
    } else if (role & STARTS_BY_CPU) {
        ft_cpu_open(&pairing->cpus[record.cpu], ledger, &record, role & ANY_TASK);
        if (record.cpu >= pairing->cpus_used)
            pairing->cpus_used = record.cpu + 1U;
    } else if (role & STARTS_BY_PID) {
        ft_task_open(&pairing->tasks, ledger, rules, record, index);
    } else {
        add_single(ledger, record);
    }
}

/*
 * While no start is open, most records call for nothing, and most starts have their end right
 * behind them. Adds those, and returns the first record that is neither.
 */
ALWAYS_INLINE const char *add_plain_records(struct ft_pairing *pairing, const char *bytes,
                                            const char *end, enum ft_layout layout,
                                            enum byte_order order)
{
    const char *last = end - FT_RECORD_SIZE;
    for (; bytes < last; bytes += FT_RECORD_SIZE) {
        const unsigned role = pairing->roles[ft_event_of(bytes)];
        const char *next = bytes + FT_RECORD_SIZE;
        if (role == 0)
            continue;
        if ((role | ANY_TASK) != (STARTS_BY_CPU | ANY_TASK) ||
            ft_event_of(next) != ft_event_of(bytes) + 1 || ft_cpu_of(next) != ft_cpu_of(bytes) ||
            pairing->roles[ft_event_of(next)] != 0 ||
            ft_sequence(next, order) != ft_sequence(bytes, order) + 1)
            break;
        const struct ft_record start = ft_decode(bytes, layout, order),
                               stop = ft_decode(next, layout, order);
        struct ft_sample sample = ft_sample_from(&start);
        ft_settle_alone(&pairing->ledger, &sample,
                        ft_cpu_judge_end(&pairing->rules, layout, &sample,
                                         role & ANY_TASK || start.real_time, &stop));
        bytes = next;
    }
    return bytes;
}

/* `due` is the sequence number that the first record should have. Returns the next one due. */
static uint32_t add_records(struct ft_pairing *pairing, struct slice records, uint32_t due)
{
    const struct ft_format format = pairing->format;
    for (const char *bytes = records.at, *end = slice_end(records); bytes < end;) {
        const uint64_t index = pairing->total + (size_t)(bytes - records.at) / FT_RECORD_SIZE;
        const char *plain_end = bytes;
        if (ft_sequence(bytes, format.order) != due && format.layout == FT_CURRENT && index > 0)
            abandon_starts(pairing);
        /* The usual format gets a copy of the loop that need not ask which it is. */
        if (pairing->ledger.open == 0)
            plain_end = format.layout == FT_CURRENT && format.order == LITTLE
                            ? add_plain_records(pairing, bytes, end, FT_CURRENT, LITTLE)
                            : add_plain_records(pairing, bytes, end, format.layout, format.order);
        if (plain_end == bytes && (pairing->roles[ft_event_of(bytes)] |
                                   pairing->cpus[ft_cpu_of(bytes)].len | pairing->tasks.open))
            add_record(pairing, bytes, index);
        bytes = plain_end > bytes ? plain_end : bytes + FT_RECORD_SIZE;
        due = ft_sequence(bytes - FT_RECORD_SIZE, format.order) + 1;
    }
    pairing->total += records.len / FT_RECORD_SIZE;
    return due;
}

void ft_pairing_run(struct ft_pairing *pairing, struct input *input)
{
    for (uint32_t due = 0; input_need(input, FT_RECORD_SIZE);) {
        const struct slice records =
            input_take(input, input_len(input) / FT_RECORD_SIZE * FT_RECORD_SIZE);
        if (pairing->format.layout == FT_CURRENT)
            ft_holes_read(&pairing->holes, records, pairing->format.order);
        const char *rest = records.at;
        for (size_t i = 0; i < pairing->holes.backwards.len; i++) {
            const struct slice backward = {pairing->holes.backwards.at[i], FT_RECORD_SIZE};
            due = add_records(pairing, slice_between(rest, backward.at), due);
            pairing->is_backwards = true;
            due = add_records(pairing, backward, due);
            pairing->is_backwards = false;
            rest = slice_end(backward);
        }
        due = add_records(pairing, slice_between(rest, slice_end(records)), due);
    }
    free(pairing->holes.backwards.at);
    abandon_starts(pairing);
    for (unsigned event = 0; event < FT_EVENTS; event++)
        if (pairing->roles[event] & STARTS)
            pairing->ledger.counts[event][FT_SKIPPED] =
                ft_pairing_saw(pairing, event + 1) ? pairing->first[event + 1] : pairing->total;
}
