/* The times that each trace of a timeline covers. Two that overlap do not share a clock. */
#ifndef SERIES_TRACES_H
#define SERIES_TRACES_H

#include "common/input.h"
#include "common/map.h"

struct trace_span;

/* All zeros has had no slice. */
struct traces {
    struct map by_file;
    struct trace_span *recent;
};

void traces_add(struct traces *traces, struct slice file, int64_t start, int64_t end);
/* Fails the input if two overlap, and is false then. */
bool traces_are_apart(const struct traces *traces, struct input *input);

#endif
