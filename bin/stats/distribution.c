/* The two ways in which a group's values are kept. */
#include "bin/stats/distribution.h"

enum { FEW = 32, MOST_WAITING = 64, BLOCK = 256 };
#define SORTED UINT32_MAX

/* Once sorted, each of the counts includes those before it. */
struct counted {
    int digits;
    uint64_t count;
    int64_t least, greatest;
    struct moments moments;
    struct map counts;
};

/* Each block is added up by itself and then merged (Chan's method), for a small error. */
static void add_block(struct moments *moments, const int64_t *ordinals, size_t len, bool floating,
                      uint64_t weight)
{
    double offsets[BLOCK], mean = 0, squares = 0;
    struct wide sum = {0};
    int64_t whole_sum = 0, whole = 0;
    if (moments->count == 0)
        moments->origin = *ordinals;
    const struct wide origin = ordinal_value(moments->origin, floating);
    for (size_t i = 0; i < len; i++) {
        int64_t offset = 0;
        if (!floating && !__builtin_sub_overflow(ordinals[i], moments->origin, &offset) &&
            !__builtin_add_overflow(whole_sum, ordinals[i], &whole)) {
            whole_sum = whole;
            offsets[i] = (double)offset;
        } else {
            const struct wide value = ordinal_value(ordinals[i], floating);
            sum = wide_add(sum, value);
            offsets[i] = wide_to_double(wide_subtract(value, origin));
        }
        mean += offsets[i];
    }
    mean /= (double)len;
    for (size_t i = 0; i < len; i++)
        squares += (offsets[i] - mean) * (offsets[i] - mean);
    const double count = (double)len * (double)weight, shift = mean - moments->mean;
    const double part = count / (moments->count + count);
    sum = wide_add(sum, wide_of(whole_sum, 0));
    moments->sum = wide_add(moments->sum, wide_multiply(sum, wide_whole(weight)));
    moments->squares += squares * (double)weight + shift * shift * moments->count * part;
    moments->mean += shift * part;
    moments->count += count;
}

static void add_moments(struct moments *moments, const int64_t *ordinals, size_t len, bool floating,
                        uint64_t weight)
{
    for (size_t done = 0; done < len; done += BLOCK)
        add_block(moments, ordinals + done, len - done < BLOCK ? len - done : BLOCK, floating,
                  weight);
}

static int64_t to_floating(int64_t whole, bool *exact)
{
    return ordinal_pack((struct decimal){.digits = magnitude(whole), .negative = whole < 0}, exact);
}

static void begin_floating(struct distribution *values, bool *exact)
{
    struct counted *counted = values->counted;
    values->floating = true;
    for (size_t i = 0; i < values->ordinals.len; i++)
        values->ordinals.at[i] = to_floating(values->ordinals.at[i], exact);
    if (!counted)
        return;
    const struct map old = counted->counts;
    counted->counts = (struct map){0};
    counted->moments.origin = to_floating(counted->moments.origin, exact);
    counted->least = to_floating(counted->least, exact);
    counted->greatest = to_floating(counted->greatest, exact);
    for (size_t i = 0; i < old.capacity; i++)
        if (old.slots[i].count > 0)
            counts_add(&counted->counts, to_floating((int64_t)old.slots[i].key, exact),
                       old.slots[i].count);
    free(old.slots);
}

/* With a loop for each step, the processor waits for several divisions, or slots, at once. */
static inline void count_ordinals(struct distribution *values, int64_t *ordinals, size_t len,
                                  uint64_t weight)
{
    struct counted *counted = values->counted;
    if (counted->count == 0 && len > 0)
        counted->least = counted->greatest = *ordinals;
    counted->count += len * weight;
    for (size_t i = 0; i < len; i++) {
        counted->least = ordinals[i] < counted->least ? ordinals[i] : counted->least;
        counted->greatest = ordinals[i] > counted->greatest ? ordinals[i] : counted->greatest;
    }
    add_moments(&counted->moments, ordinals, len, values->floating, weight);
    for (size_t i = 0; i < len && counted->digits > 0; i++)
        ordinals[i] = ordinal_round_up(ordinals[i], values->floating, counted->digits);
    for (size_t i = 0; i < len; i++)
        counts_add(&counted->counts, ordinals[i], weight);
}

static void count_waiting(struct distribution *values)
{
    count_ordinals(values, values->ordinals.at, values->ordinals.len, 1);
    values->ordinals.len = 0;
}

void distribution_keep_counts(struct distribution *values, int digits)
{
    if (!values->counted)
        values->counted = allocate(1, sizeof *values->counted);
    values->counted->digits = digits;
    count_waiting(values);
    free(values->ordinals.at);
    *values = (struct distribution){.counted = values->counted, .floating = values->floating};
}

static bool would_counts_be_smaller(struct distribution *values, int digits)
{
    enum {
        MANY_VALUES = 256,     /* fewer take less memory than any counts of them */
        VALUES_PER_COUNT = 16, /* which take as much memory */
    };
    int64_t *ordinals = values->ordinals.at;
    size_t counts = 1;
    if (values->ordinals.len < MANY_VALUES)
        return false;
    ordinals_order(ordinals, values->ordinals.len, 0, values->ordinals.len);
    for (size_t i = 1; i < values->ordinals.len; i++)
        counts += ordinal_round_up(ordinals[i], values->floating, digits) !=
                  ordinal_round_up(ordinals[i - 1], values->floating, digits);
    return counts * VALUES_PER_COUNT <= values->ordinals.len;
}

void distribution_count_if_smaller(struct distribution *values, int digits)
{
    if (values->counted) {
        count_waiting(values);
    } else if (would_counts_be_smaller(values, digits)) {
        distribution_keep_counts(values, digits);
        RESERVE(values->ordinals, (size_t)MOST_WAITING);
    }
}

/* SplitMix64. */
static uint64_t next_random(uint64_t *state)
{
    uint64_t bits = *state += GOLDEN_RATIO;
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return bits ^ bits >> 31;
}

/* The values are put in order first, so that the order in which they came does not matter. */
struct distribution distribution_sample(struct distribution *values, uint64_t count)
{
    struct distribution sample = {.floating = values->floating};
    const size_t len = values->ordinals.len;
    uint64_t state = 0;
    distribution_sort(values);
    for (size_t i = 0; i < len && sample.ordinals.len < count; i++)
        if (next_random(&state) % (len - i) < count - sample.ordinals.len)
            APPEND(sample.ordinals) = values->ordinals.at[i];
    return sample;
}

void distribution_free(struct distribution *values)
{
    if (values->counted)
        free(values->counted->counts.slots);
    free(values->counted);
    free(values->ordinals.at);
}

/* A short array grows threefold: among many groups, each move of one has to wait for memory. */
static void keep_ordinal(struct distribution *values, int64_t ordinal)
{
    const size_t len = values->ordinals.len;
    if (len == values->ordinals.capacity && len < FEW)
        RESERVE(values->ordinals, 2 * (len + 1));
    APPEND(values->ordinals) = ordinal;
}

bool distribution_add_any(struct distribution *values, struct decimal value, uint64_t weight)
{
    uint64_t whole = value.digits;
    bool exact = true;
    if (!values->floating &&
        ((value.exponent != 0 && !decimal_to_whole(value, 0, &whole)) || whole > INT64_MAX))
        begin_floating(values, &exact);
    int64_t ordinal = values->floating ? ordinal_pack(value, &exact)
                      : value.negative ? -(int64_t)whole
                                       : (int64_t)whole;
    if (values->counted && values->ordinals.capacity == 0)
        count_ordinals(values, &ordinal, 1, weight);
    else
        keep_ordinal(values, ordinal);
    return exact;
}

uint64_t distribution_count(const struct distribution *values)
{
    return values->counted ? values->counted->count : values->ordinals.len;
}

void distribution_sort(struct distribution *values)
{
    if (values->split == SORTED)
        return;
    values->split = SORTED;
    if (!values->counted) {
        ordinals_order(values->ordinals.at, values->ordinals.len, 0, values->ordinals.len);
        return;
    }
    struct map *counts = &values->counted->counts;
    counts_sort(counts);
    for (size_t i = 1; i < counts->count; i++)
        counts->slots[i].count += counts->slots[i - 1].count;
}

static const struct map_slot *count_at(const struct map *counts, uint64_t rank)
{
    size_t low = 0, high = counts->count - 1;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (counts->slots[middle].count <= rank)
            low = middle + 1;
        else
            high = middle;
    }
    return &counts->slots[low];
}

/* Rounding up must not pass the greatest value. */
static int64_t counted_ordinal(const struct counted *counted, uint64_t rank)
{
    const int64_t ordinal = (int64_t)count_at(&counted->counts, rank)->key;
    return ordinal < counted->greatest ? ordinal : counted->greatest;
}

int64_t distribution_ordinal(struct distribution *values, uint64_t rank, int64_t *next)
{
    const size_t len = values->ordinals.len, end = (size_t)rank + (next ? 2 : 1);
    if (len <= FEW || len >= SORTED)
        distribution_sort(values);
    if (values->counted) {
        if (next)
            *next = counted_ordinal(values->counted, rank + 1);
        return counted_ordinal(values->counted, rank);
    }
    if (values->split != SORTED) {
        const size_t low = rank >= values->split ? values->split : 0;
        ordinals_order(values->ordinals.at + low, len - low, (size_t)rank - low, end - low);
        values->split = (uint32_t)rank;
    }
    if (next)
        *next = values->ordinals.at[rank + 1];
    return values->ordinals.at[rank];
}

int64_t distribution_extreme(const struct distribution *values, bool greatest)
{
    if (values->counted)
        return greatest ? values->counted->greatest : values->counted->least;
    int64_t extreme = *values->ordinals.at;
    for (size_t i = 1; i < values->ordinals.len; i++)
        extreme = (values->ordinals.at[i] > extreme) == greatest ? values->ordinals.at[i] : extreme;
    return extreme;
}

uint64_t distribution_count_to(struct distribution *values, uint64_t rank)
{
    distribution_sort(values);
    if (values->counted)
        return count_at(&values->counted->counts, rank)->count;
    size_t end = (size_t)rank + 1;
    while (end < values->ordinals.len && values->ordinals.at[end] == values->ordinals.at[rank])
        end++;
    return end;
}

struct moments distribution_moments(const struct distribution *values)
{
    struct moments moments = values->counted ? values->counted->moments : (struct moments){0};
    add_moments(&moments, values->ordinals.at, values->ordinals.len, values->floating, 1);
    return moments;
}
