/* DynamoRIO's logs: finding the blocks of timers in them, and adding up those that count. */
#ifndef KSTATS_LOG_H
#define KSTATS_LOG_H

#include "common/input.h"
#include "common/map.h"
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

/* All zeros is one that has read nothing. */
struct kstats_log {
    struct map processes; /* the nodes of all process blocks, added up */
    struct map threads;   /* by tid, the nodes of each one's last block */
    struct map headless;  /* nodes outside any block, which count as one more thread's */
    uint64_t nodes;
    bool overflowed;
};

/* Adds a file's blocks to the log. */
void kstats_read(struct kstats_log *log, struct input *input);
/* The nodes that count, by name. The log owns them. */
const struct map *kstats_total(struct kstats_log *log);
void kstats_clear(struct kstats_log *log);

#endif
