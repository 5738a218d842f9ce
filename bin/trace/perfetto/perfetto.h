/* What the parts of the Perfetto reader share. */
#ifndef PERFETTO_PERFETTO_H
#define PERFETTO_PERFETTO_H

#include "bin/trace/merge.h"
#include "common/input.h"
#include "common/memory.h"

#define PERFETTO_CUT "it is cut short; copy it again"

/* The packets of a Perfetto trace, of which only the heads and a few small fields are read. */

struct packet {
    uint64_t offset;
    uint64_t time, writer;
    bool is_foreign; /* it is of another machine */
    bool is_first;   /* of its writer */
    bool follows_drop, is_compressed;
    /* Its bundle of one CPU's events, unless the length is 0. */
    uint64_t bundle_offset;
    size_t bundle_len;
    /* What it says of the whole trace. */
    bool is_service, starts_tracing, keeps_older, has_overwritten, has_discarded, has_new_kernel;
};

struct packets {
    struct input *input;
    /* If set, it is shown the bytes of each bundle, before the rest of its packet is read. */
    void (*on_bundle)(void *context, struct slice bytes);
    void *context;
    const char *fault;   /* why the last could not be read, or NULL at the file's end */
    struct buffer large; /* a field that the input cannot hold; the caller frees it */
};

/* Whether the input, of which nothing has been read, starts with a packet. */
bool packets_begin(struct input *input);
/* Reads the packet at the input's offset. */
bool packets_next(struct packets *packets, struct packet *packet);

/*
 * What must be known of a whole Perfetto trace before its first event: where its bundles lie, and
 * between which times all CPUs are whole.
 */

/* The two signs that a CPU has lost events before some point. */
struct loss_signs {
    bool is_sure;
    bool follows_drop; /* packets were dropped, which counts unless the survey has previous ends */
};

/* Of a bundle that has events. */
struct bundle_place {
    uint64_t offset;
    uint32_t len;
    struct loss_signs before;
};

struct survey_cpu {
    bool has_bundle;
    uint64_t last_time;      /* of its last bundle that has events, or 0 */
    uint64_t drops;          /* the survey's count at its last bundle */
    struct loss_signs after; /* that bundle */
};

enum { RUN_CPU_SHIFT = 40 };

struct survey {
    uint64_t writer;               /* the first that has switches, and the only one that is read */
    ARRAY(struct survey_cpu) cpus; /* by number */
    ARRAY(struct bundle_place) bundles;
    /* Each bundle at its first time. Its run is its CPU, and below RUN_CPU_SHIFT its index. */
    merge_heap starts;
    /* Of the events that count. The last is UINT64_MAX for a whole file, and 0 if no round is. */
    uint64_t first_time, last_time;
    bool is_compact;        /* its switches do not name the leaving task */
    bool has_previous_ends; /* which tell of the central buffer's losses better than drops */
    bool has_new_kernel;
    bool was_full;  /* its buffer, so that the recording stopped early */
    uint64_t drops; /* of the writer's packets */
    /* The offset after the last sound packet, and what is wrong there, if anything. */
    uint64_t end;
    const char *fault;
    bool is_refused; /* for that fault, so that nothing is read */
};

/* Reads the file, from its start. False if it has no switch, or is refused for its fault. */
bool survey_trace(struct input *input, struct survey *survey);

#endif
