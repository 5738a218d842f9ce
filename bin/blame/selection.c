/* Carrying results through the time in which a gap may withdraw them, and ranking them. */
#include "bin/blame/selection.h"

#include "common/options.h"

enum { DEFAULT_TOP = 10 };

void choice_top(struct choice *choice, const char *text)
{
    choice->top = option_whole("--top", text, 1, UINT32_MAX);
}

void choice_over(struct choice *choice, const char *text)
{
    choice->over = option_time("--over", text, 0);
    choice->has_over = true;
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

static void release(void *context, const void *result)
{
    struct selection *selection = context;
    const struct interval *interval = result;
    if (selection_streams(selection)) {
        selection->print(selection->context, result);
    } else if (ranking_admits(&selection->longest, interval->duration, interval->stamp.moment)) {
        const size_t size = selection->size(result);
        ranking_add(&selection->longest, (struct ranked){interval->duration, interval->stamp.moment,
                                                         memcpy(allocate(1, size), result, size)});
    }
}

static void recall(void *context, struct stamp stamp)
{
    struct selection *selection = context;
    ranking_settle(&selection->longest);
    for (size_t i = 0; i < selection->longest.list.len; i++) {
        const void *result = selection->longest.list.at[i].item;
        add_pending(selection, stamp,
                    selection->renew ? selection->renew(selection->context, result) : result);
    }
    /* A gap that withdraws these withdraws every later result of their risk too, but a stray time
     * does not. */
    const struct ranked bar = selection->longest.bar;
    if (bar.order != stamp.moment && bar.duration > selection_bar(selection, stamp.risk)) {
        selection->bars[stamp.risk].duration = bar.duration;
        selection->bars[stamp.risk].withdrawals = selection->pass->withdrawals;
    }
    ranking_clear(&selection->longest);
}

struct pending selection_start(struct selection *selection)
{
    const struct choice *choice = &selection->choice;
    selection->longest.most = choice->top > 0 || choice->has_over ? choice->top : DEFAULT_TOP;
    return (struct pending){.mode = selection_streams(selection) ? PENDING_STREAMS : PENDING_TO_END,
                            .context = selection,
                            .release = release,
                            .recall = recall};
}

void selection_finish(struct selection *selection, bool prints)
{
    if (!selection_streams(selection))
        ranking_settle(&selection->longest);
    for (size_t i = 0; prints && i < selection->longest.list.len; i++)
        selection->print(selection->context, selection->longest.list.at[i].item);
    ranking_free(&selection->longest);
}
