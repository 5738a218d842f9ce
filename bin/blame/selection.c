/* Carrying results through the time in which a gap may withdraw them, and ranking them. */
#include "bin/blame/selection.h"

enum { DEFAULT_TOP = 10 };

bool selection_option(struct selection_options *options, const char *option)
{
    if (option_is(option, "--top"))
        options->top = option_whole(option, optarg, 1, UINT32_MAX);
    else if (option_is(option, "--over"))
        options->over = option_time(option, optarg, 0);
    else
        return false;
    options->has_over |= option_is(option, "--over");
    return true;
}

static void add_pending(struct selection *selection, struct stamp stamp, const void *result)
{
    const size_t size = selection->size(result);
    put_bytes(pending_add(&selection->pass->pending, stamp, size), result, size);
}

void selection_add(struct selection *selection, const void *result)
{
    add_pending(selection, ((const struct interval *)result)->stamp, result);
}

static int compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;
    if (a->duration != b->duration)
        return a->duration > b->duration ? -1 : 1;
    return (a->moment > b->moment) - (a->moment < b->moment);
}

/* Sorts the longest, and keeps that many. */
static void keep_longest(struct selection *selection, uint64_t count)
{
    struct ranked *list = selection->longest.at;
    if (selection->longest.len > 1 && count > 0)
        qsort(list, selection->longest.len, sizeof *list, compare_ranked);
    while (selection->longest.len > count)
        free(list[--selection->longest.len].result);
    selection->last =
        count > 0 && selection->longest.len == count ? list[count - 1] : (struct ranked){0};
}

static void release(void *context, const void *result)
{
    struct selection *selection = context;
    const struct interval *interval = result;
    struct ranked ranked = {interval->duration, interval->stamp.moment, NULL};
    if (selection_streams(selection)) {
        selection->print(selection->context, result);
    } else if (compare_ranked(&ranked, &selection->last) < 0) {
        const size_t size = selection->size(result);
        ranked.result = memcpy(allocate(1, size), result, size);
        APPEND(selection->longest) = ranked;
        if (selection->longest.len / 2 >= selection->most)
            keep_longest(selection, selection->most);
    }
}

static void recall(void *context, struct stamp stamp)
{
    struct selection *selection = context;
    keep_longest(selection, selection->most);
    for (size_t i = 0; i < selection->longest.len; i++) {
        const void *result = selection->longest.at[i].result;
        add_pending(selection, stamp,
                    selection->renew ? selection->renew(selection->context, result) : result);
    }
    /*
     * A gap that withdraws these also withdraws the later results that they have kept out. A stray
     * time withdraws a single moment, so results that share their stamp's moment set no bar.
     */
    const struct ranked last = selection->last;
    if (last.moment != stamp.moment && last.duration > selection->bars[stamp.risk])
        selection->bars[stamp.risk] = last.duration;
    keep_longest(selection, 0);
}

static void on_gap(void *context, const struct gap *gap)
{
    struct selection *selection = context;
    for (enum risk risk = 0; risk < RISKS; risk++)
        if (gap_withdraws_risk(gap, risk))
            selection->bars[risk] = 0;
}

static void on_report(void *context)
{
    struct selection *selection = context;
    keep_longest(selection, selection->most);
    for (size_t i = 0; i < selection->longest.len; i++)
        selection->print(selection->context, selection->longest.at[i].result);
}

static void on_free(void *context)
{
    struct selection *selection = context;
    keep_longest(selection, 0);
    free(selection->longest.at);
}

struct stage selection_stage(struct selection *selection, struct pass *pass)
{
    const struct selection_options *options = &selection->options;
    selection->pass = pass;
    selection->most = options->top > 0 || options->has_over ? options->top : DEFAULT_TOP;
    pass->pending =
        (struct pending){selection_streams(selection) ? PENDING_STREAMS : PENDING_TO_END, selection,
                         release, .recall = recall};
    return (struct stage){selection, .on_gap = on_gap, .on_report = on_report, .on_free = on_free};
}
