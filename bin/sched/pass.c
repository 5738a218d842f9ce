/* One pass over a trace: carrying events, intervals and gaps to each stage in turn. */
#include "bin/sched/pass.h"

#include "common/interrupt.h"

#define FOR_EACH_STAGE(stage, pass) \
    for (const struct stage *(stage) = (pass)->stages; \
         (stage) < (pass)->stages + (pass)->stage_count; (stage)++)

void pass_start(struct pass *pass, struct settings *settings, struct input *input)
{
    *pass = (struct pass){.input = input, .filter = &settings->filter, .pinned = settings->pinned};
    settings->view.path = input->path;
}

void pass_add(struct pass *pass, struct stage stage)
{
    pass->stages[pass->stage_count++] = stage;
}

static void show_event(void *context, const struct event *event)
{
    struct pass *pass = context;
    const unsigned of_class = tracepoint_rows[event->kind].of_class;
    FOR_EACH_STAGE (stage, pass)
        if (stage->classes & of_class)
            stage->on_event(stage->context, event);
    timeline_add(&pass->timeline, event);
}

static void show_change(void *context, const struct task *task, enum change change,
                        const struct event *event)
{
    const struct pass *pass = context;
    FOR_EACH_STAGE (stage, pass)
        if (stage->changes & change)
            stage->on_change(stage->context, task, change, event);
}

static void show_interval(void *context, const struct task *task, const struct interval *interval)
{
    const struct pass *pass = context;
    const bool is_kept = filter_keeps(pass->filter, &task->id, interval);
    FOR_EACH_STAGE (stage, pass)
        if (stage->states >> interval->state & 1 && (is_kept || !stage->is_filtered))
            stage->on_interval(stage->context, task, interval);
}

static bool show_gap(void *context, const struct gap *gap)
{
    struct pass *pass = context;
    const bool is_whole = pending_withdraw(&pass->pending, gap);
    FOR_EACH_STAGE (stage, pass)
        if (stage->on_gap)
            stage->on_gap(stage->context, gap);
    return is_whole;
}

static void sweep(void *context, const uint64_t *edges, size_t count)
{
    struct pass *pass = context;
    pending_sweep(&pass->pending, timeline_moment(&pass->timeline), edges, count);
}

static void on_pause(void *context)
{
    cpus_sweep(context);
}

static bool is_kept(void *context, const struct task *task)
{
    return filter_matches_task(((struct pass *)context)->filter, &task->id);
}

/* Joins the reader, the timeline and the stages, and leaves out any step that has nothing to do. */
static void connect_stages(struct pass *pass)
{
    const bool filters = pass->filter->is_set;
    /* A filter's value has matched if any interval has it, so the filter must see them all. */
    struct stage all = {pass, .states = filters ? ENDED_STATES : 0, .on_change = show_change,
                        .on_interval = show_interval};
    FOR_EACH_STAGE (stage, pass) {
        all.classes |= stage->classes;
        all.changes |= stage->changes;
        all.states |= stage->states;
    }
    timeline_start(&pass->timeline, pass->stage_count == 1 && !filters ? *pass->stages : all,
                   (struct guard){pass, filters ? is_kept : NULL, show_gap, sweep}, pass->pinned);
    pass->sink =
        all.classes != 0
            ? (struct sink){TIMELINE_CLASSES | all.classes, true, pass, .on_event = show_event}
            : (struct sink){TIMELINE_CLASSES, false, &pass->timeline, .on_event = timeline_add};
    pass->input->on_pause = on_pause;
    pass->input->context = &pass->timeline.cpus;
}

/* Of the tasks that the filter keeps, the one that has waited longest. NULL if none surely has. */
static const struct task *find_longest_waiter(struct pass *pass)
{
    const struct cpus *cpus = &pass->timeline.cpus;
    const struct task *longest = NULL, *task;
    for (size_t index = 0; (task = timeline_next_task(&pass->timeline, &index)) != NULL;) {
        if (!filter_keeps_task(pass->filter, &task->id) || !task_surely_waits(task) ||
            task->since > cpus->now || task->since < cpus->damage.last_mismatch)
            continue;
        if (!longest || task->since < longest->since ||
            (task->since == longest->since && task->id.tid < longest->id.tid))
            longest = task;
    }
    const bool is_sure = !cpus->damage.has_unrecorded_cpu &&
                         cpus->damage.shifted_states.count == 0 && cpus->silent == 0;
    return is_sure ? longest : NULL;
}

/* A wait that never ended is no interval, though it may be the longest of all. */
static void report_starvation(struct pass *pass)
{
    const struct cpus *cpus = &pass->timeline.cpus;
    const struct task *task = find_longest_waiter(pass);
    char label[LABEL_ROOM], time[NUMBER_ROOM];
    if (!task || cpus->now - task->since <= cpus->damage.standing.longest_kept)
        return;
    const struct interval wait = {
        task->since, cpus->now - task->since, STARVED, task->cpu, {cpus->moment, RISK_NONE}};
    const struct slice name = identity_label(&task->id, label);
    report_warning(pass_file(pass),
                   "%.*s was still waiting when the trace ended, after %s ms: longer than any "
                   "delay that ended",
                   SHOWN(name), time_text(time, wait.duration, 3));
    show_interval(pass, task, &wait);
}

bool pass_run(struct pass *pass)
{
    connect_stages(pass);
    if (pass->pending.mode == PENDING_STREAMS && input_is_live(pass->input)) {
        pass->pending.mode = PENDING_LIVE;
        interrupt_start_ticking();
    }
    pass->has_result = trace_read(pass->input, &pass->sink);
    timeline_finish(&pass->timeline);
    FOR_EACH_STAGE (stage, pass)
        if (stage->on_end && pass->has_result)
            stage->on_end(stage->context);
    pending_finish(&pass->pending);
    if (pass->has_result) {
        damage_report(&pass->timeline.cpus.damage, pass->input->name);
        report_starvation(pass);
    }
    /* Of an input that was not read to its end, it cannot be said that nothing matches. */
    filter_report(pass->filter, pass->has_result && pass->input->state != INPUT_FAILED
                                    ? pass->input->name
                                    : NULL);
    pending_finish(&pass->pending);
    timeline_free(&pass->timeline);
    FOR_EACH_STAGE (stage, pass)
        if (stage->on_report && pass->has_result)
            stage->on_report(stage->context);
    return pass->has_result;
}

void pass_free(struct pass *pass)
{
    FOR_EACH_STAGE (stage, pass)
        if (stage->on_free)
            stage->on_free(stage->context);
}

void pass_recall(struct pass *pass)
{
    pass->pending.must_recall = true;
    cpus_sweep(&pass->timeline.cpus);
}
