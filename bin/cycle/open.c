/* Adding up each task's intervals from the start of a cycle to its end. */
#include "bin/cycle/open.h"

#include <inttypes.h>
#include <stdio.h>

struct open_task {
    uint64_t birth;
    bool is_open;
    struct draft_cycle draft;
    struct cycle_records records;
};

/* A cycle has set a new record for its task, which had these before. */
struct record_change {
    struct stamp stamp;
    uint32_t slot;
    uint64_t birth;
    struct cycle_records before;
};

static struct open_task *find_task(const struct open_cycles *cycles, const struct task *task)
{
    struct open_task *open =
        task->slot < cycles->of_slot.len ? &cycles->of_slot.at[task->slot] : NULL;
    return open && open->birth == task->id.birth ? open : NULL;
}

const struct draft_cycle *open_cycle_of(const struct open_cycles *cycles, const struct task *task)
{
    const struct open_task *open = find_task(cycles, task);
    return open && open->is_open ? &open->draft : NULL;
}

bool open_cycles_name(const struct open_cycles *cycles, const struct identity *id)
{
    return filter_names_tasks(cycles->pass->filter) && filter_keeps_task(cycles->pass->filter, id);
}

bool open_cycle_has_gap(const struct open_cycles *cycles, const struct task *task)
{
    const uint64_t began = open_cycle_of(cycles, task)->moment;
    return cycles->gap_at[task_risk(task)] > began || cycles->damage_at >= began;
}

void cycle_set_timer(struct cycle *cycle, const struct timer_wake *wake, const struct event *event)
{
    cycle->is_timed = true;
    cycle->due = wake->due;
    cycle->armed_at = wake->timer.armed_at;
    cycle->late_from = wake->late_from;
    cycle->fired_at = event->time;
    cycle->timer_cpu = event->cpu;
    cycle->timer_note = wake->note;
    cycle->basis = wake->timer.arrived_at;
}

/*
 * Programs arm a timer for long ago to make it fire at once, so that counts as due when it was
 * armed. But a loop that has overrun arms its next timer late, and that keeps its due time.
 */
void cycle_settle_due(struct cycle *cycle, const struct cycle *before)
{
    if (cycle->due < cycle->armed_at && !(before && cycle->due > before->due))
        cycle->due = cycle->armed_at;
    cycle->overran = cycle->due < cycle->armed_at;
}

/* Adding up. */

/* The interval may have begun before the cycle did. */
static void add(struct draft_cycle *draft, const struct interval *interval)
{
    struct cycle *cycle = &draft->cycle;
    const uint64_t end = interval->start + interval->duration;
    if (interval->start > draft->reached || end < draft->reached ||
        (interval->start < draft->reached && draft->reached > draft->resumed_at)) {
        draft->is_broken = true;
        return;
    }
    if (interval->state == RUNNING && !draft->has_run) {
        draft->has_run = true;
        cycle->first_run = draft->reached;
        cycle->cpu = interval->cpu;
    }
    *(interval->state == RUNNING  ? &cycle->ran
      : is_delay(interval->state) ? &cycle->waited
                                  : &cycle->blocked) += end - draft->reached;
    draft->reached = end;
}

static void add_open_interval(struct draft_cycle *draft, const struct task *task, enum state state,
                              uint64_t time)
{
    draft->is_broken |= time < task->since;
    add(draft, &(struct interval){.start = task->since,
                                  .duration = time - task->since,
                                  .state = state,
                                  .cpu = task->cpu});
}

static void on_interval(void *context, const struct task *task, const struct interval *interval)
{
    struct open_task *open = find_task(context, task);
    if (open && open->is_open)
        add(&open->draft, interval);
}

struct cycle *open_cycle_begin(struct open_cycles *cycles, const struct task *task,
                               const struct event *event)
{
    struct open_task *open = ITEM(cycles->of_slot, task->slot);
    if (open->birth != task->id.birth)
        *open = (struct open_task){.birth = task->id.birth};
    open->is_open = true;
    open->draft = (struct draft_cycle){
        .cycle = {.due = event->time, .woken = event->time, .id = task->id, .basis = event->time},
        .reached = event->time,
        .resumed_at = event->time,
        .moment = timeline_moment(&cycles->pass->timeline)};
    if (kind_is(event->kind, CLASS_WAKE))
        identity_update(&open->draft.cycle.id, &event->wake.task, true);
    return &open->draft.cycle;
}

bool open_cycle_end(struct open_cycles *cycles, const struct task *task, const struct event *event,
                    struct draft_cycle *ended)
{
    const struct timeline *timeline = &cycles->pass->timeline;
    const enum risk risk = task_risk(task);
    struct open_task *open = find_task(cycles, task);
    if (!open || !open->is_open)
        return false;
    open->is_open = false;
    *ended = open->draft;
    ended->stamp = (struct stamp){timeline_moment(timeline) + (event != NULL), risk};
    ended->cycle.ended_at = event ? event->time : timeline_now(timeline);
    ended->is_broken |= task->state == UNKNOWN || task->since > ended->reached ||
                        (event && event->time < task->since) ||
                        cycles->gap_at[risk] > ended->moment || timeline_in_gap(timeline, risk);
    if (event && !(kind_is(event->kind, CLASS_WAKE) &&
                   task_is_asleep_for(task, event->kind == EVENT_WAKING)))
        add_open_interval(ended, task, task_was_woken_early(task) ? WOKEN : task->state,
                          event->time);
    return true;
}

void draft_cycle_join(struct draft_cycle *first, const struct draft_cycle *second)
{
    struct cycle *cycle = &first->cycle;
    first->is_broken |= second->is_broken || second->cycle.woken < first->reached;
    cycle->blocked += second->cycle.woken - first->reached + second->cycle.blocked;
    cycle->waited += second->cycle.waited;
    cycle->ran += second->cycle.ran;
    if (!first->has_run) {
        first->has_run = second->has_run;
        cycle->first_run = second->cycle.first_run;
        cycle->cpu = second->cycle.cpu;
    }
    cycle->ended_at = second->cycle.ended_at;
    cycle->basis = second->cycle.basis < cycle->basis ? second->cycle.basis : cycle->basis;
    first->reached = second->reached;
    first->resumed_at = second->resumed_at;
    first->stamp = second->stamp;
}

/* Handing on. */

static void note_records(struct open_cycles *cycles, const struct task *task,
                         const struct cycle *cycle, struct stamp stamp)
{
    enum { MOST_CHANGES = 1 << 15 };
    struct cycle_records *records = &find_task(cycles, task)->records;
    const uint64_t response = cycle_response(cycle), latency = cycle->first_run - cycle->due;
    if (records->has_any && response <= records->response && latency <= records->latency)
        return;
    if (cycles->changes.len == MOST_CHANGES) {
        cycles->changes.len /= 2;
        memcpy(cycles->changes.at, cycles->changes.at + cycles->changes.len,
               cycles->changes.len * sizeof *cycles->changes.at);
    }
    /* The list must stay in order, though the cycle may have waited. */
    if (cycles->changes.len > 0 &&
        stamp.moment < cycles->changes.at[cycles->changes.len - 1].stamp.moment)
        stamp.moment = cycles->changes.at[cycles->changes.len - 1].stamp.moment;
    APPEND(cycles->changes) = (struct record_change){stamp, task->slot, task->id.birth, *records};
    *records =
        (struct cycle_records){true, response > records->response ? response : records->response,
                               latency > records->latency ? latency : records->latency};
}

static void on_gap(void *context, const struct gap *gap)
{
    struct open_cycles *cycles = context;
    for (enum risk risk = 0; risk < RISKS; risk++)
        if (gap_withdraws_risk(gap, risk))
            cycles->gap_at[risk] = timeline_moment(&cycles->pass->timeline);
    while (cycles->changes.len > 0 &&
           gap_withdraws(gap, cycles->changes.at[cycles->changes.len - 1].stamp)) {
        const struct record_change *change = &cycles->changes.at[--cycles->changes.len];
        if (cycles->of_slot.at[change->slot].birth == change->birth)
            cycles->of_slot.at[change->slot].records = change->before;
    }
}

static void on_damage(void *context, const struct event *event)
{
    struct open_cycles *cycles = context;
    (void)event;
    cycles->damage_at = timeline_moment(&cycles->pass->timeline);
}

/* Pending records must be in order, so a cycle that has waited counts as ended with the last. */
static struct interval span_of(const struct open_cycles *cycles, const struct draft_cycle *draft)
{
    struct stamp stamp = draft->stamp;
    if (stamp.moment < cycles->pass->pending.latest)
        stamp.moment = cycles->pass->pending.latest;
    return (struct interval){draft->cycle.due, cycle_response(&draft->cycle), RUNNING,
                             draft->cycle.cpu, stamp};
}

void open_cycles_hand_on(struct open_cycles *cycles, const struct task *task,
                         const struct draft_cycle *draft)
{
    const struct cycle *cycle = &draft->cycle;
    struct filter *filter = cycles->pass->filter;
    if (draft->is_broken || !draft->has_run || cycle->due > cycle->woken)
        return;
    const struct interval span = span_of(cycles, draft);
    const bool is_kept = filter_keeps(filter, &cycle->id, &span);
    /* One that only -C, --from or --to leave out still says how long the task's cycles take. */
    if (!is_kept && !filter_keeps_task(filter, &cycle->id))
        return;
    cycles->were_found = true;
    filter_note_cycle(filter, &cycle->id);
    note_records(cycles, task, cycle, span.stamp);
    if (is_kept)
        cycles->take(cycles->context, cycle, &span);
}

/* The last cycle. A recording is often stopped because of a miss, so that one matters most. */

static void note_hang(struct open_cycles *cycles, const struct draft_cycle *draft,
                      bool task_has_ended)
{
    const struct interval span = span_of(cycles, draft);
    if (!filter_keeps(cycles->pass->filter, &draft->cycle.id, &span))
        return;
    if (cycles->hang_count++ > 0 && span.duration <= cycle_response(&cycles->hang))
        return;
    cycles->hang = draft->cycle;
    cycles->hang_has_row = !draft->is_broken;
    cycles->hang_ended = task_has_ended;
}

void open_cycles_hand_on_last(struct open_cycles *cycles, const struct task *task,
                              struct draft_cycle *draft, struct last_cycle last)
{
    const struct cycle_records others = find_task(cycles, task)->records;
    const uint64_t now = timeline_now(&cycles->pass->timeline);
    struct cycle *cycle = &draft->cycle;
    const bool is_named = open_cycles_name(cycles, &cycle->id);
    if (!(others.has_any || (last.is_marked && is_named)) || draft->moment <= cycles->damage_at ||
        cycle->due > cycle->woken)
        return;
    if (!last.task_has_ended && draft->reached < now)
        add_open_interval(draft, task, task_surely_waits(task) ? WOKEN : task->state, now);
    /* A hang that a gap has put in doubt gets no row, but must not go unsaid. */
    if (draft->is_broken && now > draft->reached)
        cycle->blocked += now - draft->reached;
    if (!draft->has_run) {
        draft->has_run = true;
        cycle->first_run = draft->reached;
        cycle->cpu = task->cpu;
    }
    cycle->basis = time_within(cycle->earlier_basis, 0, cycle->basis);
    const bool hangs = cycle_response(cycle) > others.response &&
                       cycle_response(cycle) > last.period && (is_named || last.is_marked);
    if (hangs)
        note_hang(cycles, draft, last.task_has_ended);
    /* That is how cyclictest --breaktrace leaves the spike for which it stops the trace. */
    const bool is_latest = !last.task_has_ended && !last.is_marked && cycle->blocked == 0 &&
                           !is_sleep(task->state) && cycle->first_run - cycle->due > others.latency;
    if (hangs || is_latest)
        open_cycles_hand_on(cycles, task, draft);
}

static void warn_of_hang(const struct open_cycles *cycles)
{
    char label[LABEL_ROOM], time[NUMBER_ROOM], due[NUMBER_ROOM], more[2 * NUMBER_ROOM] = "";
    const struct slice name = identity_label(&cycles->hang.id, label);
    *put_fixed(due, cycles->hang.due, 9) = '\0';
    if (cycles->hang_count > 1)
        snprintf(more, sizeof more, " (the longest of %" PRIu64 " tasks)", cycles->hang_count);
    report_warning(pass_file(cycles->pass),
                   "%.*s %s, after %s ms: longer than any of its others%s; if the loop had "
                   "finished by then, --to %s leaves the %s out",
                   SHOWN(name),
                   cycles->hang_ended ? "ended in a cycle"
                                      : "was still in a cycle when the trace ended",
                   time_text(time, cycle_response(&cycles->hang), 3), more, due,
                   cycles->hang_has_row ? "row" : "warning");
}

void open_cycles_report(struct open_cycles *cycles, const char *remedy)
{
    struct pass *pass = cycles->pass;
    const bool has_failed = pass->input->state == INPUT_FAILED;
    if (cycles->hang_count > 0)
        warn_of_hang(cycles);
    filter_report_cycles(pass->filter, has_failed ? NULL : pass->input->name, remedy);
    if (!cycles->were_found && has_failed)
        pass->has_result = false;
    else if (!cycles->were_found && !filter_names_tasks(pass->filter))
        report_note(pass_file(pass), "there is no cycle; %s", remedy);
}

static void on_free(void *context)
{
    struct open_cycles *cycles = context;
    free(cycles->changes.at);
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
