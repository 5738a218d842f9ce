/* Choosing, from a table's first lines, what parts its cells and how many a row has. */
#ifndef TABLE_FORM_H
#define TABLE_FORM_H

#include "bin/table/cells.h"
#include "bin/table/lookahead.h"

enum { FIRST_LINES = 20 };

/* The columns that a program looks for, each a name or a number. The first holds the values. */
struct wanted {
    const char *const *columns;
    size_t count;
    const char *remedy; /* for a table that has none of them; NULL if the user named them */
};

/* The column's number from 1, or 0 if it is given by name. */
size_t column_number(const char *column);
/* How many of the wanted columns the row names. */
size_t wanted_names(struct wanted wanted, const struct cells *cells);

/* Splits the row at the commas, semicolons or tabs that it shows. False if a quote is open. */
bool form_split(struct cells *cells, struct slice row);
/*
 * Sets the cells up for a table that begins at that line, and splits the line, which grows if it
 * has a quoted line break. False if it does not fit that table.
 */
bool form_choose(struct cells *cells, struct peeked *first, struct wanted wanted);

#endif
