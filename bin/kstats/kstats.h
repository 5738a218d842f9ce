/* DynamoRIO's timers, and the logs that hold them. */
#ifndef KSTATS_KSTATS_H
#define KSTATS_KSTATS_H

#include "common/input.h"
#include "common/map.h"
#include "common/memory.h"

/* A timer, which DynamoRIO calls a node, and the two lines in which it is printed. */

/* In the order of the table's columns. The last two are milliseconds. */
enum kstats_figure { SELF, TOTAL, SUB, CALLS, LEAST, MOST, TOTAL_MSEC, OUTLIER_MSEC, FIGURES };

struct kstats_node {
    struct slice name;
    uint64_t figures[FIGURES];
    unsigned missing; /* a bit for each figure that some line lacked; never SELF or TOTAL */
    uint64_t rank;    /* of its first appearance */
    struct buffer description;
    uint64_t description_rank; /* of the first appearance that had one */
};

/* Where the label "totc" stands, if this is meant as a node's first line; or else NULL. */
const char *kstats_find_totc(struct slice line);
/* "NAME: N totc, ..., N self, ...". Whatever stands before the name is passed over. */
bool kstats_read_first_line(struct slice line, const char *totc, struct kstats_node *node);
/*
 * "N ms, N ms out,description", which follows a node's first line unless that was pasted alone.
 * Any other line is left unread.
 */
void kstats_read_second_line(struct input *input, struct kstats_node *node,
                             struct tally *unreadable);

/* DynamoRIO's logs: finding the blocks of timers in them, and adding up those that count. */

/* All zeros is one that has read nothing. */
struct kstats_log {
    struct map processes; /* the nodes of all process blocks, added up */
    struct map threads;   /* and those of each thread's last block in each file */
    uint64_t nodes;
    bool overflowed;
    struct tally restarts; /* of a thread's clock, which shows that its tid served in another run */
};

/* Adds a file's blocks to the log. */
void kstats_read(struct kstats_log *log, struct input *input);
/* The nodes that count, by name. The log owns them. */
const struct map *kstats_total(const struct kstats_log *log);
/* The time of thread_measured, which is the base of percentages; 0 without it. */
uint64_t kstats_measured(const struct map *nodes);
/* Warns if kstats_total leaves out the blocks of another run. */
void kstats_warn_of_runs(const struct kstats_log *log, const char *name);
void kstats_clear(struct kstats_log *log);

#endif
