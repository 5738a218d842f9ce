/* The body of an event in a text trace, in the kernel's spelling or libtraceevent's. */
#ifndef TEXT_BODY_H
#define TEXT_BODY_H

#include "bin/trace/text/fields.h"

/* Fills in the event, whose kind is known. False unless the whole body parses. */
bool text_parse_body(struct text_body *body, struct event *event);

#endif
