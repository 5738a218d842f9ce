/* Reading a Linux trace of any kind, told by its first bytes, into a sink. */
#ifndef TRACE_READ_H
#define TRACE_READ_H

#include "bin/trace/sink.h"
#include "common/input.h"

/* As input_each, but a folder that perf has made is refused by name. */
void trace_each(const char *const *paths, void (*read)(void *context, struct input *input),
                void *context);
/* False, after an error, if the trace has no switch, and so there is nothing to report. */
bool trace_read(struct input *input, struct sink *sink);

#endif
