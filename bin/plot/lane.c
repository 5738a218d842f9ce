/* Summing up the short intervals of a lane. */
#include "bin/plot/lane.h"

struct range lane_range(const struct lane *lane)
{
    struct range range = {INFINITY, -INFINITY};
    for (size_t i = 0; i < lane->stripes.len; i++) {
        const struct stripe *stripe = &lane->stripes.at[i];
        range.low = stripe->start < range.low ? stripe->start : range.low;
        range.high = stripe->end > range.high ? stripe->end : range.high;
    }
    return range;
}

/* Shares the stripe's time among the columns that it touches. */
static void add_to_sums(double (*sums)[PAINTS], const struct grid *grid,
                        const struct stripe *stripe)
{
    const double length = stripe->end - stripe->start;
    const double density = stripe->covered > 0 ? stripe->covered / length : 1;
    double from = stripe->start;
    for (size_t column = grid_column(grid, from); from < stripe->end && column < grid->columns;
         column++) {
        const double edge = grid->origin + (double)(column + 1) * grid->width;
        const double to = edge < stripe->end ? edge : stripe->end;
        sums[column][stripe->paint] += (to - from) * density;
        from = to;
    }
}

void lane_thin(struct lane *lane, struct range range, size_t columns)
{
    const struct grid grid = grid_over(range, columns);
    double(*sums)[PAINTS] = allocate(columns, sizeof *sums);
    const size_t len = lane->stripes.len;
    lane->stripes.len = 0;
    /* More intervals than there are columns can be long only if they overlap. */
    for (size_t i = 0; i < len; i++) {
        const struct stripe *stripe = &lane->stripes.at[i];
        if (stripe->covered == 0 && stripe->end - stripe->start >= grid.width &&
            lane->stripes.len < columns)
            lane->stripes.at[lane->stripes.len++] = *stripe;
        else
            add_to_sums(sums, &grid, stripe);
    }
    for (size_t i = 0; i < columns * PAINTS; i++) {
        const size_t column = i / PAINTS;
        const double start = grid.origin + (double)column * grid.width;
        if (sums[column][i % PAINTS] > 0 && start + grid.width > start)
            APPEND(lane->stripes) = (struct stripe){start, start + grid.width,
                                                    sums[column][i % PAINTS], .paint = i % PAINTS};
    }
    free(sums);
}
