/* Reading an expanded log, one item at a time. One that is still delta-encoded is refused. */
#ifndef PIKA_EXPANDED_H
#define PIKA_EXPANDED_H

#include "bin/pika/values.h"

enum log_item {
    LOG_VARIABLE, /* name and type */
    LOG_SAMPLE,   /* id, time, vars, and the threads if they are wanted */
    LOG_MARKER,   /* id, time and text */
    LOG_ADDRESS,  /* address and symbol */
    LOG_END,
};

struct log_thread {
    size_t label_start, label_len;   /* in log.labels: its name, or else its id */
    size_t first_frame, frame_count; /* in log.frames, innermost first */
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

/* False, after an error, if the file is no XML. */
bool log_open(struct log *log, struct input *input);
/* Only complete items come. At LOG_END the warnings have been given. */
enum log_item log_next(struct log *log);
/* Reads hex digits, with or without 0x. False, after an error, if it is anything else. */
bool log_parse_address(struct log *log, struct slice text, uint64_t *address);

#endif
