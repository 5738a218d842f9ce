/* Telling the two tables of slices apart, and reading their unusual cells. */
#include "bin/series/source.h"

static const struct slice ops[] = {[RUNNING] = SLICE_INIT("SCHED"),
                                   SLICE_INIT("READ"),
                                   SLICE_INIT("WRITE"),
                                   SLICE_INIT("START"),
                                   SLICE_INIT("EXIT")};

static const struct shape dtrace = {"wall_nsec", "cpu_nsec", "op", ops, COUNT(ops), false};
static const struct shape timeline = {"start_nsec", "duration_nsec",    "state",
                                      state_names,  COUNT(state_names), true};

static const struct shape *shape_of(struct table_reader *table)
{
    const bool is_timeline =
        table_has_column(table, timeline.time) ||
        (table_has_column(table, timeline.kind) && !table_has_column(table, dtrace.time));
    return is_timeline ? &timeline : &dtrace;
}

bool source_open(struct source *source, struct input *input, unsigned states)
{
    const char *const names[] = {dtrace.time,   dtrace.duration,   dtrace.kind,
                                 timeline.time, timeline.duration, timeline.kind};
    struct table_reader *table = &source->table;
    *source = (struct source){.states = states};
    if (!table_open(table, input, (struct wanted){names, COUNT(names), NULL})) {
        if (input->state == INPUT_ENDED)
            report_note((struct place){input->name, 0}, "the input is empty");
        return false;
    }
    const struct shape *shape = source->shape = shape_of(table);
    if (!table_column(table, shape->time, &source->time_column) ||
        !table_column(table, shape->kind, &source->kind_column) ||
        !table_column(table, shape->duration, &source->duration_column))
        return false;
    if (shape == &dtrace && states != 1U << RUNNING)
        return input_fail(input, 0,
                          "this table has no states; --state is for the rows of sched-timeline");
    table->value_column = &source->duration_column;
    const struct slice running = shape->kinds[RUNNING];
    char word[8] = "";
    source->running_word = upper_bytes(memcpy(word, running.at, running.len), running.len);
    source->running_len = running.len;
    return true;
}

/* "12.0" will do, but "12.000" may be twelve thousand. */
bool source_any_nsec(struct table_reader *table, size_t column, int64_t *nsec)
{
    struct decimal value;
    if (!parse_decimal(table_word(table, column), &value) || value.exponent != 0 || value.rounded ||
        value.digits > INT64_MAX || slice_ends(table_word(table, column), SLICE(".000")))
        return table_reject(table, column);
    *nsec = value.negative ? -(int64_t)value.digits : (int64_t)value.digits;
    return true;
}

enum state source_any_kind(const struct source *source)
{
    const struct shape *shape = source->shape;
    const size_t kind =
        RUNNING + table_keyword(&source->table, source->kind_column, shape->kinds + RUNNING,
                                shape->kind_count - RUNNING);
    return kind < shape->kind_count ? (enum state)kind : UNKNOWN;
}

static void note_no_slice(const struct source *source)
{
    const struct shape *shape = source->shape;
    struct buffer names = {0};
    for (enum state state = RUNNING; state <= SLEEPING_UNINTERRUPTIBLY; state++) {
        if (source->states >> state & 1) {
            buffer_add(&names, names.len > 0 ? SLICE(" or ") : SLICE(""));
            buffer_add(&names, shape->kinds[state]);
        }
    }
    report_note((struct place){source->table.input->name, 0},
                "there is no slice, as no row's %s is %s%s", shape->kind, names.at,
                shape == &timeline ? "; choose others with --state" : "");
    free(names.at);
}

void source_close(struct source *source, bool had_slice)
{
    struct table_reader *table = &source->table;
    report_tally(table->input->name, &source->unknown_kinds,
                 "a row of an unknown kind was not counted; slices are SCHED or RUNNING");
    if (table->rows_seen > 0 && !had_slice && table_unread(table) == 0 &&
        table->input->state != INPUT_FAILED)
        note_no_slice(source);
    table_close(table);
}
