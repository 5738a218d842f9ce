/* The lines of a text trace that are no events in the usual form. */
#ifndef TEXT_UNUSUAL_H
#define TEXT_UNUSUAL_H

#include "bin/trace/tracepoints.h"
#include "common/memory.h"

/* The lines of a text trace that are no events, but tell of damage. */

#define CONSOLE_NOTICE " printk messages dropped **"
/* What is written for a run of zero bytes, and for two values that are not known. */
#define ZEROS_NOTICE "# a run of zero bytes stood here"
#define HIDDEN_POINTER "(____ptrval____)"
#define UNKNOWN_CPU "?"
/* What stands in the place of an event's name before a mark. */
#define MARK_NAME "tracing_mark_write:"

/*
 * Makes the event a loss, or a seam if the line is the heading of a trace or the ZEROS_NOTICE.
 * False if it is neither.
 */
bool text_read_notice(struct slice line, struct event *event);
/* "** 12 printk messages dropped **". Leaves the rest of the line, which may be an event. */
bool text_read_console_notice(struct slice *line, struct event *event);
/*
 * A power cut leaves runs of NULs. If the line has any, the event becomes a seam, and the line
 * becomes what follows the last of them.
 */
bool text_read_zeros(struct slice *line, struct event *event);
/* The event that a line which did not parse was meant to be, or EVENT_OTHER. */
enum event_kind text_kind_named(struct slice line, unsigned classes);

/* Two rare forms of an event's line, which are read by writing them in the usual one. */

/* False if the line has neither form. */
bool text_rewrite(struct slice line, struct buffer *usual);

/* Saying why the lines of a text trace could not be read. */

/* If the line is a sched_switch in a form that is not read, says what to do; else gives NULL. */
const char *text_foreign_form(struct slice line);

#endif
