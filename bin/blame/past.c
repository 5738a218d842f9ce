/* Keeping intervals as pieces, in chunks that are forgotten from the oldest on. */
#include "bin/blame/past.h"

/* As a rule an interval is one piece, and a sleep that a task ends is two. */
enum { CHUNK = 4096, KEPT_INTERVALS = 500000, MOST_CHUNKS = 176, MOST_STRETCHES = 400000 };

struct past_chunk {
    struct piece pieces[CHUNK];
    uint32_t intervals;
};

struct past_task {
    uint64_t birth, last; /* the number of its last piece */
    uint32_t count;
};

static struct past_chunk *chunk_of(const struct past *past, uint64_t number)
{
    return blocks_holding(&past->pieces, number - 1, CHUNK);
}

struct piece *past_piece(const struct past *past, uint64_t number)
{
    if (number <= past->pieces.first || number > past->count)
        return NULL;
    return &chunk_of(past, number)->pieces[(number - 1) % CHUNK];
}

static COLD void add_chunk(struct past *past)
{
    struct past_chunk *chunk = past->count > 0 ? *past->pieces.list.at : NULL;
    if (chunk && (past->pieces.list.len == MOST_CHUNKS ||
                  past->intervals - chunk->intervals >= KEPT_INTERVALS))
        past->intervals -=
            ((struct past_chunk *)blocks_take_oldest(&past->pieces, CHUNK))->intervals;
    else
        chunk = allocate(1, sizeof *chunk);
    chunk->intervals = 0;
    APPEND(past->pieces.list) = chunk;
}

static uint32_t link_to(const struct past *past, uint64_t number)
{
    return number > past->pieces.first ? (uint32_t)(past->count - number) : 0;
}

static struct past_task *state_of(struct past *past, const struct task *task)
{
    struct past_task *state = ITEM(past->of_slot, task->slot);
    if (state->birth != task->id.birth)
        *state = (struct past_task){.birth = task->id.birth};
    return state;
}

/* The new piece becomes the task's last. */
static struct piece *add_piece(struct past *past, struct past_task *task, enum piece_kind kind,
                               const struct interval *interval, bool continues)
{
    if (past->count % CHUNK == 0)
        add_chunk(past);
    struct piece *piece = past_piece(past, ++past->count);
    *piece = (struct piece){.start = interval->start,
                            .end = interval->start + interval->duration,
                            .previous = link_to(past, task->last),
                            .ordinal = ++task->count,
                            .moment = (uint32_t)interval->stamp.moment,
                            .kind = kind & 3,
                            .risk = interval->stamp.risk & 3,
                            .is_uninterruptible = interval->state == SLEEPING_UNINTERRUPTIBLY,
                            .continues = continues};
    task->last = past->count;
    return piece;
}

static void set_visit(struct piece *piece, const struct visit *visit)
{
    piece->start = visit->from;
    piece->end = visit->to;
    piece->cpu = (uint16_t)visit->cpu;
    piece->held.first = visit->view.first;
    piece->held.end = visit->view.end;
}

struct visit past_visit(const struct past *past, const struct piece *piece)
{
    const struct history_view view = {.first = piece->held.first, .end = piece->held.end};
    return history_revisit(past->waits->history,
                           (struct visit){piece->start, piece->end, piece->cpu, view});
}

static void add_awake(struct past *past, struct past_task *state, const struct task *task,
                      const struct interval *interval)
{
    enum { SHORTEST_THROTTLING = 1000000 };
    if (interval->state == RUNNING) {
        const struct visit visit =
            history_visit(past->waits->history, interval->cpu, interval->start,
                          interval->start + interval->duration);
        set_visit(add_piece(past, state, PIECE_RAN, interval, false), &visit);
        return;
    }
    const struct unexplained *traced =
        (const struct unexplained *)waits_trace(past->waits, task, interval);
    for (size_t i = 0; i < traced->delay.count; i++) {
        struct piece *piece = add_piece(past, state, PIECE_WAITED, interval, i > 0);
        set_visit(piece, &traced->visits[i]);
        piece->held.left_prio = traced->delay.left_prio;
        if (traced->delay.may_be_throttled && interval->duration >= SHORTEST_THROTTLING)
            piece->throttling = MAY_BE_THROTTLED;
    }
}

static void count_interval(struct past *past)
{
    chunk_of(past, past->count)->intervals++;
    past->intervals++;
}

/* The pieces of an open interval do not join the task's own, which will get all of it later. */
uint64_t past_up_to(struct past *past, const struct task *task, uint64_t time)
{
    struct past_task branch = *state_of(past, task);
    const enum state state = task_was_woken_early(task) ? WOKEN : task->state;
    if (time <= task->since || state == UNKNOWN)
        return branch.last;
    const uint64_t first = past->count + 1;
    const struct stamp stamp = {timeline_moment(&past->waits->pass->timeline),
                                state == RUNNING ? RISK_NONE : RISK_LOSS};
    const struct interval open = {task->since, time - task->since, state, task->cpu, stamp};
    if (is_sleep(state))
        add_piece(past, &branch, PIECE_SLEPT, &open, false);
    else
        add_awake(past, &branch, task, &open);
    for (uint64_t number = first; number <= past->count; number++)
        past_piece(past, number)->ordinal = 0;
    return branch.last;
}

static void add_sleep(struct past *past, const struct task *task, const struct interval *sleep)
{
    const struct event *wake = past->wake;
    const uint64_t *late_from = wake && past->timed == task ? &past->late_from : NULL;
    struct history *history = past->waits->history;
    const struct holder waker = late_from ? OWN_TIMER
                                : wake    ? history_waker(history, wake)
                                          : UNKNOWN_HOLDER;
    const struct task *other = holder_has_prio(&waker)
                                   ? timeline_task(&past->waits->pass->timeline, holder_tid(&waker))
                                   : NULL;
    const uint64_t end = sleep->start + sleep->duration;
    /* A waker that seems to be asleep is not, but what it did meanwhile is unknown. */
    const uint64_t wakers_piece =
        other ? past_up_to(past, other, task_is_asleep_for(other, false) ? 0 : end) : 0;
    struct past_task *state = state_of(past, task);
    struct piece *piece = add_piece(past, state, PIECE_SLEPT, sleep, false);
    piece->slept.waker = waker;
    piece->slept.wakers_piece = link_to(past, wakers_piece);
    count_interval(past);
    if (!late_from || *late_from >= end)
        return;
    piece->end = *late_from > piece->start ? *late_from : piece->start;
    const struct visit visit = history_visit(history, wake->cpu, piece->end, end);
    piece = add_piece(past, state, PIECE_LATE, sleep, false);
    set_visit(piece, &visit);
    piece->held.firing = link_to(past, past->firing);
}

static void on_interval(void *context, const struct task *task, const struct interval *interval)
{
    struct past *past = context;
    if (is_sleep(interval->state)) {
        add_sleep(past, task, interval);
    } else {
        add_awake(past, state_of(past, task), task, interval);
        count_interval(past);
    }
}

/* A new task has as good as slept until its parent woke it, so that a chain goes on to that. */
static void on_woken(void *context, const struct task *task, enum change change,
                     const struct event *wake)
{
    struct past *past = context;
    (void)change;
    if (wake->kind == EVENT_WAKEUP_NEW)
        add_sleep(
            past, task,
            &(struct interval){.duration = wake->time,
                               .stamp.moment = timeline_moment(&past->waits->pass->timeline)});
}

static void on_gap(void *context, const struct gap *gap)
{
    struct past *past = context;
    const uint64_t now = timeline_moment(&past->waits->pass->timeline);
    for (uint64_t number = past->count; number > past->pieces.first; number--) {
        struct piece *piece = past_piece(past, number);
        const uint64_t moment = now - (uint32_t)(now - piece->moment);
        if (moment < gap->first)
            return;
        if (gap_withdraws(gap, (struct stamp){moment, piece->risk}))
            piece->is_withdrawn = true;
    }
}

/* Trims the CPUs' history to what the pieces need. */
static void trim_history(const struct past *past)
{
    struct history *history = past->waits->history;
    const uint64_t since =
        past->pieces.first > 0 ? past_piece(past, past->pieces.first + 1)->end : 0;
    uint64_t stretches = 0;
    history_trim(history, since, UINT64_MAX);
    for (size_t i = 0; i < history->cpus.len; i++)
        stretches += history->cpus.at[i].now.end - history->cpus.at[i].stretches.first;
    /* Interrupts make stretches, but no intervals. */
    if (stretches > MOST_STRETCHES)
        history_trim(history, since, MOST_STRETCHES / history->cpus.len + 1);
}

static void on_event(void *context, const struct event *event)
{
    enum { TRIM_EVERY = 16384 };
    struct past *past = context;
    const uint64_t moment = timeline_moment(&past->waits->pass->timeline);
    past->wake = kind_is(event->kind, CLASS_WAKE) ? event : NULL;
    past->timed = NULL;
    if (moment >= past->next_trim) {
        trim_history(past);
        past->next_trim = moment + TRIM_EVERY + 32 * past->waits->history->cpus.len;
    }
}

uint64_t past_note_timer(struct past *past, const struct task *task, uint64_t late_from)
{
    const struct event *wake = past->wake;
    const struct timeline *timeline = &past->waits->pass->timeline;
    const struct task *thread =
        wake->flags & FLAGS_HARD ? NULL : timeline_task_on(timeline, wake->cpu);
    past->timed = task;
    past->late_from = late_from;
    past->firing = 0;
    if (!thread || thread->since <= late_from)
        return 0;
    const uint64_t threads_piece = state_of(past, thread)->last;
    const struct interval now = {wake->time, .stamp.moment = timeline_moment(timeline)};
    struct piece *piece = add_piece(past, &(struct past_task){0}, PIECE_SLEPT, &now, false);
    piece->slept.waker = holder_of_identity(&past->waits->history->names, &thread->id);
    piece->slept.wakers_piece = link_to(past, threads_piece);
    return past->firing = past->count;
}

static void on_free(void *context)
{
    struct past *past = context;
    for (size_t i = 0; i < past->pieces.list.len; i++)
        free(past->pieces.list.at[i]);
    free(past->pieces.list.at);
    free(past->of_slot.at);
}

struct stage past_stage(struct past *past, struct waits *waits)
{
    *past = (struct past){.waits = waits};
    return (struct stage){past,
                          .classes = CLASS_SWITCH | CLASS_WAKE | CLASS_INTERRUPT,
                          .on_event = on_event,
                          .changes = TASK_WOKEN,
                          .on_change = on_woken,
                          .states = ENDED_STATES,
                          .on_interval = on_interval,
                          .on_gap = on_gap,
                          .on_free = on_free};
}
