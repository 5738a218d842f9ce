/* CPU time by interval. Only intervals in use are kept, so a stray time stamp costs nothing. */
#ifndef SERIES_SERIES_H
#define SERIES_SERIES_H

#include "common/input.h"
#include "common/map.h"
#include "common/table-writer.h"

struct series_page;

/*
 * All zeros is an empty one. Add slices in only one of the two ways. What every slice needs stands
 * first, where it is fetched ahead.
 */
struct series {
    struct slice name;
    /* The times to which one interval is nearest, and what it has got that is in no page yet. */
    int64_t current_from;
    uint64_t current_len, current_nsec;
    uint64_t total; /* the caller's to keep below 2^64, which then holds for every interval */
    /* The caller's to set, for series_span: the times that slices reach. */
    int64_t earliest, latest;
    struct series_page *recent;
    struct map pages;
};

/* The number of the interval that holds the time. */
int64_t interval_holding(int64_t time, int64_t interval);

/* How many intervals lie from the series' earliest time to its latest. */
uint64_t series_span(const struct series *series, int64_t interval);
/* The first of 1, 2, 5, 10 and so on above `interval` that surely gives at most so many rows. */
int64_t series_fitting_interval(void *const *groups, size_t count, int64_t interval, uint64_t most);

/* Makes the interval that is nearest to the time the current one; halves go away from zero. */
void series_seek(struct series *series, int64_t time, int64_t interval);

/* Credits the whole slice to the interval that is nearest to its end. */
static inline void series_credit(struct series *series, int64_t end, uint64_t nsec,
                                 int64_t interval)
{
    if ((uint64_t)end - (uint64_t)series->current_from >= series->current_len)
        series_seek(series, end, interval);
    series->current_nsec += nsec;
}

/* Shares the slice among the intervals that it covers, in the same time however many they are. */
void series_share(struct series *series, int64_t start, int64_t end, int64_t interval);

/* `count` intervals in a row, from number `first`, each of which has `nsec`. */
typedef void series_visitor(void *context, int64_t first, uint64_t count, uint64_t nsec);
/* Visits the intervals that have a slice, in order. */
void series_walk(struct series *series, int64_t interval, series_visitor *visit, void *context);

/* Writing series as a table: running totals, or how many CPUs were busy. */

struct series_view {
    struct table_writer table;
    int64_t interval;
    bool rate, grouped;
};

/* `groups` points to each struct series, in the order of the rows. */
void series_print(const struct series_view *view, void *const *groups, size_t count);
/* How many rows that would write. */
uint64_t series_count_rows(const struct series_view *view, void *const *groups, size_t count);

/* The times that each trace of a timeline covers. Two that overlap do not share a clock. */

struct trace_span;

/* All zeros has had no slice. */
struct traces {
    struct map by_file;
    struct trace_span *recent;
};

void traces_add(struct traces *traces, struct slice file, int64_t start, int64_t end);
/* Fails the input if two overlap, and is false then. */
bool traces_are_apart(const struct traces *traces, struct input *input);

#endif
