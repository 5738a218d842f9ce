/* One pass over a trace: carrying events, intervals and gaps from each stage to the next. */
#include "bin/sched/pass.h"

#include "bin/sched/starvation.h"
#include "common/interrupt.h"

static void sweep(void *context)
{
    struct pass *pass = context;
    cpus_list_edges(&pass->timeline.cpus, &pass->edges);
    pending_sweep(&pass->pending, pass->timeline.cpus.moment, pass->edges.at, pass->edges.len);
    if (census_has_grown(&pass->census))
        census_merge(&pass->census, pass->edges.at, pass->edges.len);
}

static void on_delay(void *context, const struct task *task, const struct interval *delay)
{
    struct pass *pass = context;
    census_add(&pass->census, delay->stamp, delay->duration,
               filter_keeps_task(pass->filter, &task->id));
}

static void on_gap(void *context, const struct gap *gap)
{
    struct pass *pass = context;
    struct cpus *cpus = &pass->timeline.cpus;
    const struct delay_figures withdrawn = census_withdraw(&pass->census, gap);
    delay_figures_add(&cpus->damage.withdrawn[gap->risk].delays, &withdrawn);
    if (!pending_withdraw(&pass->pending, gap))
        damage_note_doubt(&cpus->damage, gap, cpus->now);
    pass->gaps++;
}

/* What is sure to be withdrawn must not be released meanwhile. The warning waits for the gap
 * itself. */
static void on_silence(void *context, const struct gap *gap)
{
    struct pass *pass = context;
    pending_withdraw(&pass->pending, gap);
    pass->gaps++;
}

static void give_warnings(struct pass *pass, const char *file)
{
    /* What a gap over everything would withdraw is what stands. */
    const struct delay_figures standing =
        census_withdraw(&pass->census, &(struct gap){.last = UINT64_MAX});
    struct interval wait;
    damage_report(&pass->timeline.cpus.damage, &standing, file);
    const struct task *starved = starvation_find(&pass->timeline, pass->filter, &wait);
    if (starved && wait.duration > standing.longest_kept) {
        starvation_report(starved, &wait, file);
        if (pass->listener.states >> STARVED & 1)
            pass->listener.on_interval(pass->listener.context, starved, &wait);
    }
    filter_report(pass->filter, file);
}

bool pass_run(struct pass *pass, struct input *input)
{
    pass->sink = (struct sink){.classes = TIMELINE_CLASSES | pass->more_classes,
                               .wants_flags = pass->listener.on_event != NULL,
                               .context = &pass->timeline,
                               .on_event = timeline_add};
    input->on_pause = sweep;
    input->context = pass;
    timeline_start(&pass->timeline, pass->listener,
                   (struct guard){pass, on_delay, on_gap, on_silence, sweep}, pass->pinned);
    if (pass->pending.mode == PENDING_STREAMS && input_is_live(input)) {
        pass->pending.mode = PENDING_LIVE;
        interrupt_start_ticking();
    }
    const bool has_result = trace_read(input, &pass->sink);
    timeline_finish(&pass->timeline);
    pending_finish(&pass->pending);
    if (has_result)
        give_warnings(pass, input->name);
    pending_finish(&pass->pending);
    timeline_free(&pass->timeline);
    free(pass->census.entries.at);
    free(pass->edges.at);
    return has_result;
}
