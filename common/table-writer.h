/* Writing a table, one line for each record: cells in order, then table_end_row. */
#ifndef COMMON_TABLE_WRITER_H
#define COMMON_TABLE_WRITER_H

#include "common/memory.h"
#include "common/number.h"
#include "common/output.h"

enum table_style { STYLE_REPORT, STYLE_CSV, STYLE_TSV };

/* A spreadsheet takes a CSV cell that starts with one of these for a formula, or drops the '. */
#define FORMULA_STARTS "=+-@'"

struct table_writer {
    enum table_style style; /* a report is the program's own to print */
    bool no_header;
};

static inline char table_separator(const struct table_writer *table)
{
    return table->style == STYLE_CSV ? ',' : '\t';
}

/* Every cell is written with a separator after it; the row's last becomes the newline. */
static inline void table_end_cell(const struct table_writer *table, char *end)
{
    *end = table_separator(table);
    output_commit(end + 1);
}

static inline void table_end_row(void)
{
    output.bytes[output.len - 1] = '\n';
}

static inline void table_unsigned(const struct table_writer *table, uint64_t value)
{
    table_end_cell(table, put_unsigned(output_room(NUMBER_ROOM), value));
}

/* An empty cell unless the value is `known`. */
static inline void table_unsigned_if(const struct table_writer *table, bool known, uint64_t value)
{
    char *to = output_room(NUMBER_ROOM);
    table_end_cell(table, known ? put_unsigned(to, value) : to);
}

/* A cell that needs no escape: a keyword, a number, or what table_encode made. */
static inline void table_plain(const struct table_writer *table, struct slice cell)
{
    output_text(cell);
    table_end_cell(table, output_room(1));
}

/* Any bytes at all. They stay one cell, and stay text in a spreadsheet. */
void table_text(const struct table_writer *table, struct slice text);
/* Adds to `cell` what table_text would write, for a cell that is kept or that many rows repeat. */
void table_encode(const struct table_writer *table, struct slice text, struct buffer *cell);
/* The same, but a number stays a number. */
void table_encode_value(const struct table_writer *table, struct slice text, struct buffer *cell);
/* Writes the comma-separated `names` and ends the row, unless the header is unwanted. */
void table_header(const struct table_writer *table, const char *names);

#endif
