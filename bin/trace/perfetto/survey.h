/*
 * What must be known of a whole Perfetto trace before its first event: where its bundles lie, and
 * between which times all CPUs are whole.
 */
#ifndef PERFETTO_SURVEY_H
#define PERFETTO_SURVEY_H

#include "bin/trace/perfetto/packets.h"
#include "common/memory.h"

struct bundle_place {
    uint64_t offset;
    uint32_t len;
    bool follows_drop; /* some packets were dropped since this CPU's bundle before */
};

struct survey_cpu {
    ARRAY(struct bundle_place) bundles;
    uint64_t round;     /* of its last bundle, from 1 */
    uint64_t last_time; /* of its events; 0 if it has had none */
    uint64_t drops;     /* the survey's count at its last bundle */
};

struct survey {
    uint64_t writer;                /* the first that has switches, and the only one that is read */
    ARRAY(struct survey_cpu) cpus;  /* by number */
    uint64_t first_time, last_time; /* of the events that count */
    bool is_compact;                /* its switches do not name the leaving task */
    bool has_previous_ends; /* which tell of the central buffer's losses better than drops */
    bool has_new_kernel;
    uint64_t drops; /* of the writer's packets */
    /* The offset after the last sound packet, and what is wrong there, if anything. */
    uint64_t end;
    const char *fault;
};

/* Reads the file, from its start. False if it has no switch, or is refused for its fault. */
bool survey_trace(struct input *input, struct survey *survey);

#endif
