/* Telling a loop's own timers from its naps. */
#include "bin/cycle/loop.h"

/* A lap waits for this long, or for two periods, and for at most so many later ones. */
enum { PATIENCE = 1000000000, MOST_WAITING = 4096 };

enum role { BEGINS_CYCLE, IS_NAP, UNDECIDED };

static bool has_waited_enough(const struct loop *loop, const struct lap *lap, uint64_t now)
{
    const uint64_t woken = lap->draft.cycle.woken, waited = now > woken ? now - woken : 0;
    return waited > PATIENCE && waited / 2 > loop->rhythm.period;
}

/* Whether it is no beat so far, but later timers could still show it to be one. */
static bool is_in_doubt(const struct loop *loop, const struct lap *lap, uint64_t now)
{
    return lap->period == 0 && lap->mode != MODE_RELATIVE &&
           loop->rhythm.count - lap->number < RHYTHM_MEMORY && !has_waited_enough(loop, lap, now);
}

static bool was_armed_in_cycle(const struct loop *loop, const struct lap *lap)
{
    return lap->armed_moment > loop->head.draft.moment;
}

/* Whether a beat began the cycle, and the lap's timer was due over a period after that. */
static bool is_past_period(const struct loop *loop, const struct lap *lap)
{
    const uint64_t due = lap->draft.cycle.due, began = loop->head.draft.cycle.due;
    return loop->head.period > 0 && due > began && due - began > loop->head.period;
}

/*
 * Say that timers expire at 0, 10, 20, 40 and 60, as the period doubles. If the trace begins there,
 * the first rhythm to be seen is that of 20. But 10 was a beat too, and is no nap.
 */
static bool may_be_faster_beat(const struct loop *loop, uint64_t next_beat)
{
    const uint64_t expiry = loop->laps.at[loop->first].expiry;
    return !loop->has_had_beat && expiry - loop->head.expiry == next_beat - expiry;
}

/* An absolute timer that is no beat is a nap if the rhythm goes on after it. */
static enum role judge_absolute(struct loop *loop, uint64_t now, bool must_decide, bool is_final)
{
    const struct lap *head = &loop->head;
    size_t *next = &loop->scanned;
    for (*next = *next > loop->first ? *next : loop->first; *next < loop->laps.len; ++*next) {
        const struct lap *lap = &loop->laps.at[*next];
        if (lap->period > 0)
            return is_periods_after(head->expiry, lap->expiry, head->period) &&
                           !may_be_faster_beat(loop, lap->expiry)
                       ? IS_NAP
                       : BEGINS_CYCLE;
        if (!must_decide && is_in_doubt(loop, lap, now))
            return UNDECIDED;
    }
    if (!must_decide)
        return UNDECIDED;
    return is_final && is_periods_after(head->expiry, loop->next_beat, head->period) ? IS_NAP
                                                                                     : BEGINS_CYCLE;
}

/* Of the first lap that waits. */
static enum role judge(struct loop *loop, uint64_t now, bool is_final)
{
    const struct lap *lap = &loop->laps.at[loop->first];
    const bool must_decide = is_final || has_waited_enough(loop, lap, now) ||
                             loop->laps.len - loop->first > MOST_WAITING;
    if (!loop->has_head || lap->period > 0 || !was_armed_in_cycle(loop, lap))
        return BEGINS_CYCLE;
    /* One with no mode is never a nap, but the warning needs to know whether it is a beat. */
    if (lap->mode == MODE_UNKNOWN)
        return !must_decide && is_past_period(loop, lap) && is_in_doubt(loop, lap, now)
                   ? UNDECIDED
                   : BEGINS_CYCLE;
    if (loop->head.period == 0)
        return !must_decide && is_in_doubt(loop, &loop->head, now) ? UNDECIDED : BEGINS_CYCLE;
    return lap->mode == MODE_RELATIVE ? IS_NAP : judge_absolute(loop, now, must_decide, is_final);
}

static void note_spacing(struct loop *loop, const struct lap *lap, bool is_final)
{
    enum { MANY_LAPS = 8 };
    struct loop_figures *figures = &loop->figures;
    const uint64_t due = lap->draft.cycle.due, began = loop->head.draft.cycle.due;
    const uint64_t spacing = loop->spacing = due > began ? due - began : 0;
    if (loop->head.draft.is_broken)
        return;
    figures->span += spacing;
    figures->longest_spacing =
        spacing > figures->longest_spacing ? spacing : figures->longest_spacing;
    if (loop->head.period > 0 && lap->period > 0)
        return;
    if (figures->last_off_beat > 0 &&
        (spacing / 3 < figures->last_off_beat / 4 || spacing / 4 > figures->last_off_beat / 3)) {
        figures->uneven_count++;
        figures->uneven_time += spacing;
    }
    figures->last_off_beat = spacing;
    if (lap->period > 0 || loop->head.period == 0 || !was_armed_in_cycle(loop, lap))
        return;
    /*
     * The beats stop here, and the timer may have been a nap that hides a miss. That is to be
     * feared if it came late, if a new phase follows it, or if many more follow with no beat.
     */
    const bool is_followed_by_beat = loop->scanned < loop->laps.len;
    figures->has_lost_beat |=
        is_past_period(loop, lap) ||
        (lap->mode == MODE_ABSOLUTE &&
         (is_followed_by_beat || (!is_final && loop->laps.len - loop->first > MANY_LAPS)));
}

void loop_hand_on(struct loop *loop)
{
    const struct draft_cycle *draft = &loop->head.draft;
    if (!draft->is_broken) {
        loop->figures.cycles++;
        loop->figures.idle_cycles +=
            draft->cycle.blocked - loop->napped > cycle_response(&draft->cycle) / 2;
    }
    open_cycles_hand_on(loop->cycles, loop->task, draft);
}

static void begin_cycle(struct loop *loop, struct lap *lap, bool is_final)
{
    struct cycle *cycle = &lap->draft.cycle, *before = &loop->head.draft.cycle;
    cycle_settle_due(cycle, before->is_timed ? before : NULL);
    for (size_t i = 0; i < COUNT(loop->bases); i++)
        loop->bases[i] =
            before->is_timed && i + 1 < COUNT(loop->bases) ? loop->bases[i + 1] : cycle->basis;
    const uint64_t basis_before = before->basis;
    if (loop->has_head) {
        note_spacing(loop, lap, is_final);
        before->basis = time_within(cycle->basis, 0, before->basis);
        loop_hand_on(loop);
    }
    if (cycle->overran)
        cycle->basis = time_within(basis_before, 0, cycle->basis);
    loop->has_had_beat |= loop->head.period > 0;
    loop->head = *lap;
    loop->has_head = true;
    loop->napped = 0;
}

static void add_nap(struct loop *loop, const struct lap *lap)
{
    struct draft_cycle *draft = &loop->head.draft;
    loop->figures.naps++;
    loop->napped += lap->draft.cycle.woken - draft->reached;
    draft_cycle_join(draft, &lap->draft);
    /* A recording shows that it is a nap only if it has four beats. */
    draft->cycle.basis = time_within(*loop->bases, 0, draft->cycle.basis);
}

static void settle(struct loop *loop, uint64_t now, bool is_final)
{
    for (enum role role;
         loop_has_waiting_laps(loop) && (role = judge(loop, now, is_final)) != UNDECIDED;
         loop->first++) {
        if (role == IS_NAP)
            add_nap(loop, &loop->laps.at[loop->first]);
        else
            begin_cycle(loop, &loop->laps.at[loop->first], is_final);
    }
    /* The laps that still wait move to the front, once that costs little for each that has gone. */
    if (8 * loop->first > loop->laps.len) {
        loop->laps.len -= loop->first;
        if (loop->laps.len > 0)
            memmove(loop->laps.at, loop->laps.at + loop->first,
                    loop->laps.len * sizeof *loop->laps.at);
        loop->scanned -= loop->scanned < loop->first ? loop->scanned : loop->first;
        loop->first = 0;
    }
}

void loop_settle(struct loop *loop, uint64_t now)
{
    settle(loop, now, false);
}

static void end_lap(struct loop *loop, const struct event *event)
{
    struct draft_cycle ended;
    if (open_cycle_end(loop->cycles, loop->task, event, &ended) && loop->has_head)
        draft_cycle_join(&loop_last_lap(loop)->draft, &ended);
}

static void note_beat(const struct loop *loop, struct lap *lap, uint32_t beats)
{
    const uint64_t age = loop->rhythm.count - lap->number;
    if (lap->mode != MODE_RELATIVE && lap->period == 0 && age < RHYTHM_MEMORY && beats >> age & 1)
        lap->period = loop->rhythm.period;
}

void loop_add_wake(struct loop *loop, const struct timer_wake *wake, const struct event *event)
{
    const struct timer *timer = &wake->timer;
    const uint32_t beats =
        timer->mode != MODE_RELATIVE ? rhythm_add(&loop->rhythm, timer->soft_expires) : 0;
    end_lap(loop, event);
    open_cycle_begin(loop->cycles, loop->task, event);
    struct lap *lap = &APPEND(loop->laps);
    lap->draft = *open_cycle_of(loop->cycles, loop->task);
    lap->armed_moment = timer->moment;
    lap->expiry = timer->soft_expires;
    lap->mode = timer->mode;
    lap->number = loop->rhythm.count;
    lap->period = beats & 1 ? loop->rhythm.period : 0;
    cycle_set_timer(&lap->draft.cycle, wake, event);
    lap->draft.cycle.earlier_basis = loop->head.draft.cycle.is_timed ? *loop->bases : UINT64_MAX;
    if (beats > 1) {
        note_beat(loop, &loop->head, beats);
        for (size_t i = loop->first; i < loop->laps.len; i++)
            note_beat(loop, &loop->laps.at[i], beats);
        loop->scanned = loop->first;
    }
    settle(loop, event->time, false);
}

bool loop_stop(struct loop *loop, const struct event *event, bool knows_next_beat)
{
    loop->next_beat = knows_next_beat ? loop->next_beat : 0;
    end_lap(loop, event);
    settle(loop, 0, true);
    const bool had_head = loop->has_head;
    loop->has_head = false;
    return had_head;
}

void loop_withdraw(struct loop *loop, const struct gap *gap)
{
    loop->head.draft.is_broken |= gap_withdraws(gap, loop->head.draft.stamp);
    /* The last lap is still open, and has no stamp. */
    for (size_t i = loop->laps.len - 1;
         i-- > loop->first && loop->laps.at[i].draft.stamp.moment >= gap->first;)
        loop->laps.at[i].draft.is_broken |= gap_withdraws(gap, loop->laps.at[i].draft.stamp);
}
