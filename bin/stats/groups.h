/* Reading one column of tables into groups, which other columns name. */
#ifndef STATS_GROUPS_H
#define STATS_GROUPS_H

#include "bin/stats/figures.h"
#include "bin/stats/results.h"
#include "bin/table/reader.h"
#include "common/map.h"
#include "common/options.h"

enum { MOST_BY = 16 };
enum { OPTION_BY = OPTION_OWN, OPTION_SCALE, OPTION_AFTER_GROUPS };

/* clang-format off */
#define GROUP_OPTIONS \
    {"by", required_argument, NULL, OPTION_BY}, \
    {"scale", required_argument, NULL, OPTION_SCALE}, \
    TABLE_OPTIONS, \
    COMMON_OPTIONS
/* clang-format on */
#define GROUP_HELP \
    "  --by COLUMNS      make a row for each group that has the same text in these columns\n" \
    "  --scale FACTOR    multiply the values, for instance by 1e-6 from ns to ms\n"

/* A group is a struct of the caller's that starts with a slice: its key, in which its texts are
 * joined. */
struct groups {
    /* The caller sets these, and leaves the rest zero. */
    size_t group_size;
    /* False if a whole number had to be rounded. */
    bool (*add)(void *context, void *group, struct decimal value, uint64_t weight);
    void *context;
    const char *weight_column; /* or NULL */

    const char *column, *by[MOST_BY];
    size_t by_count;
    struct scale scale;

    struct input *input;             /* the one at hand */
    bool has_table;                  /* some input was a table, or empty */
    struct buffer by_names[MOST_BY]; /* as the first table's header has them */
    struct map map;
    uint64_t values; /* with their weights */
    struct buffer key;
};

void groups_option(struct groups *groups, int option);
/* Takes the COLUMN operand, after the options. */
void groups_take_column(struct groups *groups, int argc, char **argv);
/* For input_each, with the groups as its context. */
void groups_read(void *context, struct input *input);

/* The groups.map.count groups, sorted bytewise column by column, for the caller to free. */
void **groups_sorted(const struct groups *groups);
/* These begin a row with the cells of the --by columns. */
void groups_headings(const struct groups *groups, struct results *results);
void groups_labels(struct groups *groups, const void *group, struct results *results);
/* A group's texts with commas between, for a message. Valid until the next call. */
struct slice groups_name(struct groups *groups, const void *group);

#endif
