/* The body of a switch or a wake as libtraceevent's plugin spells it: name:tid [prio]. */
#ifndef TEXT_PLUGIN_H
#define TEXT_PLUGIN_H

#include "bin/trace/text/fields.h"

/* Fills in the event, whose kind is known. False unless the whole body parses. */
bool text_parse_plugin(struct text_body *body, struct event *event);

#endif
