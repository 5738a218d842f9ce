/* Walking back through pieces, and adding their time up. */
#include "bin/blame/tracer.h"

/*
 * A via is a list of tasks, each of which woke the one before. They are numbered, and each is kept
 * as its last task and the via of the rest. Number 0 is the empty one, and has no entry.
 */
struct via {
    uint32_t parent, depth;
    struct holder task;
};

/* All that tells one part of a chain from another, except its holder. */
struct reason {
    uint32_t via, cpu;
    enum cause cause;
};

/* Where a walk stands: its next piece, and the time to which it has gone back. */
struct step {
    uint64_t number, time;
};

struct walk {
    struct holdings *parts;
    uint32_t via;
    bool is_overrun;
    uint64_t from;
};

static struct walk walk_via(struct walk walk, uint32_t via, uint64_t from)
{
    walk.via = via;
    walk.from = from;
    return walk;
}

/*
 * Thousands of tasks may sleep through the same thousands of their waker's pieces. So a task's
 * pieces are parted into runs of 64, of 512 and so on, and the sum of a run is remembered.
 *
 * The sleepers reach that waker by different vias, such as a>w and b>w. So the run is added up
 * under a placeholder, ?>?, and whoever uses the sum puts its own via in the place of that.
 */
enum { SHORTEST_RUN = 64, RUN_FACTOR = 8, LONGEST_RUN = 1 << 18, MOST_REMEMBERED = 1 << 15 };

struct sum {
    struct slice key;
    struct step after;
    size_t count;
    struct holding parts[]; /* in order of time */
};

static uint32_t depth_of(const struct tracer *tracer, uint32_t via)
{
    return via > 0 ? tracer->vias.at[via - 1].depth : 0;
}

static uint32_t follow(struct tracer *tracer, uint32_t parent, const struct holder *task)
{
    /* A task that has had several names has a key for each. */
    for (uint64_t key = (uint64_t)parent << 32 | task->id;; key += GOLDEN_RATIO) {
        uint64_t *number = map_count(&tracer->via_numbers, key);
        if (*number == 0) {
            const struct via via = {parent, depth_of(tracer, parent) + 1, *task};
            APPEND(tracer->vias) = via;
            *number = tracer->vias.len;
        }
        const struct via *via = &tracer->vias.at[*number - 1];
        if (via->parent == parent && via->task.id == task->id &&
            slice_equal(holder_name(&via->task), holder_name(task)))
            return (uint32_t)*number;
    }
}

/* The via of that many unknown tasks. */
static uint32_t placeholder(struct tracer *tracer, uint32_t depth)
{
    return depth > 0 ? follow(tracer, placeholder(tracer, depth - 1), &UNKNOWN_HOLDER) : 0;
}

/* Replaces the placeholder with which the via begins by `start`. */
static uint32_t graft(struct tracer *tracer, uint32_t via, uint32_t start)
{
    if (depth_of(tracer, via) == depth_of(tracer, start))
        return start;
    const struct via last = tracer->vias.at[via - 1];
    return follow(tracer, graft(tracer, last.parent, start), &last.task);
}

static void add(struct tracer *tracer, const struct walk *walk, enum cause cause, uint32_t cpu,
                const struct holder *holder, uint64_t nsec)
{
    cause = walk->is_overrun ? CAUSE_OVERRUN : cause;
    uint64_t *number =
        map_count(&tracer->reason_numbers, (uint64_t)walk->via << 32 | cause << 20 | cpu);
    if (*number == 0) {
        APPEND(tracer->reasons) = (struct reason){walk->via, cpu, cause};
        *number = tracer->reasons.len;
    }
    holdings_add_earlier(walk->parts, (uint32_t)*number - 1, holder, nsec);
}

static void add_holders(struct tracer *tracer, const struct walk *walk, enum cause cause,
                        const struct visit *visit)
{
    const int32_t prio = tracer->head.task.prio;
    holdings_clear(&tracer->scratch);
    history_add_holdings(tracer->explainer.history, visit, &tracer->scratch);
    for (size_t i = tracer->scratch.list.len; i-- > 0;) {
        const struct holding *holding = &tracer->scratch.list.at[i];
        const bool is_inversion = cause == CAUSE_WAITED && walk->via > 0 &&
                                  prio < FIRST_ORDINARY_PRIO && holder_has_prio(&holding->holder) &&
                                  holding->holder.prio > prio;
        add(tracer, walk, is_inversion ? CAUSE_INVERSION : cause, visit->cpu, &holding->holder,
            holding->nsec);
    }
}

/* Decides whether the delay that has this piece was throttled, and notes it in all its pieces. */
static void decide_throttling(struct tracer *tracer, uint64_t number)
{
    const struct past *past = tracer->past;
    size_t count = 1;
    while (past_piece(past, number)->continues && past_piece(past, number - 1))
        number--;
    while (past_piece(past, number + count) && past_piece(past, number + count)->continues)
        count++;
    struct unexplained *delay =
        (void *)RESERVE(tracer->visits, sizeof *delay + count * sizeof(struct visit));
    delay->delay = (struct delay){.may_be_throttled = true,
                                  .left_prio = past_piece(past, number)->held.left_prio,
                                  .count = count};
    for (size_t i = 0; i < count; i++)
        delay->visits[i] = past_visit(past, past_piece(past, number + i));
    const bool is_throttled = explain(&tracer->explainer, &delay->delay)->is_throttled;
    for (size_t i = 0; i < count; i++)
        past_piece(past, number + i)->throttling = is_throttled ? THROTTLED : NOT_THROTTLED;
}

static bool walk_back(struct tracer *tracer, const struct walk *walk, struct step *at,
                      uint32_t count);

static void add_piece(struct tracer *tracer, const struct walk *walk, struct step at,
                      uint64_t from);

/* While the thread that fired the timer waited for a CPU, that was the cause. */
static void add_late(struct tracer *tracer, const struct walk *walk, struct visit late,
                     uint64_t number)
{
    const struct piece *firing = past_piece(tracer->past, number), *piece;
    if (firing && depth_of(tracer, walk->via) < LONGEST_VIA) {
        const struct holder *thread = &firing->slept.waker;
        const bool is_own = walk->via == 0 && thread->id == tracer->head.task.id;
        const struct walk threads =
            walk_via(*walk, is_own ? 0 : follow(tracer, walk->via, thread), 0);
        for (number = past_follow(number, firing->slept.wakers_piece);
             (piece = past_piece(tracer->past, number)) != NULL && piece->end > late.from;
             number = past_follow(number, piece->previous)) {
            if (piece->kind != PIECE_WAITED || piece->start >= late.to)
                continue;
            struct visit after = late;
            after.from = time_within(piece->end, late.from, late.to);
            late.to = time_within(piece->start, late.from, after.from);
            add_holders(tracer, walk, CAUSE_LATE, &after);
            add_piece(tracer, &threads, (struct step){number, after.from}, late.to);
        }
    }
    add_holders(tracer, walk, CAUSE_LATE, &late);
}

/* Adds the piece at `at`, from that time on. */
static void add_piece(struct tracer *tracer, const struct walk *walk, struct step at, uint64_t from)
{
    const struct piece *piece = past_piece(tracer->past, at.number);
    const struct holder *waker = &piece->slept.waker;
    /* A later gap could withdraw this piece and yet spare the chain, so it cannot be relied on. */
    if (piece->is_withdrawn || (walk->via > 0 && piece->risk > tracer->head.interval.stamp.risk)) {
        add(tracer, walk, CAUSE_UNKNOWN, NO_CPU, &UNKNOWN_HOLDER, at.time - from);
    } else if (piece->kind != PIECE_SLEPT) {
        struct visit visit = past_visit(tracer->past, piece);
        visit.from = from;
        visit.to = at.time;
        if (piece->throttling == MAY_BE_THROTTLED)
            decide_throttling(tracer, at.number);
        if (piece->kind == PIECE_LATE)
            add_late(tracer, walk, visit, past_follow(at.number, piece->held.firing));
        else
            add_holders(tracer, walk,
                        piece->kind == PIECE_RAN         ? CAUSE_RAN
                        : piece->throttling == THROTTLED ? CAUSE_THROTTLED
                                                         : CAUSE_WAITED,
                        &visit);
    } else if (holder_has_prio(waker) && depth_of(tracer, walk->via) < LONGEST_VIA) {
        at.number = past_follow(at.number, piece->slept.wakers_piece);
        const struct walk wakers = walk_via(*walk, follow(tracer, walk->via, waker), from);
        walk_back(tracer, &wakers, &at, UINT32_MAX);
    } else {
        add(tracer, walk,
            piece->is_uninterruptible && tracer->tells_sleeps_apart ? CAUSE_BLOCKED : CAUSE_SLEPT,
            NO_CPU, holder_has_prio(waker) ? &UNKNOWN_HOLDER : waker, at.time - from);
    }
}

static void add_parts(struct tracer *tracer, const struct walk *walk, const struct holding *parts,
                      size_t count)
{
    while (count-- > 0) {
        const struct reason reason = tracer->reasons.at[parts[count].cpu];
        const struct walk grafted = walk_via(*walk, graft(tracer, reason.via, walk->via), 0);
        add(tracer, &grafted, reason.cause, reason.cpu, &parts[count].holder, parts[count].nsec);
    }
}

/* Adds the run that ends at `at`, as far as the walk goes. False if a shorter one must do. */
static bool add_run(struct tracer *tracer, const struct walk *walk, struct step *at, uint32_t len)
{
    const int32_t prio = tracer->head.task.prio;
    const uint32_t depth = depth_of(tracer, walk->via);
    const uint64_t words[] = {at->number,
                              (uint64_t)depth << 32 | len | tracer->head.interval.stamp.risk,
                              (uint64_t)(prio < FIRST_ORDINARY_PRIO ? prio : FIRST_ORDINARY_PRIO)};
    const struct slice key = {(const char *)words, sizeof words};
    const struct sum *known = map_find_named(&tracer->sums, key);
    if (known && (known->after.time < walk->from || !past_piece(tracer->past, known->after.number)))
        return false;
    if (known) {
        add_parts(tracer, walk, known->parts, known->count);
        *at = known->after;
        return true;
    }
    struct holdings parts = {0};
    const bool is_whole = walk_back(
        tracer, &(struct walk){&parts, placeholder(tracer, depth), .from = walk->from}, at, len);
    holdings_sort_by_order(&parts);
    add_parts(tracer, walk, parts.list.at, parts.list.len);
    if (is_whole && parts.list.len <= len / 4) {
        const size_t size = parts.list.len * sizeof(struct holding);
        struct sum *sum = map_get_named(&tracer->sums, key, sizeof *sum + size);
        sum->after = *at;
        sum->count = parts.list.len;
        put_bytes((char *)sum->parts, (const char *)parts.list.at, size);
        tracer->summed += 1 + sum->count;
    }
    holdings_free(&parts);
    return true;
}

/* Adds up to `count` pieces, and what lies between them. False if the walk's start came first. */
static bool walk_back(struct tracer *tracer, const struct walk *walk, struct step *at,
                      uint32_t count)
{
    for (uint32_t left = count; left > 0 && at->time > walk->from;) {
        const struct piece *piece = past_piece(tracer->past, at->number);
        if (!piece || piece->end < at->time) {
            const uint64_t until = piece && piece->end > walk->from ? piece->end : walk->from;
            add(tracer, walk, CAUSE_UNKNOWN, NO_CPU, &UNKNOWN_HOLDER, at->time - until);
            at->time = until;
            continue;
        }
        uint32_t len =
            piece->ordinal > 0 && piece->ordinal % SHORTEST_RUN == 0 && piece->end == at->time
                ? LONGEST_RUN
                : 1;
        while (len >= SHORTEST_RUN &&
               !(len < count && piece->ordinal % len == 0 && add_run(tracer, walk, at, len)))
            len /= RUN_FACTOR;
        left -= len >= SHORTEST_RUN ? len : 1;
        if (len >= SHORTEST_RUN)
            continue;
        const uint64_t from = piece->start > walk->from ? piece->start : walk->from;
        if (from < at->time) {
            add_piece(tracer, walk, *at, from);
            at->time = from;
        }
        at->number = past_follow(at->number, piece->previous);
    }
    return at->time > walk->from;
}

static void forget_sums(struct tracer *tracer)
{
    map_clear(&tracer->sums);
    free(tracer->via_numbers.slots);
    free(tracer->reason_numbers.slots);
    tracer->via_numbers = tracer->reason_numbers = (struct map){0};
    tracer->vias.len = tracer->reasons.len = tracer->summed = 0;
}

void tracer_begin(struct tracer *tracer, const struct identity *id, const struct interval *interval,
                  bool is_cycle)
{
    if (tracer->summed + tracer->reasons.len + tracer->vias.len > MOST_REMEMBERED)
        forget_sums(tracer);
    tracer->head = (struct head){
        *interval, holder_of_identity(&tracer->explainer.history->names, id), is_cycle};
    holdings_clear(&tracer->parts);
}

void tracer_add_past(struct tracer *tracer, uint64_t number, uint64_t from, uint64_t to)
{
    walk_back(tracer, &(struct walk){&tracer->parts, .from = from}, &(struct step){number, to},
              UINT32_MAX);
}

void tracer_add_overrun(struct tracer *tracer, uint64_t number, uint64_t from, uint64_t to)
{
    walk_back(tracer, &(struct walk){&tracer->parts, .is_overrun = true, .from = from},
              &(struct step){number, to}, UINT32_MAX);
}

void tracer_add_late(struct tracer *tracer, const struct visit *visit, uint64_t firing)
{
    add_late(tracer, &(struct walk){.parts = &tracer->parts}, *visit, firing);
}

void tracer_add_slack(struct tracer *tracer, uint64_t nsec)
{
    add(tracer, &(struct walk){.parts = &tracer->parts}, CAUSE_SLACK, NO_CPU, &UNKNOWN_HOLDER,
        nsec);
}

const struct chain *tracer_finish(struct tracer *tracer)
{
    const struct holding *holdings = tracer->parts.list.at;
    struct chain whole = {tracer->head, tracer->parts.list.len, 0};
    holdings_sort(&tracer->parts, SIZE_MAX);
    for (size_t i = 0; i < whole.count; i++)
        whole.via_count += depth_of(tracer, tracer->reasons.at[holdings[i].cpu].via);
    struct chain *chain = (void *)RESERVE(tracer->chain, chain_size(&whole));
    struct holder *vias = (struct holder *)(chain->parts + whole.count);
    uint32_t used = 0;
    *chain = whole;
    for (size_t i = 0; i < whole.count; i++) {
        const struct reason *reason = &tracer->reasons.at[holdings[i].cpu];
        const uint32_t depth = depth_of(tracer, reason->via);
        chain->parts[i] = (struct part){holdings[i].nsec,   reason->cause, reason->cpu,
                                        holdings[i].holder, used,          depth};
        for (uint32_t via = reason->via; via > 0; via = tracer->vias.at[via - 1].parent)
            vias[used + depth_of(tracer, via) - 1] = tracer->vias.at[via - 1].task;
        used += depth;
    }
    return chain;
}

/* The sums may hold pieces that the gap has withdrawn. */
static void on_gap(void *context, const struct gap *gap)
{
    (void)gap;
    forget_sums(context);
}

static void on_free(void *context)
{
    struct tracer *tracer = context;
    forget_sums(tracer);
    explainer_free(&tracer->explainer);
    holdings_free(&tracer->parts);
    holdings_free(&tracer->scratch);
    free(tracer->visits.at);
    free(tracer->chain.at);
    free(tracer->vias.at);
    free(tracer->reasons.at);
}

struct stage tracer_stage(struct tracer *tracer, struct past *past, bool tells_sleeps_apart)
{
    *tracer = (struct tracer){past, tells_sleeps_apart,
                              .explainer = {past->waits->history, .most_holdings = 1}};
    return (struct stage){tracer, .on_gap = on_gap, .on_free = on_free};
}
