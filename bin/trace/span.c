/* Reading --from and --to. */
#include "bin/trace/span.h"

#include "common/options.h"
#include "common/program.h"

static uint64_t read_seconds(const char *option, const char *text)
{
    struct decimal seconds;
    uint64_t nsec = 0;
    if (!parse_time(text, &nsec) && (!parse_decimal(slice_of(text), &seconds) || seconds.negative ||
                                     !decimal_to_whole(seconds, 9, &nsec)))
        report_usage("%s takes seconds of the trace's clock, such as 116.25, not \"%s\"", option,
                     text);
    return nsec;
}

void span_set_from(struct span *span, const char *text)
{
    span->from = read_seconds("--from", text);
}

void span_set_to(struct span *span, const char *text)
{
    span->to = read_seconds("--to", text);
    span->has_to = true;
}

void span_check(const struct span *span)
{
    if (span->has_to && span->from >= span->to)
        report_usage("--from must be earlier than --to");
}
