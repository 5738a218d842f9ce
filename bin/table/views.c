/* The three views of a group's values. */
#include "bin/table/views.h"

void view_header(enum view view, struct results *results)
{
    static const char *const headings[][10] = {
        [VIEW_SUMMARY] = {"count", "min", "mean", "stddev", "p50", "p95", "p99", "p99.9", "max"},
        [VIEW_HISTOGRAM] = {"low", "high", "count"},
        [VIEW_CDF] = {"value", "fraction"},
    };
    for (const char *const *heading = headings[view]; *heading; heading++)
        results_heading(results, *heading);
    results_end_row(results);
}

static void begin_row(struct results *results, const struct view_group *group)
{
    for (size_t i = 0; i < group->label_count; i++)
        results_text(results, group->labels[i]);
}

static struct bignum whole(size_t count)
{
    return big_of((int64_t)count, 0);
}

static struct bignum scaled(const struct view_group *group, const struct sample *sample,
                            size_t rank)
{
    return big_multiply(sample_value(sample, rank), group->scale);
}

/* Between the two nearest ranks. Ask in rising order: `settled` remembers how far that has come. */
static struct bignum percentile(const struct view_group *group, struct sample *sample,
                                unsigned per_mille, size_t *settled)
{
    const uint64_t position = (uint64_t)(sample->keys.len - 1) * per_mille;
    const size_t rank = (size_t)(position / 1000), next = rank + (position % 1000 > 0);
    sample_order(sample, *settled, rank, next + 1);
    *settled = rank;
    const struct bignum low = scaled(group, sample, rank), high = scaled(group, sample, next);
    return big_add(low,
                   big_multiply(big_subtract(high, low), big_of((int64_t)(position % 1000), -3)));
}

static void add_summary(struct results *results, const struct view_group *group,
                        struct sample *sample)
{
    static const unsigned per_milles[] = {500, 950, 990, 999, 1000};
    const size_t count = sample->keys.len;
    const struct moments moments = sample_moments(sample);
    const struct bignum sum = big_multiply(moments.sum, group->scale);
    const struct bignum squares =
        big_multiply(moments.squares, big_multiply(group->scale, group->scale));
    const struct bignum spread =
        big_subtract(big_multiply(squares, whole(count)), big_multiply(sum, sum));
    size_t settled = 0;
    begin_row(results, group);
    results_number(results, whole(count));
    results_number(results, percentile(group, sample, 0, &settled));
    results_number(results, big_divide(sum, count));
    if (count > 1)
        results_number(results, big_root(big_divide(big_divide(spread, count), count - 1)));
    else
        results_text(results, SLICE(""));
    for (size_t i = 0; i < COUNT(per_milles); i++)
        results_number(results, percentile(group, sample, per_milles[i], &settled));
    results_end_row(results);
}

static void add_cdf(struct results *results, const struct view_group *group, struct sample *sample)
{
    const size_t count = sample->keys.len;
    sample_order(sample, 0, 0, count);
    for (size_t rank = 0; rank < count; rank++) {
        if (rank + 1 < count && sample->keys.at[rank + 1] == sample->keys.at[rank])
            continue;
        begin_row(results, group);
        results_number(results, scaled(group, sample, rank));
        results_number(results, big_divide(whole(rank + 1), count));
        results_end_row(results);
    }
}

/* How many of the sorted values lie below the bound. */
static size_t count_below(const struct view_group *group, const struct sample *sample,
                          struct bignum bound)
{
    size_t low = 0, high = sample->keys.len;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (big_compare(scaled(group, sample, middle), bound) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

/* The decade of the value that is nearest to zero without being zero. */
static int finest_decade(const struct view_group *group, const struct sample *sample)
{
    size_t nearest = 0;
    for (size_t rank = 0; rank < sample->keys.len; rank++)
        if (magnitude(sample->keys.at[rank]) - 1 < magnitude(sample->keys.at[nearest]) - 1)
            nearest = rank;
    return sample->keys.at[nearest] != 0 ? big_decade(scaled(group, sample, nearest)) : 0;
}

/* Edges go ..., -2, -1, 0, 1, 2, 5, 10, 20, ... times 10^decade. */
static struct bignum edge(int number, int decade)
{
    static const int steps[] = {1, 2, 5};
    const int index = abs(number) - 1;
    return number == 0
               ? whole(0)
               : big_of(number < 0 ? -steps[index % 3] : steps[index % 3], decade + index / 3);
}

static void add_histogram(struct results *results, const struct view_group *group,
                          struct sample *sample)
{
    static const char bar[] = "##################################################";
    const size_t count = sample->keys.len;
    sample_order(sample, 0, 0, count);
    const int decade = finest_decade(group, sample);
    int number = 0;
    while (count_below(group, sample, edge(number, decade)) > 0)
        number--;
    for (size_t done = 0; done < count; number++) {
        const size_t inside = count_below(group, sample, edge(number + 1, decade)) - done;
        if ((done += inside) == 0)
            continue;
        begin_row(results, group);
        results_number(results, edge(number, decade));
        results_number(results, edge(number + 1, decade));
        results_number(results, whole(inside));
        /* Rounded up, so that a single outlier shows. */
        if (results->table.style == STYLE_REPORT && inside > 0)
            results_text(results,
                         (struct slice){
                             bar, (size_t)(((uint64_t)inside * strlen(bar) + count - 1) / count)});
        results_end_row(results);
    }
}

void view_rows(enum view view, struct results *results, const struct view_group *group,
               struct sample *sample)
{
    if (view == VIEW_SUMMARY)
        add_summary(results, group, sample);
    else if (view == VIEW_HISTOGRAM)
        add_histogram(results, group, sample);
    else
        add_cdf(results, group, sample);
}
