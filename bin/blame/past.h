/* The last 500,000 intervals of all tasks, each linked to the one before it and to its waker's. */
#ifndef BLAME_PAST_H
#define BLAME_PAST_H

#include "bin/blame/waits.h"

enum piece_kind { PIECE_RAN, PIECE_WAITED, PIECE_SLEPT, PIECE_LATE };
enum throttling { NOT_THROTTLED, THROTTLED, MAY_BE_THROTTLED };

/*
 * An interval, or the part of one that has one CPU or one cause. Pieces are numbered from 1, and a
 * link is the difference of two numbers, or 0 for none.
 */
struct piece {
    uint64_t start, end;
    uint32_t previous; /* of its task */
    /* Its place among its task's pieces, from 1; or 0 if its interval was still open. */
    uint32_t ordinal;
    uint32_t moment; /* the lower 32 bits of it */
    unsigned cpu : 16, kind : 2, risk : 2, throttling : 2;
    bool is_withdrawn : 1, is_uninterruptible : 1;
    bool continues : 1; /* it is of the same interval as the piece numbered before it */
    union {
        struct {
            uint64_t first, end; /* as in struct history_view */
            int32_t left_prio;
            uint32_t firing; /* of a late timer: a link to what past_note_timer made */
        } held;
        struct {
            struct holder waker;
            uint32_t wakers_piece; /* which ends at the wake */
        } slept;
    };
};

struct past_task;

struct past {
    struct waits *waits;
    struct blocks pieces; /* in which piece 1 is item 0 */
    uint64_t count;       /* of all pieces so far */
    uint64_t intervals;   /* that are kept */
    ARRAY(struct past_task) of_slot;
    uint64_t next_trim; /* a moment */
    /* The wake that is at hand, or NULL. If a timer is behind it, its task and when it was late. */
    const struct event *wake;
    const struct task *timed;
    uint64_t late_from, firing;
};

/* It must follow that of the waits, and it trims their history. */
struct stage past_stage(struct past *past, struct waits *waits);
/*
 * Says that the wake at hand is that task's timer wake, and from what time on the timer was late.
 * Real-time kernels fire most timers from a thread, which may itself have waited since then. If so,
 * this returns the number of a sleep of no length that has that thread as its waker; else 0.
 */
uint64_t past_note_timer(struct past *past, const struct task *task, uint64_t late_from);
/*
 * The number of the task's last piece up to that time. If the time lies in the task's open
 * interval, pieces are made of that.
 */
uint64_t past_up_to(struct past *past, const struct task *task, uint64_t time);

/* NULL if there is none, or it is forgotten. */
struct piece *past_piece(const struct past *past, uint64_t number);
/* The stay on a CPU of a piece that is no sleep. */
struct visit past_visit(const struct past *past, const struct piece *piece);

static inline uint64_t past_follow(uint64_t number, uint32_t link)
{
    return link > 0 ? number - link : 0;
}

#endif
