/* Finding two traces that overlap in time. */
#include "bin/series/series.h"

#include <stdlib.h>

struct trace_span {
    struct slice file;
    int64_t start, end;
};

void traces_add(struct traces *traces, struct slice file, int64_t start, int64_t end)
{
    const size_t count = traces->by_file.count;
    if (!traces->recent || !slice_equal(traces->recent->file, file))
        traces->recent = map_get_named(&traces->by_file, file, sizeof *traces->recent);
    struct trace_span *span = traces->recent;
    const bool is_new = traces->by_file.count > count;
    span->start = is_new || start < span->start ? start : span->start;
    span->end = is_new || end > span->end ? end : span->end;
}

static int by_start(const void *left, const void *right)
{
    const struct trace_span *a = *(void *const *)left, *b = *(void *const *)right;
    return a->start != b->start ? (a->start > b->start) - (a->start < b->start)
                                : slice_compare(a->file, b->file);
}

bool traces_are_apart(const struct traces *traces, struct input *input)
{
    void **spans = map_sorted(&traces->by_file, by_start);
    bool apart = true;
    for (size_t i = 1; i < traces->by_file.count && apart; i++) {
        const struct trace_span *earlier = spans[i - 1], *later = spans[i];
        if (later->start < earlier->end)
            apart = input_fail(input, 0,
                               "the traces \"%.*s\" and \"%.*s\" overlap in time, so their rates "
                               "cannot be added; give --by file",
                               SHOWN(earlier->file), SHOWN(later->file));
    }
    free(spans);
    return apart;
}
