/*
 * Cycles that a program marks itself. It writes B|pid|name to begin a slice and E to end the
 * innermost one, and a cycle is a slice of the chosen name.
 */
#include "bin/cycle/cycles.h"

struct marking_task {
    uint64_t birth;
    uint64_t depth; /* of the slices that are open within its cycle */
    /* The wake that its next cycle counts from: the start of a cycle, as far as that tells. */
    struct cycle wake;
    uint64_t wake_moment; /* 0 if there is none */
    bool has_last;
    struct cycle last; /* the start of its last cycle */
};

struct slice_name {
    struct slice name;
    uint64_t count;
};

struct by_mark {
    struct cycles *cycles;
    const struct timeline *timeline;
    ARRAY(struct marking_task) of_slot;
    bool has_slice;   /* of the chosen name */
    struct map names; /* of the others, until then */
    struct tally other_clock;
    bool has_hidden_timers;
};

static struct marking_task *state_of(struct by_mark *source, const struct task *task)
{
    struct marking_task *state = ITEM(source->of_slot, task->slot);
    if (state->birth != task->id.birth)
        *state = (struct marking_task){.birth = task->id.birth};
    return state;
}

/* When a cycle was due. */

static void note_wake(struct by_mark *source, const struct event *event)
{
    struct cycles *cycles = source->cycles;
    const bool is_wake = kind_is(event->kind, CLASS_WAKE), by_waker = cycles->options.waker.len > 0;
    uint64_t basis = 0;
    const struct task *task = !by_waker ? cycles->timers->wake.task
                              : is_wake ? woken_by_waker(cycles, event, &basis)
                                        : NULL;
    if (task) {
        struct marking_task *state = state_of(source, task);
        state->wake_moment = timeline_moment(source->timeline) + 1;
        state->wake = (struct cycle){.due = event->time, .basis = basis};
        if (!by_waker)
            cycle_set_timer(&state->wake, &cycles->timers->wake, event);
        return;
    }
    /* On a real-time kernel, any other kind of sleep may be a wait for the timer's own lock. */
    task = is_wake ? timeline_task(source->timeline, event->wake.task.tid) : NULL;
    if (task && task->state == SLEEPING && task_is_asleep_for(task, event->kind == EVENT_WAKING))
        state_of(source, task)->wake_moment = 0;
}

/* False unless the name ends in " due=N", and N is a time of the trace's clock. */
static bool read_due(struct by_mark *source, struct slice name, const struct event *mark,
                     uint64_t *due)
{
    const uint64_t minute = UINT64_C(60000000000);
    const char *digits = slice_end(name);
    while (digits > name.at && is_digit(digits[-1]))
        digits--;
    if (digits == slice_end(name) || !slice_ends(slice_between(name.at, digits), SLICE(" due=")))
        return false;
    uint64_t time = 0;
    for (; digits < slice_end(name); digits++)
        time = time < UINT64_MAX / 10 - 1 ? 10 * time + (uint64_t)(*digits - '0') : UINT64_MAX;
    if ((time > mark->time ? time - mark->time : mark->time - time) > minute) {
        tally_add(&source->other_clock, mark->line, name);
        return false;
    }
    *due = time_within(time, 0, mark->time);
    return true;
}

static void begin_cycle(struct by_mark *source, const struct task *task, struct slice name,
                        const struct event *mark)
{
    struct marking_task *state = state_of(source, task);
    struct cycle *cycle = open_cycle_begin(&source->cycles->open, task, mark);
    /* A gap may hide a later wake. */
    const bool has_wake = state->wake_moment > source->cycles->open.gap_at[task_risk(task)];
    if (!read_due(source, name, mark, &cycle->due) && has_wake) {
        *cycle = state->wake;
        cycle->id = task->id;
        cycle->woken = mark->time;
        if (cycle->is_timed)
            cycle_settle_due(cycle, state->has_last ? &state->last : NULL);
        /* The CPUs' clocks may differ a little. */
        cycle->due = time_within(cycle->due, 0, mark->time);
        cycle->fired_at = time_within(cycle->fired_at, cycle->due, mark->time);
    }
    cycle->basis = time_within(timeline_switch_time(source->timeline, mark->cpu), 0, cycle->basis);
    const uint64_t basis_before = state->last.basis;
    /* The slice of a named task gets its row even if it is the only one. */
    cycle->earlier_basis = state->has_last && !filter_names_tasks(source->cycles->open.pass->filter)
                               ? basis_before
                               : cycle->basis;
    state->last = *cycle;
    state->has_last = true;
    state->depth = 0;
    if (cycle->overran)
        cycle->basis = time_within(basis_before, 0, cycle->basis);
}

/* Slices. */

static void count_name(struct by_mark *source, struct slice name)
{
    enum { MOST_NAMES = 1000 };
    const char *space = memchr(name.at, ' ', name.len);
    name = space ? slice_between(name.at, space) : name;
    struct slice_name *known = source->names.count < MOST_NAMES
                                   ? map_get_named(&source->names, name, sizeof *known)
                                   : map_find_named(&source->names, name);
    if (known)
        known->count++;
}

static void begin_slice(struct by_mark *source, const struct task *writer, struct slice name,
                        const struct event *mark)
{
    const struct open_cycles *open = &source->cycles->open;
    const struct slice chosen = source->cycles->options.mark;
    const bool is_chosen =
        slice_starts(name, chosen) && (name.len == chosen.len || name.at[chosen.len] == ' ');
    source->has_slice |= is_chosen;
    if (!source->has_slice)
        count_name(source, name);
    if (!writer)
        return;
    /* After a gap, the end of the open one may have been lost. */
    if (open_cycle_of(open, writer) && !(is_chosen && open_cycle_has_gap(open, writer)))
        state_of(source, writer)->depth++;
    else if (is_chosen)
        begin_cycle(source, writer, name, mark);
}

static void end_slice(struct by_mark *source, const struct task *writer, const struct event *mark)
{
    struct open_cycles *open = &source->cycles->open;
    if (!writer || !open_cycle_of(open, writer))
        return;
    struct marking_task *state = state_of(source, writer);
    const bool has_gap = open_cycle_has_gap(open, writer);
    struct draft_cycle ended;
    if (state->depth > 0 && !has_gap) {
        state->depth--;
        return;
    }
    state->wake_moment = 0;
    if (open_cycle_end(open, writer, mark, &ended) && !has_gap)
        open_cycles_hand_on(open, writer, &ended);
}

static void read_mark(struct by_mark *source, const struct event *mark)
{
    const struct task *writer = timeline_task_on(source->timeline, mark->cpu);
    struct slice text = mark->mark.text;
    /* Text cannot keep the spaces at the end of a line, so they count in no format. */
    while (text.len > 0 && slice_end(text)[-1] == ' ')
        text.len--;
    const char *bar =
        slice_starts(text, SLICE("B|")) ? memchr(text.at + 2, '|', text.len - 2) : NULL;
    if (bar)
        begin_slice(source, writer, slice_between(bar + 1, slice_end(text)), mark);
    else if (slice_equal(text, SLICE("E")) || slice_starts(text, SLICE("E|")))
        end_slice(source, writer, mark);
}

static void on_event(void *context, const struct event *event)
{
    struct by_mark *source = context;
    if (event->kind == EVENT_MARK)
        read_mark(source, event);
    else if (kind_is(event->kind, CLASS_DAMAGE))
        source->of_slot.len = 0;
    else if (kind_is(event->kind, CLASS_TIMER) && event->timer.id == 0)
        source->has_hidden_timers = true;
    else
        note_wake(source, event);
}

/* The last cycle. */

static void end_last_cycle(void *context, const struct task *task, bool task_has_ended)
{
    struct by_mark *source = context;
    struct open_cycles *open = &source->cycles->open;
    struct draft_cycle last;
    if (open_cycle_end(open, task, NULL, &last))
        open_cycles_hand_on_last(open, task, &last,
                                 (struct last_cycle){task_has_ended, .is_marked = true});
}

static const struct cycle *find_unfinished(void *context, const struct task *task)
{
    const struct open_cycles *open = &((struct by_mark *)context)->cycles->open;
    return open_cycle_has_gap(open, task) ? NULL : &open_cycle_of(open, task)->cycle;
}

/* Messages. */

static int commonest_first(const void *left, const void *right)
{
    const struct slice_name *a = *(void *const *)left, *b = *(void *const *)right;
    return a->count != b->count ? (a->count < b->count) - (a->count > b->count)
                                : slice_compare(a->name, b->name);
}

static void refuse(const struct by_mark *source, struct input *input)
{
    enum { SHOWN_NAMES = 5, SHOWN_BYTES = 60 };
    struct buffer list = {0};
    void **names = map_sorted(&source->names, commonest_first);
    for (size_t i = 0; i < source->names.count && i < SHOWN_NAMES; i++) {
        const struct slice name = ((const struct slice_name *)names[i])->name;
        buffer_add(&list, i > 0 ? SLICE("\", \"") : SLICE("the commonest names are \""));
        buffer_add(&list, (struct slice){name.at, name.len < SHOWN_BYTES ? name.len : SHOWN_BYTES});
    }
    buffer_add(&list, list.len > 0 ? SLICE("\"") : SLICE("no mark begins one, as B|pid|name does"));
    input_fail(input, 0, "no slice is named \"%s\"; %.*s", source->cycles->options.mark.at,
               (int)list.len, list.at);
    free(names);
    free(list.at);
}

static void on_report(void *context)
{
    const struct by_mark *source = context;
    struct pass *pass = source->cycles->open.pass;
    if (!pass->sink.has_seen[EVENT_MARK])
        input_fail(pass->input, 0,
                   "there is no mark; have the program write to trace_marker, and record with "
                   "sched-record --marks, trace-cmd, or Perfetto's event ftrace/print");
    else if (!source->has_slice)
        refuse(source, pass->input);
    report_tally(pass->input->name, &source->other_clock,
                 "due= is over a minute from its mark, so it is of another clock and was passed "
                 "over; give nanoseconds of the trace's clock, which for sched-record is "
                 "CLOCK_MONOTONIC");
    if (source->has_hidden_timers)
        report_warning(pass_file(pass), "each timer's pointer is hidden, so a late timer is in no "
                                        "cycle; give the binary recording");
    open_cycles_report(&source->cycles->open,
                       "a slice counts if its end is there, and its CPU has switched before it");
}

static void on_free(void *context)
{
    struct by_mark *source = context;
    map_clear(&source->names);
    free(source->of_slot.at);
    free(source);
}

struct stage by_mark_stage(struct cycles *cycles)
{
    struct by_mark *source = cycles->source = allocate(1, sizeof *source);
    source->cycles = cycles;
    source->timeline = &cycles->open.pass->timeline;
    cycles->find_unfinished = find_unfinished;
    cycles->end_last = end_last_cycle;
    return (struct stage){source,
                          CLASS_MARK | CLASS_WAKE | CLASS_DAMAGE |
                              (cycles->options.waker.len > 0 ? 0 : CLASS_TIMER),
                          on_event, .on_report = on_report, .on_free = on_free};
}
