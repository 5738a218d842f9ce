/* Printing delays and chains with their causes: as rows, or as paragraphs for a serial console. */
#include "bin/blame/report.h"

#include <inttypes.h>
#include <stdio.h>

enum { PHRASE_ROOM = 128 };

/* A line that is being printed. If it grows too long, it goes on below, at the indent. */
struct line {
    size_t column, indent;
};

/* The cells of a holder's tid, priority and name. */
static inline void table_holder(const struct table_writer *table, const struct holder *holder)
{
    table_unsigned_if(table, holder_is_task(holder), holder_tid(holder));
    table_prio(table, holder_has_prio(holder), holder->prio);
    table_text(table, holder_name(holder));
}

enum { COLUMNS = 80 };

/* Prints the file's heading before its first paragraph, and an empty line before any other. */
static void paragraph_begin(struct view *view, bool is_first)
{
    if (!is_first)
        output_byte('\n');
    else
        view_heading(view);
}

/* Prints the phrase after `space`, or below if it does not fit. */
static void line_add(struct line *line, const char *space, const char *phrase)
{
    const size_t len = strlen(phrase);
    if (line->column + strlen(space) + len > COLUMNS) {
        line->column = line->indent + len > COLUMNS ? 2 : line->indent;
        output_byte('\n');
        output_repeat(' ', line->column);
        space = "";
    }
    output_format("%s%s", space, phrase);
    line->column += strlen(space) + len;
}

/* Begins a line with a time and its share of the whole. */
static struct line line_of_figures(uint64_t nsec, uint64_t of)
{
    char time[NUMBER_ROOM], percent[NUMBER_ROOM], figures[PHRASE_ROOM];
    struct line line = {0};
    uint64_t per_mille = 0;
    scale_rounded(nsec, 1000, of, &per_mille);
    *put_fixed(percent, per_mille, 1) = '\0';
    snprintf(figures, sizeof figures, "%10s ms %5s%%  ", time_text(time, nsec, 3), percent);
    line_add(&line, "", figures);
    line.indent = line.column + 2;
    return line;
}

/* A real-time priority is also given as chrt takes it. */
static void put_prio(char *to, int32_t prio)
{
    enum { ROOM = 32 };
    if (prio >= 0 && prio < FIRST_ORDINARY_PRIO)
        snprintf(to, ROOM, " (prio %" PRId32 ", rt %" PRId32 ")", prio,
                 FIRST_ORDINARY_PRIO - 1 - prio);
    else
        snprintf(to, ROOM, " (prio %" PRId32 "%s)", prio, prio == -1 ? ", deadline" : "");
}

/* Spells it as name:tid. Control bytes are escaped, and a long name is cut to fit the line. */
static const char *holder_describe(char text[PHRASE_ROOM], const char *before,
                                   const struct holder *holder, bool with_prio)
{
    const struct slice name = holder->id == NOBODY_KNOWN ? SLICE("unknown") : holder_name(holder);
    const bool is_thread = holder_has_prio(holder);
    char *to = stpcpy(text, before);
    const char *limit = to + (is_thread ? 24 : 42);
    size_t done = 0;
    /* A character of UTF-8 is kept whole. */
    while (done < name.len && (to < limit || (to < limit + 3 && (name.at[done] & 0xc0) == 0x80)))
        to = put_visible(to, name.at[done++]);
    to = put_bytes(to, "...", done < name.len ? 3 : 0);
    *to = '\0';
    if (is_thread)
        to += snprintf(to, NUMBER_ROOM, ":%" PRIu32, holder_tid(holder));
    if (is_thread && with_prio)
        put_prio(to, holder->prio);
    return text;
}

/* Delays. */

static void print_delay_rows(const struct view *view, const struct explanation *explanation)
{
    const struct table_writer *table = &view->table;
    const struct holder *waker = &explanation->delay.waker;
    for (size_t i = 0; i < explanation->delay.count; i++) {
        const struct holding *holding = &explanation->holdings[i];
        const struct holder *holder = &holding->holder;
        table_unsigned(table, explanation->delay.interval.start);
        table_unsigned(table, explanation->delay.interval.duration);
        table_plain(table, state_name(explanation->delay.interval.state));
        table_unsigned(table, holder_tid(&explanation->delay.task));
        table_prio(table, true, explanation->delay.task.prio);
        table_text(table, holder_name(&explanation->delay.task));
        table_unsigned(table, holding->nsec);
        table_unsigned(table, holding->cpu);
        table_holder(table, holder);
        table_unsigned_if(table, holder_is_task(waker), holder_tid(waker));
        table_text(table, holder_name(waker));
        view_end_row(view);
    }
}

static void print_delay_heading(const struct explanation *explanation)
{
    const struct interval *delay = &explanation->delay.interval;
    const struct holder *waker = &explanation->delay.waker;
    char phrase[PHRASE_ROOM], time[NUMBER_ROOM];
    struct line line = {.indent = 2};
    line_add(&line, "", holder_describe(phrase, "", &explanation->delay.task, true));
    snprintf(phrase, sizeof phrase,
             delay->state == INTERRUPTED ? "was interrupted for %s ms" : "waited %s ms",
             time_text(time, delay->duration, 3));
    line_add(&line, " ", phrase);
    snprintf(phrase, sizeof phrase, "from %s s,", time_text(time, delay->start, 6));
    line_add(&line, " ", phrase);
    if (explanation->is_throttled)
        line_add(&line, " ", "preempted (throttled)");
    else if (delay->state == INTERRUPTED)
        line_add(&line, " ", "while it ran");
    else if (delay->state != WOKEN)
        line_add(&line, " ", delay->state == PREEMPTED ? "preempted" : "and still waits");
    else if (waker->id == NOBODY_KNOWN)
        line_add(&line, " ", "woken");
    else
        line_add(&line, " ",
                 holder_describe(phrase,
                                 waker->id == FIRST_INTERRUPT ? "woken by an " : "woken by ", waker,
                                 false));
    output_byte('\n');
}

static void print_holding(uint64_t nsec, uint64_t of, const char *where, const char *who)
{
    struct line line = line_of_figures(nsec, of);
    line.indent = 2;
    line_add(&line, "", where);
    line_add(&line, *where ? "  " : "", who);
    output_byte('\n');
}

static void print_delay_paragraph(const struct explanation *explanation)
{
    const size_t shown =
        explanation->holders > PARAGRAPH_LINES ? PARAGRAPH_LINES - 1 : explanation->holders;
    uint64_t rest = explanation->delay.interval.duration;
    char cpu[NUMBER_ROOM], who[PHRASE_ROOM];
    print_delay_heading(explanation);
    for (size_t i = 0; i < shown; i++) {
        const struct holding *holding = &explanation->holdings[i];
        snprintf(cpu, sizeof cpu, "CPU %" PRIu32, holding->cpu);
        print_holding(holding->nsec, explanation->delay.interval.duration, cpu,
                      holder_describe(who, "", &holding->holder, true));
        rest -= holding->nsec;
    }
    snprintf(who, sizeof who, "%zu other holders", explanation->holders - shown);
    if (shown < explanation->holders)
        print_holding(rest, explanation->delay.interval.duration, "", who);
}

void explanation_print(struct view *view, const struct explanation *explanation, bool is_first)
{
    if (view->table.style == STYLE_REPORT) {
        paragraph_begin(view, is_first);
        print_delay_paragraph(explanation);
    } else {
        view_header(view, EXPLANATION_COLUMNS);
        print_delay_rows(view, explanation);
    }
}

/* Chains. */

/* Each cause's name in a table, and its words in a report: alone, and before a holder. */
static const struct {
    const char *name, *alone, *before;
} causes[] = {
    [CAUSE_RAN] = {"ran", "ran", "was interrupted by"},
    [CAUSE_WAITED] = {"waited", "waited", "waited for"},
    [CAUSE_INVERSION] = {"inversion", "", "waited for"},
    [CAUSE_THROTTLED] = {"throttled", "was throttled", "was throttled, and left its CPU to"},
    [CAUSE_LATE] = {"late", "waited for a late timer", "waited for a late timer while"},
    [CAUSE_SLEPT] = {"slept", "slept", "slept until woken by"},
    [CAUSE_BLOCKED] = {"slept", "slept uninterruptibly", "slept uninterruptibly until woken by"},
    [CAUSE_OVERRUN] = {"overrun", "waited", "was held up by"},
    [CAUSE_SLACK] = {"slack", "slept on, as its timer's slack allows", ""},
    [CAUSE_UNKNOWN] = {"unknown", "did what the trace does not show", ""},
};

static void print_chain_rows(const struct view *view, const struct chain *chain)
{
    struct buffer text = {0};
    const struct table_writer *table = &view->table;
    for (const struct part *part = chain->parts; part < chain->parts + chain->count; part++) {
        const struct holder *via = chain_vias(chain) + part->first_via;
        text.len = 0;
        for (size_t i = 0; i < part->via_count; i++) {
            char label[LABEL_ROOM];
            buffer_add(&text, i > 0 ? SLICE(">") : SLICE(""));
            buffer_add(&text, holder_label(&via[i], label));
        }
        table_unsigned(table, chain->head.interval.start);
        table_unsigned(table, chain->head.interval.duration);
        table_holder(table, &chain->head.task);
        table_unsigned(table, part->nsec);
        table_plain(table, slice_of(causes[part->cause].name));
        table_text(table, buffer_slice(&text));
        table_unsigned_if(table, part->cpu != NO_CPU, part->cpu);
        table_holder(table, &part->holder);
        view_end_row(view);
    }
    free(text.at);
}

/* Whether the holder is the task that the part is about. */
static bool holds_itself(const struct chain *chain, const struct part *part)
{
    const struct holder *last = part->via_count > 0
                                    ? chain_vias(chain) + part->first_via + part->via_count - 1
                                    : &chain->head.task;
    return part->holder.id == last->id;
}

/* Whether the holder goes without saying: there is none, or it is the task that ran. */
static bool has_no_other_holder(const struct chain *chain, const struct part *part)
{
    return part->holder.id == NOBODY_KNOWN ||
           (part->cause == CAUSE_RAN && holds_itself(chain, part));
}

static void print_frame(const struct holder *holder, char end)
{
    const struct slice name = holder_name(holder);
    for (size_t i = 0; i < name.len; i++)
        output_commit(
            put_visible(output_room(ESCAPE_ROOM), (char)(name.at[i] == ';' ? ':' : name.at[i])));
    output_byte(end);
}

void chain_print_folded(const struct chain *chain)
{
    for (const struct part *part = chain->parts; part < chain->parts + chain->count; part++) {
        print_frame(&chain->head.task, ';');
        for (size_t i = 0; i < part->via_count; i++)
            print_frame(chain_vias(chain) + part->first_via + i, ';');
        output_text(slice_of(causes[part->cause].name));
        output_byte(' ');
        if (!has_no_other_holder(chain, part))
            print_frame(&part->holder, ' ');
        output_commit(put_unsigned(output_room(NUMBER_ROOM), part->nsec));
        output_byte('\n');
    }
}

static void print_chain_heading(const struct head *head)
{
    char phrase[PHRASE_ROOM], time[NUMBER_ROOM];
    struct line line = {.indent = 2};
    line_add(&line, "", holder_describe(phrase, "", &head->task, true));
    snprintf(phrase, sizeof phrase,
             head->is_cycle                                     ? "took %s ms,"
             : head->interval.state == SLEEPING_UNINTERRUPTIBLY ? "slept uninterruptibly for %s ms"
                                                                : "slept %s ms",
             time_text(time, head->interval.duration, 3));
    line_add(&line, " ", phrase);
    snprintf(phrase, sizeof phrase, head->is_cycle ? "due at %s s" : "from %s s",
             time_text(time, head->interval.start, 6));
    line_add(&line, " ", phrase);
    output_byte('\n');
}

/* The CPU and the holder of an overrun tell what the earlier work did. */
static struct part earlier_work(const struct chain *chain, struct part part)
{
    if (part.holder.id == NOBODY_KNOWN)
        part.cause = CAUSE_UNKNOWN;
    else if (part.cpu == NO_CPU)
        part.cause = CAUSE_SLEPT;
    else if (holds_itself(chain, &part))
        part.cause = CAUSE_RAN;
    return part;
}

static void print_cause(struct line *line, const char *space, const struct chain *chain,
                        const struct part *part)
{
    const struct holder *holder = &part->holder;
    char phrase[PHRASE_ROOM];
    if (has_no_other_holder(chain, part)) {
        line_add(line, space, causes[part->cause].alone);
    } else if (part->cause == CAUSE_LATE && holds_itself(chain, part)) {
        line_add(line, space, "still had its CPU after its timer was due");
    } else if (holder_is_own_timer(holder)) {
        line_add(line, space, "slept on its timer");
    } else if (holder->id == IDLE_HOLDER) {
        line_add(line, space, causes[part->cause].alone);
        snprintf(phrase, sizeof phrase, "while CPU %" PRIu32 " was idle", part->cpu);
        line_add(line, " ", phrase);
    } else {
        line_add(line, space, causes[part->cause].before);
        line_add(line, " ",
                 holder_describe(phrase, holder->id == FIRST_INTERRUPT ? "an " : "", holder, true));
        if (part->cause == CAUSE_LATE)
            line_add(line, " ", "had the CPU");
    }
}

static void print_part(const struct chain *chain, struct part part)
{
    struct line line = line_of_figures(part.nsec, chain->head.interval.duration);
    char phrase[PHRASE_ROOM];
    const char *space = "";
    if (part.cause == CAUSE_OVERRUN) {
        line_add(&line, "", part.via_count > 0 ? "overran: earlier," : "overran: earlier, it");
        part = earlier_work(chain, part);
        space = " ";
    }
    for (size_t i = 0; i < part.via_count; i++, space = " ")
        line_add(&line, space,
                 holder_describe(phrase, i > 0 ? "> " : "", chain_vias(chain) + part.first_via + i,
                                 false));
    print_cause(&line, space, chain, &part);
    if (part.cause == CAUSE_INVERSION) {
        line_add(&line, "", ":");
        line_add(&line, " ", "inversion");
    }
    output_byte('\n');
}

static void print_chain_paragraph(const struct chain *chain)
{
    const uint64_t whole = chain->head.interval.duration,
                   hundredth = whole / 100 + (whole % 100 > 0);
    uint64_t rest = whole;
    size_t shown = 0;
    print_chain_heading(&chain->head);
    for (; shown < chain->count &&
           (shown + 1 == chain->count ||
            (shown < PARAGRAPH_LINES - 1 && chain->parts[shown].nsec >= hundredth));
         rest -= chain->parts[shown++].nsec)
        print_part(chain, chain->parts[shown]);
    if (shown == chain->count)
        return;
    line_of_figures(rest, whole);
    output_format("%zu %s\n", chain->count - shown,
                  chain->parts[shown].nsec < hundredth ? "parts of under 1% each" : "other parts");
}

void chain_print(struct view *view, const struct chain *chain, bool is_first)
{
    if (view->table.style == STYLE_REPORT) {
        paragraph_begin(view, is_first);
        print_chain_paragraph(chain);
    } else {
        view_header(view, CHAIN_COLUMNS);
        print_chain_rows(view, chain);
    }
}
