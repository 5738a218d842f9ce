/* What the records of a Feather-Trace file are. */
#ifndef FT_RECORDS_H
#define FT_RECORDS_H

#include "common/input.h"
#include "common/memory.h"

#include <stdbool.h>
#include <stdint.h>

/* Feather-Trace's events: their numbers, names and kinds. A pair is an event and the next. */

enum ft_layout { FT_CLASSIC, FT_CURRENT };

enum {
    FT_LOCK = 30, /* the first event during which a task may suspend */
    FT_LOCK_SUSPEND = 38,
    FT_LOCK_RESUME = 39,
    FT_SCHED = 100, /* the first event that belongs to a CPU, not to a task */
    FT_EVENTS = 256,
    FT_NAME_ROOM = 32,
};

/* An event as the user named it. A name may mean its number in only one of the layouts. */
struct ft_choice {
    uint8_t event;
    bool in_layout[2];
};

/* Ends the program with a usage error if the word is no event. */
struct ft_choice ft_parse_event(const char *word);
/* A record that stands alone and holds a duration. */
bool ft_is_single(enum ft_layout layout, unsigned event);
/* The start of a pair, or a single. */
bool ft_is_measured(enum ft_layout layout, unsigned event);
/* Its custom is to count whatever the task's type. */
bool ft_is_for_any_task(enum ft_layout layout, unsigned event);
/* SCHED, or the number. Both return `name`. */
const char *ft_event_name(enum ft_layout layout, unsigned event, char name[FT_NAME_ROOM]);
/* SCHED_START, SCHED_END, or the number. */
const char *ft_record_name(enum ft_layout layout, unsigned event, char name[FT_NAME_ROOM]);

/* Feather-Trace files: 16-byte records in one of two layouts and either byte order. */

enum { FT_RECORD_SIZE = 16, FT_CPUS = 256 };

struct ft_format {
    enum byte_order order;
    enum ft_layout layout;
    bool order_given, layout_given;
};

struct ft_record {
    uint64_t time; /* cycles; for a single, nanoseconds */
    uint16_t pid;
    uint8_t cpu, event;
    bool real_time;
    bool irq; /* an interrupt hit this CPU since its previous record */
};

/* Tells from the first records whatever was not given. False if this is no overhead trace. */
bool ft_detect(struct input *input, struct ft_format *format);

static inline uint32_t ft_sequence(const char *bytes, enum byte_order order)
{
    return load32(bytes + 8, order);
}

static inline uint8_t ft_cpu_of(const char *bytes)
{
    return (uint8_t)bytes[12];
}

static inline uint8_t ft_event_of(const char *bytes)
{
    return (uint8_t)bytes[13];
}

static inline struct ft_record ft_decode(const char *bytes, enum ft_layout layout,
                                         enum byte_order order)
{
    enum { REAL_TIME = 1 };
    const uint64_t word = load64(bytes, order);
    const uint8_t flags = (uint8_t)bytes[14];
    struct ft_record record = {.cpu = ft_cpu_of(bytes), .event = ft_event_of(bytes)};
    if (layout == FT_CLASSIC) {
        record.time = word;
        record.real_time = flags == REAL_TIME;
    } else if (order == LITTLE) {
        record.time = word << 16 >> 16;
        record.pid = (uint16_t)(word >> 48);
        record.real_time = (flags & 3) == REAL_TIME;
        record.irq = flags & 0x04;
    } else {
        record.time = word >> 16;
        record.pid = (uint16_t)word;
        record.real_time = flags >> 6 == REAL_TIME;
        record.irq = flags & 0x20;
    }
    return record;
}

/* What sequence numbers and stamps show: lost records, records out of order, and seams. */

/* Missing records may still come within this many others. */
enum { FT_LATENESS = 16 };

struct ft_hole {
    uint64_t index; /* of the record after it */
    uint32_t first, len, missing;
};

/* All zeros has seen no record. */
struct ft_holes {
    uint64_t count, lost, first_index;
    uint64_t late, first_late_index;

    uint64_t index;
    uint32_t due; /* one above the highest number since the last seam */
    uint8_t cpu;  /* of the first record since then */
    bool has_other_cpu;
    struct ft_hole open[FT_LATENESS + 1];
    size_t open_count;

    uint64_t stamps[FT_CPUS]; /* of each CPU's last record since the last seam */
    bool has_stamps;
    /* Of the records that were read last, those that are stamped earlier than the one before. */
    ARRAY(const char *) backwards;
};

void ft_holes_read(struct ft_holes *holes, struct slice records, enum byte_order order);
/* Gives the warnings, once the file has been read. */
void ft_holes_report(struct ft_holes *holes, const char *file);

#endif
