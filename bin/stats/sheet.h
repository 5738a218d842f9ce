/* Rows of cells: written at once as a table, or gathered and lined up as a report. */
#ifndef STATS_SHEET_H
#define STATS_SHEET_H

#include "bin/stats/wide.h"
#include "common/table-writer.h"

struct sheet_cell {
    size_t end; /* in sheet.text */
    bool is_text, ends_row;
};

/* Set the table, and leave the rest zero. */
struct sheet {
    struct table_writer table;
    struct buffer text;
    ARRAY(struct sheet_cell) cells;
    ARRAY(size_t) widths;
    size_t column;
};

/* In a report, text stands to the left and numbers and their headings to the right. */
void sheet_text(struct sheet *sheet, struct slice text);
void sheet_heading(struct sheet *sheet, const char *name);
void sheet_number(struct sheet *sheet, struct wide value);
void sheet_end_row(struct sheet *sheet);
/* Prints the report, if it is one. */
void sheet_finish(struct sheet *sheet);

#endif
