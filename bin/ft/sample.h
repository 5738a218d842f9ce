/* What becomes of a start record, and the rules that decide it. */
#ifndef FT_SAMPLE_H
#define FT_SAMPLE_H

#include "bin/ft/trace.h"

/* Each start lands in one of these, but Skipped and Interleaved count records of any event. */
enum ft_outcome {
    FT_SKIPPED,
    FT_AVOIDED,
    FT_COMPLETE,
    FT_INCOMPLETE,
    FT_FILTERED,
    FT_NON_RT,
    FT_INTERLEAVED,
    FT_INTERRUPTED,
    FT_OUTCOMES,
    FT_STILL_OPEN = FT_OUTCOMES,
};

enum ft_follow { FT_BY_EVENT, FT_BY_CPU, FT_BY_PID };

struct ft_rules {
    enum ft_follow follow;
    bool best_effort, no_interleaving, ignore_irqs;
    int avoided_cpu, only_cpu; /* or -1 */
    uint64_t window;           /* -s, or 0 */
    bool bound_given;
    uint64_t bound; /* the longest duration that is kept, or 0 */
};

struct ft_sample {
    uint64_t start, end, duration; /* a single has only the duration */
    uint16_t pid;
    uint8_t cpu, event;
    bool single;
};

typedef void ft_sink(void *context, const struct ft_sample *sample);

#endif
