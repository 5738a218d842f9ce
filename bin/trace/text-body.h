/* The body of an event in a text trace, in the kernel's spelling or libtraceevent's. */
#ifndef TRACE_TEXT_BODY_H
#define TRACE_TEXT_BODY_H

#include "bin/trace/event.h"

struct text_body {
    const char *at, *end;
    const char *limit;                 /* that some line has passed */
    bool may_be_cut;                   /* the input ends with this line, and no newline */
    char names[2][2 * TASK_NAME_MOST]; /* for those that were printed in hex, with slack */
};

/* Fills in the event, whose kind is known. False unless the whole body parses. */
bool text_parse_body(struct text_body *body, struct event *event);

#endif
