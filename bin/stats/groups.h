/* Reading one column of tables into groups, which other columns name. */
#ifndef STATS_GROUPS_H
#define STATS_GROUPS_H

#include "bin/stats/grouping.h"
#include "bin/stats/labels.h"
#include "bin/table/reader.h"
#include "common/map.h"

/* A group is a struct of the caller's that starts with a slice: its key. */
struct groups {
    /* The caller sets these, and leaves the rest zero. */
    size_t group_size;
    /* False if a whole number had to be rounded. */
    bool (*add)(void *context, void *group, struct decimal value, uint64_t weight);
    void *context;
    struct grouping grouping;

    struct input *input;             /* the one at hand */
    bool has_table;                  /* some input was a table, or empty */
    struct buffer by_names[MOST_BY]; /* as the first table's header has them */
    struct map map;
    struct map empty; /* the keys of rows with no value */
    uint64_t values;  /* with their weights */
    struct buffer key;
};

/* How much of an input its values stand for. */
struct reading {
    uint64_t rows, unread; /* those that gave a value, and those that were passed over */
    bool lacks_weight;     /* it calls itself a histogram, so that its values are only labels */
    bool overflowed;       /* it is a histogram that left values out */
};

#define LACKS_WEIGHT \
    "this is a histogram, so its rows are buckets, not values; name the column of counts with " \
    "--weight"

struct reading groups_read(struct groups *groups, struct input *input);
/* Names the groups that have rows but no value: in a note or, if they are the most, a warning. */
void groups_report_empty(struct groups *groups, bool warns_if_most);

/* Begins a row with the names of the --by columns. */
void groups_headings(const struct groups *groups, struct results *results);
/* What a message calls the group of that key. Valid until the next call. */
struct slice groups_name(struct groups *groups, struct slice key);

#endif
