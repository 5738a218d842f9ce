/* CPU time by interval. Only intervals in use are kept, so a stray time stamp costs nothing. */
#ifndef SERIES_SERIES_H
#define SERIES_SERIES_H

#include "common/map.h"

struct series_page;

/* All zeros is an empty one. Add slices in only one of the two ways. */
struct series {
    struct slice name;
    struct map pages;
    struct series_page *recent;
    uint64_t total; /* the caller's to keep below 2^64, which then holds for every interval */
};

/* Rounded to the nearest interval, halves away from zero; and rounded down. */
int64_t interval_nearest(int64_t time, int64_t interval);
int64_t interval_holding(int64_t time, int64_t interval);

/* Credits the whole slice to one interval. */
void series_credit(struct series *series, int64_t index, uint64_t nsec);
/* Shares the slice among the intervals that it covers, in the same time however many they are. */
void series_share(struct series *series, int64_t start, int64_t end, int64_t interval);

/* `count` intervals in a row, from number `first`, each of which has `nsec`. */
typedef void series_visitor(void *context, int64_t first, uint64_t count, uint64_t nsec);
/* Visits the intervals that have a slice, in order. */
void series_walk(const struct series *series, int64_t interval, series_visitor *visit,
                 void *context);

#endif
