/* Feather-Trace files: 16-byte records in one of two layouts and either byte order. */
#ifndef FT_TRACE_H
#define FT_TRACE_H

#include "bin/ft/events.h"
#include "common/input.h"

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

#endif
