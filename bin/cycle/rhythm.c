/* Finding four times that are evenly spaced. */
#include "bin/cycle/rhythm.h"

static uint32_t remembered(const struct rhythm *rhythm)
{
    return rhythm->count < RHYTHM_MEMORY ? (uint32_t)rhythm->count : RHYTHM_MEMORY;
}

static bool has_time(const struct rhythm *rhythm, uint64_t time)
{
    for (uint32_t i = 0; i < remembered(rhythm); i++)
        if (rhythm->times[i] == time)
            return true;
    return false;
}

/* The least spacing of four that end with the time, or 0 if there are none. */
static uint64_t find_period(const struct rhythm *rhythm, uint64_t time)
{
    uint64_t least = 0;
    for (uint32_t i = 0; i < remembered(rhythm); i++) {
        const uint64_t spacing = time - rhythm->times[i];
        if (rhythm->times[i] < time && spacing <= time / 3 && (least == 0 || spacing < least) &&
            has_time(rhythm, time - 2 * spacing) && has_time(rhythm, time - 3 * spacing))
            least = spacing;
    }
    return least;
}

uint32_t rhythm_add(struct rhythm *rhythm, uint64_t time)
{
    rhythm->times[rhythm->count++ % RHYTHM_MEMORY] = time;
    if (rhythm_expects(rhythm, time)) {
        rhythm->last_beat = time;
        return 1;
    }
    const uint64_t period = find_period(rhythm, time);
    uint32_t beats = 0;
    if (period == 0)
        return 0;
    rhythm->last_beat = time;
    rhythm->period = period;
    for (uint32_t age = 0; age < remembered(rhythm); age++) {
        const uint64_t other = rhythm->times[(rhythm->count - 1 - age) % RHYTHM_MEMORY];
        beats |= (uint32_t)((other < time ? time - other : other - time) % period == 0) << age;
    }
    return beats;
}
