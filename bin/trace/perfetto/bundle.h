/* A bundle of a Perfetto trace: some of one CPU's events, in three lists that are each in order. */
#ifndef PERFETTO_BUNDLE_H
#define PERFETTO_BUNDLE_H

#include "bin/trace/perfetto/protobuf.h"
#include "bin/trace/tracepoints.h"
#include "common/memory.h"

/* Of equal times, the earlier list comes first. */
enum bundle_list { LIST_PLAIN, LIST_WAKINGS, LIST_SWITCHES, LISTS };
/* The compact lists are packed arrays, each in the field of its number. */
enum { COMPACT_FIELDS = 13 };
enum { BOOT_CLOCK = 0, UNKNOWN_CLOCK = 1 };

/* All zeros is one with no events. It can be opened again and again. */
struct bundle {
    uint64_t cpu, clock;
    bool has_loss, has_parse_error;
    bool has_previous_end;
    uint64_t previous_end; /* the time of the last event in this CPU's bundle before */
    const char *fault;     /* or NULL */

    struct pb_reader fields; /* from the next plain event on */
    struct pb_field message; /* of that event */
    struct slice last_plain;
    struct pb_reader arrays[COMPACT_FIELDS];
    ARRAY(struct slice) names;
    bool has_flags;
    /* Of each list's next event; UINT64_MAX after its last. */
    uint64_t times[LISTS];
};

/* What an event is that no tracepoint's row describes in full. */
enum bundle_form {
    FORM_WHOLE,
    FORM_COMPACT_SWITCH, /* it lacks the leaving task */
    FORM_RENAME,         /* an EVENT_OTHER, whose `switched` has the tid, or 0, and the two names */
};

/* The bytes need their slack, and must stay. False if it is damaged. */
bool bundle_open(struct bundle *bundle, struct slice bytes);
/* Of a bundle that has just been opened. */
bool bundle_has_switch(const struct bundle *bundle);
/* The time of the last event of a bundle that has just been opened, or 0. This uses it up. */
uint64_t bundle_last_time(struct bundle *bundle);

static inline enum bundle_list bundle_next_list(const struct bundle *bundle)
{
    const enum bundle_list list =
        bundle->times[LIST_WAKINGS] < bundle->times[LIST_PLAIN] ? LIST_WAKINGS : LIST_PLAIN;
    return bundle->times[LIST_SWITCHES] < bundle->times[list] ? LIST_SWITCHES : list;
}

/* That of the next event, or UINT64_MAX if there is none. */
static inline uint64_t bundle_time(const struct bundle *bundle)
{
    return bundle->times[bundle_next_list(bundle)];
}

/*
 * Reads the next event, except for its CPU, or sets the fault. An event that is not of these
 * classes is given as EVENT_OTHER.
 */
enum bundle_form bundle_read(struct bundle *bundle, unsigned classes, struct event *event);
void bundle_free(struct bundle *bundle);

#endif
