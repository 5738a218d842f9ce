/* Finding out how a table is laid out. */
#ifndef TABLE_LAYOUT_H
#define TABLE_LAYOUT_H

#include "bin/table/cells.h"
#include "common/input.h"

/* Looking at the lines that come next, without reading them. */

/* A line among the unread bytes. It is valid until the input is asked for more. */
struct peeked {
    struct slice text;
    struct slice rest;  /* the whole lines after it that are in reach */
    struct slice above; /* the comments and empty lines that peek_plain passed on the way to it */
};

/*
 * Waits until that many plain lines are at hand, which are those that are neither empty nor a
 * comment, or as many as can be kept. Returns the place before the first line.
 */
struct peeked peek_ahead(struct input *input, size_t plain_lines);
/* These move to the next line, or the next plain one. False if none is in reach. */
bool peek_next(struct peeked *line);
bool peek_plain(struct peeked *line);
/* Lengthens a line that leaves a quote open, up to the end of the line that closes it. */
bool peek_to_quote(struct peeked *line);

/* Choosing, from a table's first lines, what parts its cells and how many a row has. */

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

/* What cyclictest and rtla write around the rows of a histogram. */

/* All zeros has seen none. */
struct histogram_notes {
    bool is_histogram;      /* a comment above the rows says so */
    bool in_footer;         /* the rows are over, until another histogram begins */
    struct tally overflows; /* the lines that say that values were left out */
    /* rtla's rows are the low edges of buckets, and so is osnoise's maximum. */
    bool is_osnoise, has_read_maxima;
    uint64_t maximum; /* by the footer, or 0 */
};

/* Of a table that does not call itself a histogram, only comments and these rows can be notes. */
static inline bool histogram_may_be_overflow(const char *row)
{
    return row[strlen("over")] == ':' && (*row | 0x20) == 'o';
}

/* Takes note of any line of the table. */
void histogram_notes_read(struct histogram_notes *notes, struct slice text, uint64_t line,
                          bool is_below_row);

/* Takes note of a line of the footer, for the counts in that column. */
void histogram_notes_read_maximum(struct histogram_notes *notes, const struct cells *cells,
                                  size_t column);

/* Finding where a table begins, and its header. */

struct table_layout {
    bool padded; /* the header has spaces around its names */
    size_t width;
    struct buffer header; /* for the caller to free; empty if there is none */
    struct tally titles;
    uint64_t titles_with_value; /* which may be rows, if there is no header */
    struct histogram_notes histogram;
};

/*
 * Reads up to the first row, and leaves the header or else that row in the cells. The header is the
 * first line that names a wanted column. If all are given by number, and the first of them holds a
 * number, there is no header.
 * The width is 0 if there is no table, which is an error unless the input is empty.
 */
struct table_layout header_read(struct input *input, struct wanted wanted, struct cells *cells);
/* Fails the input for a wanted column that is not among the names. */
bool header_lacks(struct input *input, uint64_t line, struct wanted wanted, struct slice names);

#endif
