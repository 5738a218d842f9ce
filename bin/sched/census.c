/* Adding up the delays that stand, and those that are withdrawn. */
#include "bin/sched/census.h"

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
