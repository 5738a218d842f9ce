/* DynamoRIO's logs: finding the blocks of timers in them, and adding up those that count. */
#ifndef KSTATS_LOG_H
#define KSTATS_LOG_H

#include "bin/kstats/node.h"
#include "common/input.h"
#include "common/map.h"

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
