/* The body of an event in a text trace, in the kernel's spelling or libtraceevent's. */
#ifndef SCHED_TEXT_BODY_H
#define SCHED_TEXT_BODY_H

#include "bin/sched/event.h"

struct sched_body {
    const char *at, *end;
    bool may_be_cut;                   /* the input ends with this line, and no newline */
    char names[2][2 * SCHED_NAME_MAX]; /* for those that were printed in hex, with slack */
};

/* Fills in the event, whose kind is known. False unless the whole body parses. */
bool sched_parse_body(struct sched_body *body, struct sched_event *event);

#endif
