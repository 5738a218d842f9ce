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
    /* Among its task's, from 1; or 0 for the start of an interval that was open. */
    uint32_t ordinal;
    uint32_t moment; /* the lower half */
    unsigned cpu : 16, kind : 2, risk : 2, throttling : 2;
    bool is_withdrawn : 1;
    bool continues : 1; /* the interval of the piece that is numbered before it */
    union {
        struct {
            uint64_t first, end; /* as in struct history_view */
            int32_t left_prio;
        } held;
        struct {
            struct holder waker;
            uint32_t wakers_piece; /* which ends at the wake */
        } slept;
    };
};

struct past_chunk;
struct past_task;

/* Set the waits, and leave the rest zero. */
struct past {
    struct waits *waits;
    ARRAY(struct past_chunk *) chunks;
    uint64_t forgotten, count; /* of all pieces so far */
    uint64_t intervals;        /* that are kept */
    ARRAY(struct past_task) of_slot;
};

/* A RUNNING interval or a delay. */
void past_add(struct past *past, const struct task *task, const struct interval *interval);
/* A sleep. The wake is NULL if none was seen. If it is a timer wake, it was late from that time on;
 * else that is NULL. */
void past_add_sleep(struct past *past, const struct task *task, const struct interval *sleep,
                    const struct event *wake, const uint64_t *late_from);
/* The number of the task's piece that reaches nearest to the time, which may lie in its open
 * interval. */
uint64_t past_up_to(struct past *past, const struct task *task, uint64_t time);
void past_withdraw(struct past *past, const struct gap *gap);

/* NULL if there is none, or it is forgotten. */
struct piece *past_piece(const struct past *past, uint64_t number);
/* The stay on a CPU of a piece that is no sleep. */
struct visit past_visit(const struct past *past, const struct piece *piece);
/* Trims the CPUs' history to what the pieces need. */
void past_trim_history(const struct past *past);
void past_free(struct past *past);

static inline uint64_t past_follow(uint64_t number, uint32_t link)
{
    return link > 0 ? number - link : 0;
}

#endif
