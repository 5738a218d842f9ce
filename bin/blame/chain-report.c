/* Printing a chain. */
#include "bin/blame/chain-report.h"

#include "bin/sched/damage.h"

#include <inttypes.h>
#include <stdio.h>

/* Each cause's name, and how a report says it: without a holder, and before one. */
static const struct {
    const char *name, *alone, *before;
} causes[] = {
    [CAUSE_RAN] = {"ran", "ran", "was interrupted by"},
    [CAUSE_WAITED] = {"waited", "waited", "waited for"},
    [CAUSE_INVERSION] = {"inversion", "", "waited for"},
    [CAUSE_THROTTLED] = {"throttled", "was throttled", "was throttled, and left its CPU to"},
    [CAUSE_LATE] = {"late", "its timer was late", "its timer was late, behind"},
    [CAUSE_SLEPT] = {"slept", "slept", "slept until woken by"},
    [CAUSE_OVERRUN] = {"overrun", "overran: it was still at work on the cycle before", ""},
    [CAUSE_SLACK] = {"slack", "its timer's slack let it fire later", ""},
    [CAUSE_UNKNOWN] = {"unknown", "did what the trace does not show", ""},
};

void chain_print_rows(const struct view *view, const struct chain *chain, struct buffer *text)
{
    const struct table_writer *table = &view->table;
    for (const struct part *part = chain->parts; part < chain->parts + chain->count; part++) {
        const struct holder *via = chain_vias(chain) + part->first_via;
        text->len = 0;
        for (size_t i = 0; i < part->via_count; i++) {
            char label[LABEL_ROOM];
            buffer_add(text, i > 0 ? SLICE(">") : SLICE(""));
            buffer_add(text, holder_label(&via[i], label));
        }
        table_unsigned(table, chain->head.interval.start);
        table_unsigned(table, chain->head.interval.duration);
        table_holder(table, &chain->head.task);
        table_unsigned(table, part->nsec);
        table_plain(table, slice_of(causes[part->cause].name));
        table_text(table, buffer_slice(text));
        table_unsigned_if(table, part->cpu != NO_CPU, part->cpu);
        table_holder(table, &part->holder);
        view_end_row(view);
    }
}

/* Whether the holder goes without saying: there is none, or it is the task that ran. */
static bool has_no_other_holder(const struct chain *chain, const struct part *part)
{
    const struct holder *last = part->via_count > 0
                                    ? chain_vias(chain) + part->first_via + part->via_count - 1
                                    : &chain->head.task;
    return part->holder.id == NOBODY_KNOWN ||
           (part->cause == CAUSE_RAN && part->holder.id == last->id);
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

static void print_heading(const struct head *head)
{
    char phrase[PHRASE_ROOM], time[NUMBER_ROOM];
    struct line line = {.indent = 2};
    line_add(&line, "", holder_describe(phrase, "", &head->task, true));
    snprintf(phrase, sizeof phrase, head->is_cycle ? "took %s ms," : "slept %s ms",
             time_text(time, head->interval.duration, 3));
    line_add(&line, " ", phrase);
    snprintf(phrase, sizeof phrase, head->is_cycle ? "due at %s s" : "from %s s",
             time_text(time, head->interval.start, 6));
    line_add(&line, " ", phrase);
    output_byte('\n');
}

static void print_cause(struct line *line, const char *space, const struct chain *chain,
                        const struct part *part)
{
    const struct holder *holder = &part->holder;
    char phrase[PHRASE_ROOM];
    if (has_no_other_holder(chain, part)) {
        line_add(line, space, causes[part->cause].alone);
    } else if (holder_is_own_timer(holder)) {
        line_add(line, space, "slept on its timer");
    } else if (holder->id == IDLE_HOLDER) {
        snprintf(phrase, sizeof phrase, "%s while CPU %" PRIu32 " was idle",
                 causes[part->cause].alone, part->cpu);
        line_add(line, space, phrase);
    } else {
        line_add(line, space, causes[part->cause].before);
        line_add(line, " ",
                 holder_describe(phrase, holder->id == FIRST_INTERRUPT ? "an " : "", holder, true));
    }
}

void chain_print_paragraph(const struct chain *chain)
{
    const size_t shown = chain->count > PARAGRAPH_LINES ? PARAGRAPH_LINES - 1 : chain->count;
    const uint64_t whole = chain->head.interval.duration;
    uint64_t rest = whole;
    char phrase[PHRASE_ROOM];
    print_heading(&chain->head);
    for (const struct part *part = chain->parts; part < chain->parts + shown; part++) {
        struct line line = line_of_figures(part->nsec, whole);
        for (size_t i = 0; i < part->via_count; i++)
            line_add(&line, i > 0 ? " " : "",
                     holder_describe(phrase, i > 0 ? "> " : "",
                                     chain_vias(chain) + part->first_via + i, false));
        print_cause(&line, part->via_count > 0 ? " " : "", chain, part);
        if (part->cause == CAUSE_INVERSION)
            line_add(&line, ": ", "inversion");
        output_byte('\n');
        rest -= part->nsec;
    }
    if (shown == chain->count)
        return;
    line_of_figures(rest, whole);
    output_format("%zu other parts\n", chain->count - shown);
}
