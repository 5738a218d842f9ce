/* Splitting a line of a table into its cells. */
#ifndef TABLE_CELLS_H
#define TABLE_CELLS_H

#include "common/memory.h"

struct form {
    char separator;     /* a space stands for any run of blanks */
    bool quoting;       /* cells may be in quotes */
    bool follows_comma; /* the separator is a tab, and a comma before that is part of it */
    /* With blanks, a row of another width is given this one where its words allow. */
    size_t width;
    bool ends_in_text; /* only the last column is text, and takes any further words */
    bool has_colons;   /* some cells end in a colon, which the next may touch */
};

/* Set the form, and leave the rest zero. */
struct cells {
    struct form form;
    struct slice row;
    ARRAY(uint32_t) starts; /* of the row's cells, and of one more after the last */
    struct buffer parted;   /* the row, if blanks had to be put in, or commas taken out */
};

/* Whether the row has a tab, a comma or a semicolon that is in no quoted word. */
bool has_separator(struct slice row);
/* Whether the text has commas, and each is between two digits. */
bool has_decimal_commas(struct slice text);

void cells_free(struct cells *cells);
/* False if a quote is not closed. */
bool cells_split(struct cells *cells, struct slice row);

static inline size_t cells_count(const struct cells *cells)
{
    return cells->starts.len - 1;
}

/* The same, less the empty ones at the row's end. */
size_t cells_filled(const struct cells *cells);

static inline struct slice cells_raw(const struct cells *cells, size_t column)
{
    const uint32_t *start = cells->starts.at + column;
    return (struct slice){cells->row.at + start[0], start[1] - start[0] - 1};
}

bool cells_in_quotes(const struct cells *cells, struct slice cell);
/* A number or a keyword, without the spaces and quotes around it. */
struct slice cells_word(const struct cells *cells, size_t column);
bool cells_is_number(const struct cells *cells, size_t column);
bool cells_have_number(const struct cells *cells);
/* How many cells are that name, in any letter case. Sets *column to the last. */
size_t cells_named(const struct cells *cells, struct slice name, size_t *column);

#endif
