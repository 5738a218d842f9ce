/* Printing a delay with its causes. */
#include "bin/blame/report.h"

#include "bin/sched/damage.h"

#include <inttypes.h>
#include <stdio.h>

enum { COLUMNS = 80, PHRASE_ROOM = 128 };

void print_rows(const struct view *view, const struct explanation *explanation)
{
    const struct table_writer *table = &view->table;
    const struct holder *waker = &explanation->delay.waker;
    for (size_t i = 0; i < explanation->delay.count; i++) {
        const struct share *share = &explanation->shares[i];
        const struct holder *holder = &share->holder;
        table_unsigned(table, explanation->delay.interval.start);
        table_unsigned(table, explanation->delay.interval.duration);
        table_plain(table, state_name(explanation->delay.interval.state));
        table_unsigned(table, holder_tid(&explanation->delay.task));
        table_prio(table, true, explanation->delay.task.prio);
        table_text(table, holder_name(&explanation->delay.task));
        table_unsigned(table, share->nsec);
        table_unsigned(table, share->cpu);
        table_unsigned_if(table, holder_is_task(holder), holder_tid(holder));
        table_prio(table, holder_has_prio(holder), holder->prio);
        table_text(table, holder_name(holder));
        table_unsigned_if(table, holder_is_task(waker), holder_tid(waker));
        table_text(table, holder_name(waker));
        view_end_row(view);
    }
}

/*
 * Prints the phrase after `space`, or on a line of its own if it does not fit. Returns the column.
 */
static size_t print_phrase(size_t column, const char *space, const char *phrase)
{
    if (column + strlen(space) + strlen(phrase) > COLUMNS) {
        output_text(SLICE("\n  "));
        column = 2;
        space = "";
    }
    output_format("%s%s", space, phrase);
    return column + strlen(space) + strlen(phrase);
}

/* name:tid, with control bytes escaped, and a name cut that would not leave room for the rest. */
static const char *describe(char text[PHRASE_ROOM], const char *before, const struct holder *holder,
                            bool with_prio)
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
        snprintf(to, NUMBER_ROOM + 8, with_prio ? ":%" PRIu32 " (prio %" PRId32 ")" : ":%" PRIu32,
                 holder_tid(holder), holder->prio);
    return text;
}

static void print_heading(const struct explanation *explanation)
{
    const struct interval *delay = &explanation->delay.interval;
    const struct holder *waker = &explanation->delay.waker;
    char phrase[PHRASE_ROOM], time[NUMBER_ROOM];
    size_t column = print_phrase(0, "", describe(phrase, "", &explanation->delay.task, true));
    snprintf(phrase, sizeof phrase, "waited %s ms", time_text(time, delay->duration, 3));
    column = print_phrase(column, " ", phrase);
    snprintf(phrase, sizeof phrase, "from %s s,", time_text(time, delay->start, 6));
    column = print_phrase(column, " ", phrase);
    if (explanation->is_throttled)
        print_phrase(column, " ", "preempted (throttled)");
    else if (delay->state != WOKEN)
        print_phrase(column, " ", delay->state == PREEMPTED ? "preempted" : "and still waits");
    else if (waker->id == NOBODY_KNOWN)
        print_phrase(column, " ", "woken");
    else
        print_phrase(column, " ",
                     describe(phrase, waker->id == FIRST_INTERRUPT ? "woken by an " : "woken by ",
                              waker, false));
    output_byte('\n');
}

static void print_share(uint64_t nsec, uint64_t of, const char *where, const char *who)
{
    char time[NUMBER_ROOM], percent[NUMBER_ROOM], figures[PHRASE_ROOM];
    uint64_t per_mille = 0;
    scale_rounded(nsec, 1000, of, &per_mille);
    *put_fixed(percent, per_mille, 1) = '\0';
    snprintf(figures, sizeof figures, "%10s ms %5s%%  %s", time_text(time, nsec, 3), percent,
             where);
    print_phrase(print_phrase(0, "", figures), *where ? "  " : "", who);
    output_byte('\n');
}

void print_paragraph(const struct explanation *explanation)
{
    const size_t shown =
        explanation->holders > PARAGRAPH_LINES ? PARAGRAPH_LINES - 1 : explanation->holders;
    uint64_t rest = explanation->delay.interval.duration;
    char cpu[NUMBER_ROOM], who[PHRASE_ROOM];
    print_heading(explanation);
    for (size_t i = 0; i < shown; i++) {
        const struct share *share = &explanation->shares[i];
        snprintf(cpu, sizeof cpu, "CPU %" PRIu32, share->cpu);
        print_share(share->nsec, explanation->delay.interval.duration, cpu,
                    describe(who, "", &share->holder, true));
        rest -= share->nsec;
    }
    snprintf(who, sizeof who, "%zu other holders", explanation->holders - shown);
    if (shown < explanation->holders)
        print_share(rest, explanation->delay.interval.duration, "", who);
}
