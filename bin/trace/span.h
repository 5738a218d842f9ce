/* The part of a trace's clock that --from and --to choose. */
#ifndef TRACE_SPAN_H
#define TRACE_SPAN_H

#include <stdbool.h>
#include <stdint.h>

/* All zeros is all of it. */
struct span {
    uint64_t from, to;
    bool has_to;
};

/* These read an option's value, and check the two together, or end with a usage error. */
void span_set_from(struct span *span, const char *text);
void span_set_to(struct span *span, const char *text);
void span_check(const struct span *span);

static inline bool span_holds(const struct span *span, uint64_t time)
{
    return time >= span->from && (!span->has_to || time < span->to);
}

#endif
