/* One reader for each format. */
#ifndef TRACE_READERS_H
#define TRACE_READERS_H

#include "bin/trace/sink.h"
#include "common/input.h"

#define THREADS_REMEDY "record without --threads, or pipe in perf script --ns --show-lost-events"

void trace_read_text(struct input *input, struct sink *sink);
/* A perf.data in pipe mode can be read as it comes. Any other binary trace must be a file. */
bool perf_is_pipe_mode(struct input *input);
void trace_read_perf(struct input *input, struct sink *sink);
void trace_read_dat(struct input *input, struct sink *sink);
void trace_read_perfetto(struct input *input, struct sink *sink);

#endif
