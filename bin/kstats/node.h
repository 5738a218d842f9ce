/* A timer, which DynamoRIO calls a node, and the two lines in which it is printed. */
#ifndef KSTATS_NODE_H
#define KSTATS_NODE_H

#include "common/input.h"
#include "common/memory.h"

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

#endif
