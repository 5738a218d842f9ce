/* Reading an expanded log, one item at a time. One that is still delta-encoded is refused. */
#ifndef PIKA_EXPANDED_H
#define PIKA_EXPANDED_H

#include "bin/pika/log.h"
#include "common/table-writer.h"

enum log_item {
    LOG_VARIABLE, /* name and type */
    LOG_SAMPLE,   /* id, time, vars, and the threads if they are wanted */
    LOG_MARKER,   /* id, time and text */
    LOG_ADDRESS,  /* address and symbol */
    LOG_END,
};

/* A part of log.labels. */
struct log_label {
    size_t start, len;
};

struct log_thread {
    struct log_label id, name, state; /* as logged; the last is `running` */
    size_t first_frame, frame_count;  /* in log.frames, innermost first */
    bool running;
};

enum log_section { IN_ROOT, IN_VARIABLES, IN_SAMPLES, IN_ADDRESSES };

/* Texts are UTF-8, but for those of the values, which are still normalized XML. */
struct log {
    struct xml xml;
    bool wants_stacks, is_log;
    enum log_section section;

    struct buffer id, time, name, type, text;
    struct values vars, symbol;
    uint64_t address;
    ARRAY(struct log_thread) threads;
    ARRAY(uint64_t) frames;
    struct buffer labels;
};

static inline struct slice log_label(const struct log *log, struct log_label label)
{
    return (struct slice){buffer_slice(&log->labels).at + label.start, label.len};
}

/* False, after an error, if the file is no XML. */
bool log_open(struct log *log, struct input *input);
/* Only complete items come. At LOG_END the warnings have been given. */
enum log_item log_next(struct log *log);
/* Warns, for a log that was read whole, that it has no frame, or no name for any. */
void log_check_stacks(const struct log *log, bool has_frames, bool has_map);
/* Reads hex digits, with or without 0x. False, after an error, if it is anything else. */
bool log_parse_address(struct log *log, struct slice text, uint64_t *address);

/* The stacks of an expanded log as a table, with a row for each frame. */

/* Reads the log, which is open, to its end. */
void stack_rows_write(struct log *log, const struct table_writer *table);

#endif
