/* What the headers of a trace.dat have said so far, and the options of both versions. */
#ifndef DAT_OPTIONS_H
#define DAT_OPTIONS_H

#include "bin/trace/dat/dat.h"
#include "common/map.h"

enum { DAT_CLOCK_ROOM = 64 };

struct dat_instance {
    struct slice name;
    uint32_t buffer;
};

struct dat_headers {
    struct dat *dat;
    struct tracing_start start;
    struct cursor file;
    uint64_t offset; /* of the part that is being read, for messages */
    uint64_t header_info, ftrace_events, event_formats;
    /* By number: where version 6 has the buffer's table of CPUs, and version 7 its section. */
    ARRAY(uint64_t) buffers;
    /* Of struct dat_instance. The texts of statistics may name one before its option does. */
    struct map instances;
    const struct dat_instance *stated; /* whose statistics follow; NULL for the top level's */
    ARRAY(const struct dat_instance *) dropping; /* whose each of dat->drops is */
    bool has_clock_texts, has_latency_text;
    char counter[DAT_CLOCK_ROOM]; /* a clock that is no time, if a buffer with pages has one */
    /* The section at hand, if it was compressed. */
    struct buffer unpacked;
    uint64_t unpacked_size;
    struct input unpacked_input;
};

/* Fails the input, and returns false. */
bool dat_refuse(struct dat_headers *headers, const char *cause);
/* Keeps the clock's name in `counter` if it is no time. */
void dat_note_clock(char counter[DAT_CLOCK_ROOM], struct slice clock);
/* Reads the offset and the size of a CPU's pages. */
void dat_add_cpu(struct dat_headers *headers, struct cursor *cursor, uint64_t number,
                 uint32_t buffer, uint64_t page_size);
/* Up to and including the number that ends them. */
void dat_read_options(struct dat_headers *headers, struct cursor *cursor);
/* Gives each count of dropped events its buffer, and frees the instances. */
void dat_finish_options(struct dat_headers *headers);

#endif
