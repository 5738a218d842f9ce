/* What must be known of a whole Perfetto trace before its first event: where all CPUs are whole. */
#ifndef PERFETTO_SURVEY_H
#define PERFETTO_SURVEY_H

#include "bin/trace/perfetto/packets.h"
#include "common/memory.h"

struct survey {
    uint64_t writer; /* the first that has switches, and the only one that is read */
    ARRAY(uint32_t) cpus;
    uint64_t first_time, last_time; /* of the events that count */
    bool is_compact;                /* its switches do not name the leaving task */
    bool has_previous_ends; /* which tell of the central buffer's losses better than drops */
    bool has_new_kernel;
    uint64_t first_packet, last_drop; /* offsets: the writer's first, and its last after a drop */
    /* The offset after the last sound packet, and what is wrong there, if anything. */
    uint64_t end;
    const char *fault;
};

/* Reads the file, from its start. False if it has no switch, or is refused for its fault. */
bool survey_trace(struct input *input, struct survey *survey);

static inline bool survey_reads(const struct survey *survey, const struct packet *packet)
{
    return !packet->is_foreign && packet->writer == survey->writer;
}

/* The first packet that is left after the buffer has wrapped always follows a drop. */
static inline bool survey_sees_drop(const struct survey *survey, const struct packet *packet)
{
    return packet->follows_drop && packet->offset > survey->first_packet;
}

#endif
