/*
 * The rhythm in the times at which a task's timers expire. Of 0, 3.01, 10, 13.04, 20, 23.02 and 30,
 * the four at 0, 10, 20 and 30 are evenly spaced. They are beats, with a period of 10, and so is
 * whatever comes a whole number of periods later.
 */
#ifndef CYCLE_RHYTHM_H
#define CYCLE_RHYTHM_H

#include <stdbool.h>
#include <stdint.h>

enum { RHYTHM_MEMORY = 16 };

/* All zeros has had no time. */
struct rhythm {
    uint64_t count;                /* of all times so far */
    uint64_t times[RHYTHM_MEMORY]; /* the last of them, as a ring */
    uint64_t last_beat, period;    /* the period is 0 until there is a beat */
};

/* Whether the later time is one or more whole periods after the earlier. */
static inline bool is_periods_after(uint64_t earlier, uint64_t later, uint64_t period)
{
    return period > 0 && later > earlier &&
           (later - earlier == period || (later - earlier) % period == 0);
}

/* Whether the time would be a beat by the present period. */
static inline bool rhythm_expects(const struct rhythm *rhythm, uint64_t time)
{
    return is_periods_after(rhythm->last_beat, time, rhythm->period);
}

/*
 * Returns the times that this one shows to be beats of rhythm->period, a bit for each. Bit 0 is the
 * time itself, bit 1 the one before, and so on.
 */
uint32_t rhythm_add(struct rhythm *rhythm, uint64_t time);

#endif
