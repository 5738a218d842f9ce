/* Adding up each task's intervals from one wake that begins a cycle to the next. */
#include "bin/cycle/open.h"

struct open_cycle {
    struct cycle cycle;
    bool is_open, has_run;
    bool is_broken;   /* some stretch of it is in no interval */
    uint64_t reached; /* the time up to which intervals account for it */
    uint64_t moment;  /* of the last event before it */
};

static struct open_cycle *find_open(const struct open_cycles *cycles, const struct task *task)
{
    struct open_cycle *open =
        task->slot < cycles->of_slot.len ? &cycles->of_slot.at[task->slot] : NULL;
    return open && open->is_open && open->cycle.id.birth == task->id.birth ? open : NULL;
}

/* The interval may have begun before the cycle did. */
static void add(struct open_cycle *open, const struct interval *interval)
{
    struct cycle *cycle = &open->cycle;
    const uint64_t end = interval->start + interval->duration;
    if (interval->start > open->reached || end < open->reached ||
        (interval->start < open->reached && open->reached > cycle->woken)) {
        open->is_broken = true;
        return;
    }
    if (interval->state == RUNNING && !open->has_run) {
        open->has_run = true;
        cycle->first_run = open->reached;
        cycle->cpu = interval->cpu;
    }
    *(interval->state == RUNNING  ? &cycle->ran
      : is_delay(interval->state) ? &cycle->waited
                                  : &cycle->blocked) += end - open->reached;
    open->reached = end;
}

static void on_interval(void *context, const struct task *task, const struct interval *interval)
{
    struct open_cycle *open = find_open(context, task);
    if (open)
        add(open, interval);
}

static void on_damage(void *context, const struct event *event)
{
    struct open_cycles *cycles = context;
    (void)event;
    cycles->damage_at = timeline_moment(&cycles->pass->timeline);
}

static void on_gap(void *context, const struct gap *gap)
{
    struct open_cycles *cycles = context;
    census_withdraw(&cycles->census, gap);
    for (enum risk risk = 0; risk < RISKS; risk++)
        if (gap_withdraws_risk(gap, risk))
            cycles->gap_at[risk] = timeline_moment(&cycles->pass->timeline);
}

/* The task's cycle, if its open interval goes on from that, and no gap has put it in doubt. */
static struct open_cycle *find_sound(const struct open_cycles *cycles, const struct task *task)
{
    struct open_cycle *open = find_open(cycles, task);
    const bool is_sound = open && task->state != UNKNOWN && task->since <= open->reached &&
                          cycles->gap_at[task_risk(task)] <= open->moment &&
                          !timeline_in_gap(&cycles->pass->timeline, task_risk(task));
    return is_sound ? open : NULL;
}

static void count_response(struct open_cycles *cycles, const struct interval *span)
{
    enum { MERGE_EVERY = 4096 };
    if (cycles->census.entries.len > 2 * cycles->merged_len + MERGE_EVERY) {
        timeline_merge_census(&cycles->pass->timeline, &cycles->census);
        cycles->merged_len = cycles->census.entries.len;
    }
    census_add(&cycles->census, span->stamp, span->duration, true);
}

static void hand_on(struct open_cycles *cycles, const struct open_cycle *open,
                    const struct task *task, uint64_t moment)
{
    const struct cycle *cycle = &open->cycle;
    struct filter *filter = cycles->pass->filter;
    if (open->is_broken || !open->has_run)
        return;
    const struct interval span = {
        cycle->due, cycle_response(cycle), RUNNING, cycle->cpu, {moment, task_risk(task)}};
    const bool is_kept = filter_keeps(filter, &cycle->id, &span);
    /* One that only -C, --from or --to leave out still says how long the task's cycles take. */
    if (is_kept || filter_keeps_task(filter, &cycle->id))
        count_response(cycles, &span);
    if (is_kept)
        cycles->take(cycles->context, cycle, &span);
}

/* A task that is not asleep takes its open interval, up to the event, with it into the cycle. */
static void end_at(struct open_cycles *cycles, const struct task *task, uint64_t basis,
                   const struct event *event)
{
    struct open_cycle *open = find_sound(cycles, task);
    if (!open || event->time < task->since)
        return;
    if (event->kind == EVENT_TIMER_EXPIRED ||
        !task_is_asleep_for(task, event->kind == EVENT_WAKING))
        add(open, &(struct interval){.start = task->since,
                                     .duration = event->time - task->since,
                                     .state = task_was_woken_early(task) ? WOKEN : task->state,
                                     .cpu = task->cpu});
    if (basis < open->cycle.basis)
        open->cycle.basis = basis;
    hand_on(cycles, open, task, timeline_moment(&cycles->pass->timeline) + 1);
}

void open_cycles_turn(struct open_cycles *cycles, const struct task *task, struct cycle start,
                      const struct event *event)
{
    end_at(cycles, task, start.basis, event);
    start.woken = event->time;
    start.id = task->id;
    if (event->kind != EVENT_TIMER_EXPIRED)
        identity_update(&start.id, &event->wake.task, true);
    *ITEM(cycles->of_slot, task->slot) =
        (struct open_cycle){.cycle = start,
                            .is_open = true,
                            .is_broken = start.due > event->time,
                            .reached = event->time,
                            .moment = timeline_moment(&cycles->pass->timeline)};
}

void open_cycles_suspect(struct open_cycles *cycles, struct suspect suspect)
{
    if (suspect.overdue > cycles->suspect.overdue &&
        filter_keeps_task(cycles->pass->filter, &suspect.id))
        cycles->suspect = suspect;
}

static int by_tid(const void *left, const void *right)
{
    const struct task *a = *(void *const *)left, *b = *(void *const *)right;
    return (a->id.tid > b->id.tid) - (a->id.tid < b->id.tid);
}

/* A recording is often stopped because of a miss, so the last cycle matters most. */
void open_cycles_end(struct open_cycles *cycles,
                     bool (*waits_for_next)(void *context, const struct task *task), void *context)
{
    const struct timeline *timeline = &cycles->pass->timeline;
    const uint64_t now = timeline_now(timeline);
    ARRAY(const void *) tasks = {0};
    const struct task *task;
    for (size_t index = 0; (task = timeline_next_task(timeline, &index)) != NULL;)
        if (find_open(cycles, task))
            APPEND(tasks) = task;
    if (tasks.len > 1)
        qsort(tasks.at, tasks.len, sizeof *tasks.at, by_tid);
    for (size_t i = 0; i < tasks.len; i++) {
        const struct open_cycle *open = find_open(cycles, task = tasks.at[i]);
        const struct cycle *cycle = &open->cycle;
        if (!waits_for_next(context, task)) {
            if (open->moment > cycles->damage_at && cycle->due < now)
                open_cycles_suspect(cycles, (struct suspect){cycle->id, now - cycle->due, false});
        } else if (find_sound(cycles, task)) {
            hand_on(cycles, open, task, timeline_moment(timeline));
        }
    }
    free(tasks.at);
    cycles->standing = census_finish(&cycles->census);
}

static void warn_of_hang(const struct open_cycles *cycles)
{
    const struct suspect *task = &cycles->suspect;
    char label[LABEL_ROOM], time[NUMBER_ROOM];
    if (!filter_names_tasks(cycles->pass->filter) || task->overdue <= cycles->standing.longest)
        return;
    const struct slice name = identity_label(&task->id, label);
    report_warning(pass_file(cycles->pass),
                   "%.*s was still in a cycle when the trace ended, %s ms after %s was due: longer "
                   "than any cycle that ended",
                   SHOWN(name), time_text(time, task->overdue, 3),
                   task->waits_for_timer ? "its timer, which had not fired," : "that");
}

void open_cycles_report(struct open_cycles *cycles, const char *remedy)
{
    if (cycles->standing.count > 0)
        warn_of_hang(cycles);
    else if (cycles->pass->input->state == INPUT_FAILED)
        cycles->pass->has_result = false;
    else
        report_note(pass_file(cycles->pass), "there is no cycle; %s", remedy);
}

static void on_free(void *context)
{
    struct open_cycles *cycles = context;
    census_finish(&cycles->census);
    free(cycles->of_slot.at);
}

struct stage open_cycles_stage(struct open_cycles *cycles, struct pass *pass, cycle_taker *take,
                               void *context)
{
    *cycles = (struct open_cycles){pass, take, .context = context};
    return (struct stage){cycles,
                          CLASS_DAMAGE,
                          on_damage,
                          .states = ENDED_STATES,
                          .on_interval = on_interval,
                          .on_gap = on_gap,
                          .on_free = on_free};
}
