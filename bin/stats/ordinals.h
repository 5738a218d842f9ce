/*
 * An ordinal is a value in eight bytes that sort as an integer. The ordinals of one group are the
 * values themselves until one is no 64-bit integer; from then on they are floating decimals of 17
 * digits.
 */
#ifndef STATS_ORDINALS_H
#define STATS_ORDINALS_H

#include "bin/stats/wide.h"
#include "common/map.h"

/* The values lie between 10^-ORDINAL_RANGE and 10^20 in size. */
enum { ORDINAL_DIGITS = 17, ORDINAL_RANGE = 40 };

/* Whether the value is 0, or lies within the range that an ordinal can hold. */
bool ordinal_admits(struct decimal value);
/* Clears *exact if digits that would be shown are lost. */
int64_t ordinal_pack(struct decimal value, bool *exact);
/* The ordinal of the least value with that many significant digits that is no lower. */
int64_t ordinal_round_up(int64_t ordinal, bool floating, int digits);
/* Sorts the ordinals of ranks `from` to `to` - 1, with the lower before and the higher after. */
void ordinals_order(int64_t *ordinals, size_t count, size_t from, size_t to);

struct wide ordinal_unpack(int64_t ordinal);

static inline struct wide ordinal_value(int64_t ordinal, bool floating)
{
    return floating ? ordinal_unpack(ordinal) : wide_of(ordinal, 0);
}

/* How often each signed number has come: a map of counts, which can be turned into a list. */

static inline void counts_add(struct map *counts, int64_t number, uint64_t times)
{
    /* Most numbers have come before, and are found without a call. */
    struct map_slot *slot = counts->count > 0 ? map_slot(counts, (uint64_t)number) : NULL;
    if (slot && slot->count > 0)
        slot->count += times;
    else
        *map_count(counts, (uint64_t)number) = times;
}

/* Leaves only the slots in use, the lowest number first. Nothing can be added after that. */
void counts_sort(struct map *counts);

#endif
