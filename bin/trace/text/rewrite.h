/* Two rare forms of an event's line, which are read by writing them in the usual one. */
#ifndef TEXT_REWRITE_H
#define TEXT_REWRITE_H

#include "common/memory.h"

/* False if the line has neither form. */
bool text_rewrite(struct slice line, struct buffer *usual);

#endif
