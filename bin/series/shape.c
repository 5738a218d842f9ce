/* Telling the two tables of slices apart, and reading their keywords. */
#include "bin/series/shape.h"

enum { KINDS = SLEEPING_UNINTERRUPTIBLY + 1 };

static const struct slice ops[KINDS] = {[RUNNING] = SLICE_INIT("SCHED"),
                                        SLICE_INIT("READ"),
                                        SLICE_INIT("WRITE"),
                                        SLICE_INIT("START"),
                                        SLICE_INIT("EXIT")};

static const struct shape dtrace = {"wall_nsec", "cpu_nsec", "op", ops, false};
static const struct shape timeline = {"start_nsec", "duration_nsec", "state", state_names, true};

const struct shape *shape_open(struct table_reader *table, struct input *input)
{
    const char *const names[] = {dtrace.time,   dtrace.duration,   dtrace.kind,
                                 timeline.time, timeline.duration, timeline.kind};
    if (!table_open(table, input, names, COUNT(names)))
        return NULL;
    const bool is_timeline =
        table_has_column(table, timeline.time) ||
        (table_has_column(table, timeline.kind) && !table_has_column(table, dtrace.time));
    return is_timeline ? &timeline : &dtrace;
}

enum state shape_state(const struct shape *shape, const struct table_reader *table, size_t column)
{
    const size_t kind =
        RUNNING + table_keyword(table, column, shape->kinds + RUNNING, KINDS - RUNNING);
    return kind < KINDS && shape->kinds[kind].len > 0 ? (enum state)kind : UNKNOWN;
}

void shape_note_no_slice(const struct shape *shape, unsigned states, const char *file)
{
    struct buffer names = {0};
    for (enum state state = RUNNING; state <= SLEEPING_UNINTERRUPTIBLY; state++) {
        if (states >> state & 1) {
            buffer_add(&names, names.len > 0 ? SLICE(" or ") : SLICE(""));
            buffer_add(&names, shape->kinds[state]);
        }
    }
    report_note((struct place){file, 0}, "there is no slice, as no row's %s is %s%s", shape->kind,
                names.at, shape->is_timeline ? "; choose others with --state" : "");
    free(names.at);
}
