/*
 * One task's loop, as its timers show it. A lap runs from one of its timer wakes to the next. Most
 * laps are cycles. But a timer wake may be a nap in the middle of the work, whose lap is part of
 * the cycle before. Only later timers may tell which it was, and until then the lap waits here.
 */
#ifndef CYCLE_LOOP_H
#define CYCLE_LOOP_H

#include "bin/cycle/open.h"
#include "bin/cycle/rhythm.h"
#include "bin/cycle/timers.h"

struct lap {
    struct draft_cycle draft;      /* its sums come when the lap ends */
    uint64_t armed_moment, expiry; /* of its timer; the expiry is on that timer's clock */
    enum timer_mode mode;
    uint64_t number; /* among the task's timers that are not relative */
    uint64_t period; /* 0 unless it is known to be a beat */
};

/* What the messages need to know of a task's cycles. */
struct loop_figures {
    uint64_t cycles, naps;
    uint64_t idle_cycles; /* in which it was blocked for most of the time, naps aside */
    /* A spacing is the time from when one cycle was due to when the next was. */
    uint64_t span, longest_spacing;
    uint64_t last_off_beat, uneven_count, uneven_time; /* of the spacings that are not two beats' */
    bool has_lost_beat;
};

/* Set the first two, and leave the rest zero. */
struct loop {
    struct open_cycles *cycles;
    const struct task *task;

    struct rhythm rhythm;
    bool has_had_beat; /* a beat began some cycle before the head */
    bool has_head;
    struct lap head;        /* the oldest cycle that is not handed on, with its naps so far */
    uint64_t napped;        /* in that cycle */
    uint64_t spacing;       /* from the cycle before to that one */
    uint64_t bases[5];      /* of the four cycles before and of that one, the oldest first */
    ARRAY(struct lap) laps; /* that follow the head, from `first` on */
    size_t first, scanned;  /* the laps from `first` up to `scanned` are surely no beats */
    /* The expiry of a timer that the task has armed for its next beat, or 0. */
    uint64_t next_beat;
    struct loop_figures figures;
};

static inline bool loop_has_waiting_laps(const struct loop *loop)
{
    return loop->first < loop->laps.len;
}

static inline struct lap *loop_last_lap(struct loop *loop)
{
    return loop_has_waiting_laps(loop) ? &loop->laps.at[loop->laps.len - 1] : &loop->head;
}

/* Ends the open lap at that timer wake, and begins the next. */
void loop_add_wake(struct loop *loop, const struct timer_wake *wake, const struct event *event);
/* Judges the laps that can be judged at that time, and hands on their cycles. */
void loop_settle(struct loop *loop, uint64_t now);
/*
 * Ends the open lap as open_cycle_end does, and judges all the laps. True if that leaves the last
 * cycle in the head, for the caller to hand on.
 */
bool loop_stop(struct loop *loop, const struct event *event, bool knows_next_beat);
/* Hands on the head as a finished cycle. */
void loop_hand_on(struct loop *loop);
/* For a loop that has waiting laps. */
void loop_withdraw(struct loop *loop, const struct gap *gap);

#endif
