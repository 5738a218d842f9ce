/* What ft2csv says on standard error about a pass: its counters and its warnings. */
#include "bin/ft/pairing.h"
#include "common/output.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

enum { LINE_ROOM = 512 };

static const char *const labels[FT_OUTCOMES] = {
    [FT_SKIPPED] = "Skipped",         [FT_AVOIDED] = "Avoided",         [FT_COMPLETE] = "Complete",
    [FT_INCOMPLETE] = "Incomplete",   [FT_FILTERED] = "Filtered",       [FT_NON_RT] = "Non RT",
    [FT_INTERLEAVED] = "Interleaved", [FT_INTERRUPTED] = "Interrupted",
};

struct sum {
    struct slice event;
    uint64_t counts[FT_OUTCOMES];
};

static bool applies(const struct ft_pairing *pairing, enum ft_outcome outcome)
{
    const struct ft_rules *rules = &pairing->rules;
    const bool current = pairing->format.layout == FT_CURRENT;
    if (outcome == FT_AVOIDED)
        return current || rules->avoided_cpu >= 0 || rules->only_cpu >= 0;
    if (outcome == FT_FILTERED)
        return !current || rules->bound > 0;
    return current || outcome != FT_INTERRUPTED;
}

void ft_counters_add(struct ft_counters *counters, const struct ft_pairing *pairing, unsigned event)
{
    counters->total += pairing->total;
    for (enum ft_outcome outcome = 0; outcome < FT_OUTCOMES; outcome++) {
        counters->counts[outcome] += pairing->ledger.counts[event][outcome];
        counters->shown |= (unsigned)applies(pairing, outcome) << outcome;
    }
    if (!ft_is_single(pairing->format.layout, event))
        counters->best_effort += pairing->ledger.counts[event][FT_NON_RT];
}

/* One write for the line, so that those of parallel jobs do not mix. */
static void print_line(const char *line)
{
    output_flush();
    write_fully(STDERR_FILENO, slice_of(line));
}

static void print_counter(const char *label, uint64_t count)
{
    char line[LINE_ROOM];
    snprintf(line, sizeof line, "%-12s: %10" PRIu64 "\n", label, count);
    print_line(line);
}

void ft_counters_print(const struct ft_counters *counters)
{
    if (counters->shown == 0)
        return;
    print_counter("Total", counters->total);
    for (enum ft_outcome outcome = 0; outcome < FT_OUTCOMES; outcome++)
        if (counters->shown >> outcome & 1)
            print_counter(labels[outcome], counters->counts[outcome]);
    if (counters->best_effort > counters->counts[FT_COMPLETE])
        report_note(NOWHERE,
                    "most samples are of best-effort tasks; -b would give %" PRIu64
                    " rows in place of %" PRIu64,
                    counters->best_effort + counters->counts[FT_COMPLETE],
                    counters->counts[FT_COMPLETE]);
}

void ft_add_counters(struct map *sums, const struct ft_pairing *pairing)
{
    for (size_t i = 0; i < pairing->present_count; i++) {
        const unsigned event = pairing->present[i];
        char name[FT_NAME_ROOM];
        if (!ft_is_measured(pairing->format.layout, event))
            continue;
        ft_event_name(pairing->format.layout, event, name);
        struct sum *sum = map_get_named(sums, slice_of(name), sizeof *sum);
        for (enum ft_outcome outcome = 0; outcome < FT_OUTCOMES; outcome++)
            sum->counts[outcome] += pairing->ledger.counts[event][outcome];
    }
}

void ft_print_sums(const struct map *sums)
{
    void **sorted = map_sorted_by_name(sums);
    for (size_t i = 0; i < sums->count; i++) {
        const struct sum *sum = sorted[i];
        char line[LINE_ROOM];
        size_t len = (size_t)snprintf(line, sizeof line, "%-16.*s:", SHOWN(sum->event));
        for (enum ft_outcome outcome = 0; outcome < FT_OUTCOMES; outcome++)
            len += (size_t)snprintf(line + len, sizeof line - len, " %s %" PRIu64 "%c",
                                    labels[outcome], sum->counts[outcome],
                                    outcome + 1 < FT_OUTCOMES ? ',' : '\n');
        print_line(line);
    }
    free(sorted);
}

static void add_name(struct buffer *list, const char *name)
{
    buffer_add(list, list->len > 0 ? SLICE(", ") : SLICE(""));
    buffer_add(list, slice_of(name));
}

void ft_warn_absent(const struct ft_pairing *pairing, const char *file, const char *event)
{
    const enum ft_layout layout = pairing->format.layout;
    struct buffer list = {0};
    for (size_t i = 0; i < pairing->present_count; i++) {
        char name[FT_NAME_ROOM];
        if (ft_is_measured(layout, pairing->present[i]))
            add_name(&list, ft_event_name(layout, pairing->present[i], name));
    }
    report_warning((struct place){file, 0}, "event %s is not present; the trace has %s", event,
                   list.len > 0 ? list.at : "no start of any pair");
    free(list.at);
}

static void note_too_long(const struct ft_pairing *pairing, const char *file)
{
    const struct ft_too_long *dropped = &pairing->ledger.too_long;
    char name[FT_NAME_ROOM];
    if (dropped->count > 0 && !pairing->rules.bound_given)
        report_note((struct place){file, 0},
                    "samples over %" PRIu64 " cycles were filtered (%" PRIu64
                    "; the longest: %s, %" PRIu64 " cycles); --max 0 keeps them",
                    pairing->rules.bound, dropped->count,
                    ft_event_name(pairing->format.layout, dropped->longest.event, name),
                    dropped->longest.duration);
}

void ft_warn_misleading(const struct ft_pairing *pairing, const char *file)
{
    struct buffer list = {0};
    for (size_t i = 0; i < pairing->present_count; i++) {
        const unsigned event = pairing->present[i];
        char name[FT_NAME_ROOM];
        if (pairing->ledger.counts[event][FT_SKIPPED] == pairing->total)
            add_name(&list, ft_event_name(pairing->format.layout, event, name));
    }
    if (list.len > 0)
        report_warning((struct place){file, 0},
                       "starts with no end anywhere, and so no samples: %s; trace the end too",
                       list.at);
    if (pairing->ledger.unstamped > 0)
        report_warning((struct place){file, 0},
                       "a start is stamped 0, so its row gives the uptime as a duration (rows: "
                       "%" PRIu64 "); leave those out, or have user space stamp SYSCALL_IN",
                       pairing->ledger.unstamped);
    if (pairing->backward_starts > 0)
        report_warning(
            (struct place){file, 0},
            "byte %" PRIu64
            ": time ran backwards, so the sample that starts there is Incomplete (%" PRIu64
            " in all); check that the clock is steady",
            pairing->first_backward_start * FT_RECORD_SIZE, pairing->backward_starts);
    note_too_long(pairing, file);
    free(list.at);
}
