/* The warnings about damage. Each says no more than is true. */
#include "bin/sched/damage.h"

#include <inttypes.h>
#include <stdio.h>

const char *time_text(char text[NUMBER_ROOM], uint64_t nsec, unsigned decimals)
{
    *put_fixed(text, divide_rounded(nsec, 1000), decimals) = '\0';
    return text;
}

/* A binary file has no lines, so the time says where. */
void damage_note(struct tally *tally, const struct event *event)
{
    char time[2 * NUMBER_ROOM];
    const char *end = event->line > 0 ? time : put_bytes(put_fixed(time, event->time, 9), " s", 2);
    tally_add(tally, event->line, slice_between(time, end));
}

void damage_note_doubt(struct damage *damage, uint64_t from, uint64_t to)
{
    if (damage->doubt_to == 0 || from < damage->doubt_from)
        damage->doubt_from = from;
    damage->doubt_to = to > 0 ? to : 1;
}

static void report_losses(const struct damage *damage, const char *file)
{
    char count[64] = "", withdrawn[128] = "", doubt[192] = "", warning[512];
    char one[NUMBER_ROOM], other[NUMBER_ROOM];
    if (damage->lost_events > 0)
        snprintf(count, sizeof count, ", %s%" PRIu64 " in all",
                 damage->has_uncounted_loss ? "over " : "", damage->lost_events);
    if (damage->longest_withdrawn > 0)
        snprintf(withdrawn, sizeof withdrawn, "; the longest, %s ms, may have been real",
                 time_text(one, damage->longest_withdrawn, 3));
    if (damage->doubt_to > 0)
        snprintf(doubt, sizeof doubt, "; those written between %s s and %s s may be false",
                 time_text(one, damage->doubt_from, 6), time_text(other, damage->doubt_to, 6));
    snprintf(warning, sizeof warning,
             "events were lost%s, so any delay that touches a gap was withdrawn%s%s; record with a "
             "larger buffer",
             count, withdrawn, doubt);
    report_tally(file, &damage->markers, warning);
}

void damage_report(const struct damage *damage, const char *file)
{
    const struct place place = {file, 0};
    report_losses(damage, file);
    if (damage->ring_was_full)
        report_warning(place, "events were lost where a ring stopped when full, which nothing "
                              "marks, so delays may be false; record with a larger buffer");
    report_tally(
        file, &damage->lost_lines,
        "the console lost lines, and the intervals open then were dropped; raise log_buf_len");
    report_tally(file, &damage->joins,
                 "traces were joined, and the intervals open at the seam were dropped; give each "
                 "as a file of its own");
    report_tally(file, &damage->broken_chains,
                 "switches are missing, and delays across them may be too long; the usual causes "
                 "are a per-process perf record (use -a) and a filter, "
                 "and a few come from a thread that calls exec");
    report_tally(file, &damage->missing_cpus,
                 "CPUs seem to be missing: tasks are woken on one that never switches, so the "
                 "delays of tasks that move may be too long; record with -a");
    report_tally(file, &damage->reversals,
                 "time runs backwards, and the intervals in doubt were dropped; use a clock that "
                 "all CPUs share (trace_clock mono)");
    report_tally(file, &damage->shifted_states,
                 "states, and so delays, are unreliable: the idle task sleeps, as on kernels 4.14 "
                 "to 4.19, which shift the states by a bit; record on another");
    if (damage->sleeper_arrived && !damage->has_wakes)
        report_warning(place, "the trace has no wake events, so only preemptions are measured; "
                              "record sched_waking or sched_wakeup too");
}
