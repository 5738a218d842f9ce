/*
 * Finding each CPU's next bundle. One may lie anywhere ahead, so a few are looked up at a time. A
 * scan for one CPU serves all others that have come as far, so as a rule the file is scanned twice.
 */
#ifndef PERFETTO_INDEX_H
#define PERFETTO_INDEX_H

#include "bin/trace/perfetto/survey.h"

struct bundle_place {
    uint64_t offset;
    uint32_t len;
    bool follows_drop; /* some packets were dropped since this CPU's bundle before */
};

struct index_cpu;

struct bundle_index {
    struct input *input;
    const struct survey *survey;
    ARRAY(struct index_cpu *) cpus; /* by number */
    uint64_t cpu;                   /* of the bundle at hand */
};

void index_start(struct bundle_index *index, struct input *input, const struct survey *survey);
/* False if the CPU, which the survey has found, has no more. `follows_drop` is set even then. */
bool index_next(struct bundle_index *index, uint32_t cpu, struct bundle_place *place);
void index_free(struct bundle_index *index);

#endif
