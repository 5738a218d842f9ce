/* Printing a delay with its causes. */
#include "bin/blame/report.h"

#include "bin/sched/damage.h"

#include <inttypes.h>
#include <stdio.h>

void print_rows(const struct view *view, const struct explanation *explanation)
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

static void print_heading(const struct explanation *explanation)
{
    const struct interval *delay = &explanation->delay.interval;
    const struct holder *waker = &explanation->delay.waker;
    char phrase[PHRASE_ROOM], time[NUMBER_ROOM];
    struct line line = {.indent = 2};
    line_add(&line, "", holder_describe(phrase, "", &explanation->delay.task, true));
    snprintf(phrase, sizeof phrase, "waited %s ms", time_text(time, delay->duration, 3));
    line_add(&line, " ", phrase);
    snprintf(phrase, sizeof phrase, "from %s s,", time_text(time, delay->start, 6));
    line_add(&line, " ", phrase);
    if (explanation->is_throttled)
        line_add(&line, " ", "preempted (throttled)");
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

void print_paragraph(const struct explanation *explanation)
{
    const size_t shown =
        explanation->holders > PARAGRAPH_LINES ? PARAGRAPH_LINES - 1 : explanation->holders;
    uint64_t rest = explanation->delay.interval.duration;
    char cpu[NUMBER_ROOM], who[PHRASE_ROOM];
    print_heading(explanation);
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
