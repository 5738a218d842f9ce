/* DynamoRIO's logs: finding the blocks of timers in them, and adding up those that count. */
#ifndef KSTATS_LOG_H
#define KSTATS_LOG_H

#include "bin/kstats/node.h"
#include "common/input.h"
#include "common/map.h"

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
