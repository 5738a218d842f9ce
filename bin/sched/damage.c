/* Counting what the damage has withdrawn, and warning of it. */
#include "bin/sched/damage.h"

#include <inttypes.h>
#include <stdio.h>

/* Adding up the delays that stand, and those that are withdrawn. */

void census_merge(struct census *census, const uint64_t *edges, size_t count)
{
    const struct census_entry *entries = census->entries.at;
    const size_t len = census->entries.len;
    size_t merged = 0;
    for (size_t edge = 0, next = 0; next < len; edge++) {
        const uint64_t last = edge < count ? edges[edge] : entries[len - 1].moment;
        struct census_entry sums[2 * RISKS] = {0};
        for (; next < len && entries[next].moment <= last; next++) {
            const struct census_entry *entry = &entries[next];
            struct census_entry *sum = &sums[2 * entry->risk + entry->is_kept];
            sum->count += entry->count;
            sum->longest = entry->longest > sum->longest ? entry->longest : sum->longest;
        }
        for (size_t i = 0; i < COUNT(sums); i++)
            if (sums[i].count > 0)
                census->entries.at[merged++] = (struct census_entry){
                    last, sums[i].count, sums[i].longest, (uint8_t)(i / 2), i % 2};
    }
    census->entries.len = merged;
}

struct delay_figures census_withdraw(struct census *census, const struct gap *gap)
{
    struct delay_figures withdrawn = {0};
    const size_t end = census->entries.len;
    while (census->entries.len > 0 &&
           census->entries.at[census->entries.len - 1].moment >= gap->first)
        census->entries.len--;
    for (size_t i = census->entries.len; i < end; i++) {
        const struct census_entry entry = census->entries.at[i];
        if (gap_withdraws(gap, (struct stamp){entry.moment, entry.risk}))
            delay_figures_add(&withdrawn,
                              &(struct delay_figures){entry.count, entry.longest,
                                                      entry.is_kept ? entry.longest : 0});
        else
            census->entries.at[census->entries.len++] = entry;
    }
    return withdrawn;
}

struct delay_figures census_finish(struct census *census)
{
    /* What stands is what a gap over everything would withdraw. */
    const struct delay_figures standing =
        census_withdraw(census, &(struct gap){.last = UINT64_MAX});
    free(census->entries.at);
    *census = (struct census){0};
    return standing;
}

/* The warnings about damage. Each says no more than is true. */

/* A binary file has no lines, so the time says where. */
void damage_note(struct tally *tally, const struct event *event)
{
    char time[2 * NUMBER_ROOM];
    const char *end = event->line > 0 ? time : put_bytes(put_fixed(time, event->time, 9), " s", 2);
    tally_add(tally, event->line, slice_between(time, end));
}

void damage_note_doubt(struct damage *damage, const struct gap *gap, uint64_t now)
{
    struct withdrawal *withdrawal = &damage->withdrawn[gap->risk];
    if (withdrawal->doubt_to == 0 || gap->since < withdrawal->doubt_from)
        withdrawal->doubt_from = gap->since;
    withdrawal->doubt_to = now > 0 ? now : 1;
}

void damage_note_missing_cpu(struct damage *damage, uint32_t number)
{
    if (damage->missing_count < COUNT(damage->missing_cpus))
        damage->missing_cpus[damage->missing_count] = number;
    damage->missing_count++;
}

enum { PHRASE_ROOM = 256, WARNING_ROOM = 3 * PHRASE_ROOM };

/* Ends a warning: names the longest withdrawn delay, and says if any was already written. */
static const char *describe(char text[PHRASE_ROOM], const struct withdrawal *withdrawal)
{
    char one[NUMBER_ROOM], other[NUMBER_ROOM];
    *text = '\0';
    if (withdrawal->delays.longest_kept > 0)
        snprintf(text, PHRASE_ROOM, "; the longest, %s ms, may have been real",
                 time_text(one, withdrawal->delays.longest_kept, 3));
    if (withdrawal->doubt_to > 0)
        snprintf(text + strlen(text), PHRASE_ROOM - strlen(text),
                 "; those written between %s s and %s s may be false",
                 time_text(one, withdrawal->doubt_from, 6),
                 time_text(other, withdrawal->doubt_to, 6));
    return text;
}

static void report_losses(const struct damage *damage, const char *file)
{
    char count[64] = "", effect[PHRASE_ROOM], warning[WARNING_ROOM];
    if (damage->lost_events > 0)
        snprintf(count, sizeof count, ", %s%" PRIu64 " in all",
                 damage->has_uncounted_loss ? "over " : "", damage->lost_events);
    snprintf(warning, sizeof warning,
             "events were lost%s, so any delay that touches a gap was withdrawn%s; record with a "
             "larger buffer",
             count, describe(effect, &damage->withdrawn[RISK_LOSS]));
    report_tally(file, &damage->losses, warning);
}

/* The silences at the ragged ends of a whole recording change little, and are no warning. */
static bool silences_matter(const struct damage *damage)
{
    const struct withdrawal *silences = &damage->withdrawn[RISK_ANY_GAP];
    uint64_t ended = damage->standing.count;
    for (enum risk risk = 0; risk < RISKS; risk++)
        ended += damage->withdrawn[risk].delays.count;
    return silences->delays.count > ended / 50 || silences->doubt_to > 0 ||
           silences->delays.longest > damage->standing.longest ||
           damage->longest_forgotten > damage->standing.longest ||
           (damage->standing.count == 0 &&
            (silences->delays.count > 0 || damage->has_forgotten_wait));
}

static void report_missing(const struct damage *damage, const char *file)
{
    const struct withdrawal *withdrawal = &damage->withdrawn[RISK_ANY_GAP];
    const bool left_none = withdrawal->delays.count > 0 && damage->standing.count == 0;
    char cpus[PHRASE_ROOM], effect[PHRASE_ROOM], *to = cpus;
    if (!damage_surely_misses_switches(damage) && !damage->has_unrecorded_cpu &&
        !silences_matter(damage))
        return;
    for (size_t i = 0; i < damage->missing_count && i < COUNT(damage->missing_cpus); i++)
        to = put_unsigned(stpcpy(to, i > 0                       ? ", "
                                     : damage->missing_count > 1 ? "CPUs "
                                                                 : "CPU "),
                          damage->missing_cpus[i]);
    stpcpy(to, damage->missing_count > COUNT(damage->missing_cpus) ? " and more" : "");
    report(left_none ? SEVERITY_ERROR : SEVERITY_WARNING,
           (struct place){file, damage->mismatches.first_line},
           "switches are missing on %s, so %s%s; record all CPUs and tasks (perf record -a, and no "
           "filter), or give "
           "--pinned if no task moves to the CPUs that were left out; a thread that calls exec "
           "causes a few too",
           cpus,
           left_none                 ? "every delay was withdrawn"
           : damage->hidden_gaps > 0 ? "the delays in doubt were withdrawn"
                                     : "the delays of tasks that move may be too long",
           describe(effect, withdrawal));
}

static void report_reversals(const struct damage *damage, const char *file)
{
    char effect[PHRASE_ROOM], warning[WARNING_ROOM];
    struct withdrawal strays = damage->withdrawn[RISK_STRAY];
    strays.delays.longest_kept = 0; /* a stray time's delay was never real */
    snprintf(warning, sizeof warning,
             "time runs backwards, and the intervals in doubt were dropped%s; use a clock that "
             "all CPUs share (trace_clock mono)",
             describe(effect, &strays));
    report_tally(file, &damage->reversals, warning);
}

void damage_report(const struct damage *damage, const char *file)
{
    static const char *const seams[SEAM_CAUSES] = {
        [SEAM_JOINED] = "traces were joined, and the intervals open at the seam were dropped; give "
                        "each as a file of its own",
        [SEAM_LINES_LOST] =
            "the console lost lines, and the intervals open then were dropped; raise log_buf_len",
        [SEAM_ZEROS] = "lines were lost to a run of zero bytes, as a power cut leaves, and the "
                       "intervals open then were dropped",
    };
    report_losses(damage, file);
    for (enum seam_cause cause = 0; cause < SEAM_CAUSES; cause++)
        report_tally(file, &damage->seams[cause], seams[cause]);
    report_missing(damage, file);
    report_reversals(damage, file);
    report_tally(file, &damage->shifted_states,
                 "states, and so delays, are unreliable: the idle task sleeps, as on kernels 4.14 "
                 "to 4.19, which shift the states by a bit; record on another");
    if (damage->sleeper_arrived && !damage->has_wakes)
        report_warning((struct place){file, 0},
                       "the trace has no wake events, so only preemptions are measured; "
                       "record sched_waking or sched_wakeup too");
}
