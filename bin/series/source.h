/* Reading the two tables that hold slices of CPU time: sched-timeline's, and DTrace's. */
#ifndef SERIES_SOURCE_H
#define SERIES_SOURCE_H

#include "bin/sched/state.h"
#include "bin/series/clock.h"
#include "bin/table/reader.h"

/* The names that one of the two has for its columns, and for the kinds of its rows. */
struct shape {
    const char *time, *duration, *kind;
    const struct slice *kinds; /* by state */
    size_t kind_count;
    bool time_is_start;
};

struct source {
    struct table_reader table;
    const struct shape *shape;
    unsigned states; /* whose rows are the slices */
    size_t time_column, duration_column, kind_column;
    struct clock_reader clock;
    struct tally unknown_kinds;
    /* The kind of a running task, which fits in the upper bytes of a word. */
    uint64_t running_word;
    size_t running_len;
};

struct source_row {
    int64_t end, duration;
    bool is_slice;
};

/* False if the input is empty, or is neither table. The source must be closed in any case. */
bool source_open(struct source *source, struct input *input, unsigned states);
/* Gives the warnings, and says why if no row was a slice. */
void source_close(struct source *source, bool had_slice);
/* These read any cell at all. The second is false if it passed over the row. */
enum state source_any_kind(const struct source *source);
bool source_any_nsec(struct table_reader *table, size_t column, int64_t *nsec);

static inline uint64_t upper_bytes(const char *text, size_t len)
{
    return load64(text, LITTLE) << (64 - 8 * len);
}

static inline enum state source_kind(const struct source *source)
{
    const struct slice cell = table_raw_cell(&source->table, source->kind_column);
    return cell.len == source->running_len && upper_bytes(cell.at, cell.len) == source->running_word
               ? RUNNING
               : source_any_kind(source);
}

static inline bool source_nsec(struct source *source, size_t column, int64_t *nsec)
{
    int64_t other = 0;
    if (table_digits(&source->table, column, nsec))
        return true;
    const bool read = source_any_nsec(&source->table, column, &other);
    *nsec = other;
    return read;
}

static inline bool source_time(struct source *source, int64_t *nsec)
{
    const struct slice cell = table_raw_cell(&source->table, source->time_column);
    uint64_t digits = 0;
    if (!clock_parse(&source->clock, cell, &digits) || digits > INT64_MAX)
        return source_nsec(source, source->time_column, nsec);
    *nsec = (int64_t)digits;
    return true;
}

/* Reads the row that table_next has found. False if it must be passed over. */
static inline bool source_read(struct source *source, struct source_row *row)
{
    struct table_reader *table = &source->table;
    const bool time_is_start = source->shape->time_is_start;
    const enum state kind = source_kind(source);
    *row = (struct source_row){.is_slice = source->states >> kind & 1};
    if (!source_time(source, &row->end) ||
        ((row->is_slice || time_is_start) &&
         !source_nsec(source, source->duration_column, &row->duration)))
        return false;
    if (row->duration < 0 ||
        (time_is_start && __builtin_add_overflow(row->end, row->duration, &row->end)))
        return table_reject(table, source->duration_column);
    if (kind == UNKNOWN)
        tally_add(&source->unknown_kinds, table->input->line,
                  table_word(table, source->kind_column));
    return true;
}

#endif
