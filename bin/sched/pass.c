/* One pass over a trace: carrying events, intervals and gaps from each stage to the next. */
#include "bin/sched/pass.h"

#include "bin/sched/starvation.h"
#include "common/interrupt.h"

static void on_batch(void *context, const uint64_t *edges, size_t count)
{
    struct pass *pass = context;
    census_merge(&pass->census, edges, count);
    pending_sweep(&pass->pending, pass->timeline.cpus.moment, edges, count);
}

static void on_pause(void *context)
{
    cpus_end_batch(context);
}

static bool is_kept(void *context, const struct task *task)
{
    return filter_matches_task(((struct pass *)context)->filter, &task->id);
}

static void note_withdrawal(struct pass *pass, const struct gap *gap)
{
    pass->withdrawals++;
    census_withdraw(&pass->census, gap);
    if (pass->on_gap)
        pass->on_gap(pass->listener.context, gap);
}

static void on_gap(void *context, const struct gap *gap)
{
    struct pass *pass = context;
    struct cpus *cpus = &pass->timeline.cpus;
    if (!pending_withdraw(&pass->pending, gap))
        damage_note_doubt(&cpus->damage, gap, cpus->now);
    note_withdrawal(pass, gap);
}

/* What is sure to be withdrawn must not be released meanwhile. The warning waits for the gap
 * itself. */
static void on_silence(void *context, const struct gap *gap)
{
    struct pass *pass = context;
    pending_withdraw(&pass->pending, gap);
    note_withdrawal(pass, gap);
}

static void give_warnings(struct pass *pass, const char *file)
{
    struct interval wait;
    damage_report(&pass->timeline.cpus.damage, file);
    const struct task *starved = starvation_find(&pass->timeline, pass->filter, &wait);
    if (starved && wait.duration > pass->timeline.cpus.damage.standing.longest_kept) {
        starvation_report(starved, &wait, file);
        if (pass->listener.states >> STARVED & 1)
            pass->listener.on_interval(pass->listener.context, starved, &wait);
    }
    filter_report(pass->filter, file);
}

bool pass_run(struct pass *pass, struct input *input)
{
    pass->sink =
        (struct sink){.classes = TIMELINE_CLASSES | pass->more_classes,
                      .wants_flags = pass->listener.on_event != NULL,
                      .context = &pass->timeline,
                      .on_event = pass->listener.on_event ? timeline_show_and_add : timeline_add};
    input->on_pause = on_pause;
    input->context = &pass->timeline.cpus;
    timeline_start(
        &pass->timeline, pass->listener,
        (struct guard){pass, pass->filter->is_set ? is_kept : NULL, on_gap, on_silence, on_batch},
        pass->pinned);
    if (pass->pending.mode == PENDING_STREAMS && input_is_live(input)) {
        pass->pending.mode = PENDING_LIVE;
        interrupt_start_ticking();
    }
    const bool has_result = trace_read(input, &pass->sink);
    timeline_finish(&pass->timeline);
    if (has_result && pass->on_end)
        pass->on_end(pass->listener.context);
    pass->standing = census_finish(&pass->census);
    pending_finish(&pass->pending);
    if (has_result)
        give_warnings(pass, input->name);
    pending_finish(&pass->pending);
    timeline_free(&pass->timeline);
    return has_result;
}

void pass_recall(struct pass *pass)
{
    pass->pending.must_recall = true;
    cpus_end_batch(&pass->timeline.cpus);
}
