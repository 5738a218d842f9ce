/* Saying why the lines of a text trace could not be read. */
#ifndef TEXT_REFUSAL_H
#define TEXT_REFUSAL_H

#include "common/slice.h"

/* If the line is a sched_switch in a form that is not read: what that is, and the way round. Else
 * NULL. */
const char *text_foreign_form(struct slice line);

#endif
