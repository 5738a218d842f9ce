/* One pass over a trace: carrying events, intervals and gaps from each stage to the next. */
#include "bin/sched/pass.h"

#include "bin/sched/starvation.h"
#include "common/output.h"

static void sweep(struct pass *pass)
{
    enum { BATCH = 512 };
    const uint64_t now = pass->timeline.moment;
    timeline_list_edges(&pass->timeline, &pass->edges);
    pending_sweep(&pass->pending, now, pass->edges.at, pass->edges.len);
    pending_sweep(&pass->census.pending, now, pass->edges.at, pass->edges.len);
    pass->next_sweep = now + BATCH + pass->timeline.cpus.len;
}

static void on_event(void *context, const struct event *event)
{
    struct pass *pass = context;
    if (pass->timeline.moment >= pass->next_sweep)
        sweep(pass);
    if (pass->on_event)
        pass->on_event(pass->listener.context, event);
    timeline_add(&pass->timeline, event);
}

static void on_pause(void *context)
{
    sweep(context);
    output_flush();
}

static void on_interval(void *context, const struct task *task, const struct interval *interval)
{
    struct pass *pass = context;
    if (is_delay(interval->state))
        census_add(&pass->census, interval, filter_keeps_task(pass->filter, &task->id));
    pass->listener.on_interval(pass->listener.context, task, interval);
}

static void on_change(void *context, const struct task *task, enum change change,
                      const struct event *event)
{
    const struct listener *listener = &((struct pass *)context)->listener;
    listener->on_change(listener->context, task, change, event);
}

static void on_gap(void *context, const struct gap *gap)
{
    struct pass *pass = context;
    struct damage *damage = &pass->timeline.damage;
    const uint64_t longest = census_withdraw(&pass->census, gap).longest_kept;
    if (longest > damage->longest_withdrawn)
        damage->longest_withdrawn = longest;
    if (!pending_withdraw(&pass->pending, gap, NULL))
        damage_note_doubt(damage, gap->since, pass->timeline.now);
    if (pass->listener.on_gap)
        pass->listener.on_gap(pass->listener.context, gap);
}

static void give_warnings(struct pass *pass, const char *file)
{
    struct interval wait;
    damage_report(&pass->timeline.damage, file);
    const struct task *starved = starvation_find(&pass->timeline, pass->filter, &wait);
    if (starved && wait.duration > pass->census.standing.longest_kept) {
        starvation_report(starved, &wait, file);
        pass->listener.on_interval(pass->listener.context, starved, &wait);
    }
    filter_report(pass->filter, file);
}

bool pass_run(struct pass *pass, struct input *input)
{
    pass->sink = (struct sink){.classes = TIMELINE_CLASSES | pass->more_classes,
                               .wants_flags = pass->more_classes != 0,
                               .context = pass,
                               .on_event = on_event,
                               .on_pause = on_pause};
    pass->timeline = timeline_new(
        (struct listener){pass, on_interval, on_gap, pass->listener.changes, on_change});
    census_start(&pass->census);
    if (pass->pending.mode == PENDING_STREAMS && input_is_live(input)) {
        pass->pending.mode = PENDING_LIVE;
        interrupt_start_ticking();
    }
    const bool has_result = trace_read(input, &pass->sink);
    timeline_finish(&pass->timeline);
    pending_finish(&pass->census.pending);
    pending_finish(&pass->pending);
    if (has_result)
        give_warnings(pass, input->name);
    pending_finish(&pass->pending);
    timeline_free(&pass->timeline);
    free(pass->edges.at);
    return has_result;
}
