/* A tracefs instance of the recorder's own, which leaves the top level and all others alone. */
#ifndef RECORD_INSTANCE_H
#define RECORD_INSTANCE_H

#include "bin/record/perf-writer.h"

#include <dirent.h>
#include <poll.h>

/* All zeros is one that has not been made. */
struct instance {
    char path[80];
    DIR *folder;   /* of all instances */
    int switch_fd; /* tracing_on */
    int guard;     /* free_buffer, whose close stops the instance */
    struct format_texts texts;
    /* By CPU. A ring is not polled while its CPU is offline. */
    ARRAY(int) rings;
    ARRAY(struct pollfd) polled;
};

/* Makes it, with those classes of tracepoints and tracing off. Any failure here ends the program,
 * with what would mend it. */
void instance_make(struct instance *instance, uint64_t kib, unsigned classes);
/* A signal handler may call this one. */
void instance_set_tracing(const struct instance *instance, bool on);
/* The time by the rings' own clock, to the microsecond, or 0 if the kernel does not say. */
uint64_t instance_now(const struct instance *instance);
/* Reads a page into room for texts.parsed.page_size bytes. Returns its size; 0 if the ring is
 * empty. */
size_t instance_read(struct instance *instance, size_t cpu, char *page);
/* Returns after the time or a signal; or, with true, once the kernel says that a ring wants
 * reading. */
bool instance_wait(struct instance *instance, int msec);
void instance_remove(struct instance *instance);

#endif
