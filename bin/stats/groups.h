/* Reading one column of tables into groups, which other columns name. */
#ifndef STATS_GROUPS_H
#define STATS_GROUPS_H

#include "bin/stats/figures.h"
#include "bin/stats/results.h"
#include "bin/table/reader.h"
#include "common/options.h"

/* The options that choose a column, and the groups into which its values go. */

enum { MOST_BY = 16 };

#define GROUP_HELP \
    "  --by COLUMNS      make a row for each group that has the same text in these columns\n" \
    "  --scale FACTOR    multiply the values, for instance by 1e-6 from ns to ms\n" \
    "  --weight COLUMN   count each row as often as this column says\n"

/* All zeros is what no option has changed. */
struct grouping {
    const char *column, *by[MOST_BY];
    size_t by_count;
    const char *weight_column; /* or NULL */
    struct wide scale;
};

void grouping_option(struct grouping *grouping, const char *option);
/* Reads the COLUMN operand, after the options. */
void grouping_read_column(struct grouping *grouping, int argc, char **argv);

/*
 * A group's labels are its texts in the --by columns, and joined they are its key. One label is the
 * key as it stands. Several are each ended by two NULs, and a NUL within one is followed by a 1, so
 * that keys sort as their columns do.
 */

/* Adds one of several labels to a key. */
static inline void labels_join(struct buffer *key, struct slice label)
{
    char *to = RESERVE(*key, key->len + 2 * label.len + 2 + SLACK) + key->len;
    for (size_t i = 0; i < label.len; i++)
        if ((*to++ = label.at[i]) == '\0')
            *to++ = 1;
    key->len = (size_t)(put_bytes(to, "\0\0", 2) - key->at);
}

/* Begins a row with the key's `count` labels. */
void labels_write(struct slice key, size_t count, struct results *results);
/* Sets the text to the one of that index. */
void labels_pick(struct slice key, size_t count, size_t index, struct buffer *text);
/* Sets the text to them with commas between, for a message. */
void labels_describe(struct slice key, size_t count, struct buffer *text);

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
    uint64_t empty_cells;
    bool lacks_weight; /* it calls itself a histogram, so that its values are only labels */
    bool overflowed;   /* it is a histogram that left values out */
    /* It is one whose wide buckets make its figures too low, and even its maximum. */
    bool has_wide_buckets, has_low_maximum;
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
