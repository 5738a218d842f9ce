/* Reading a table, as these programs write it and as spreadsheets and people save it. */
#ifndef COMMON_TABLE_READER_H
#define COMMON_TABLE_READER_H

#include "common/input.h"
#include "common/memory.h"
#include "common/number.h"

struct table_reader {
    struct input *input;
    char separator;
    bool quoting; /* cells may be in quotes */
    bool padded;  /* the header has spaces around its names */
    bool pending; /* the row in hand has yet to be handed out */
    struct buffer header;
    size_t width;
    struct slice row;
    ARRAY(uint32_t) starts; /* of the row's cells, and of one more after the last */
    size_t last_wanted;     /* the highest column that table_column gave */
    struct buffer text;
    struct tally titles, misshapen, unreadable;
};

/*
 * Finds the header: the first line that has one of the `count` columns, each a name or a number
 * from 1. If all are numbers, and the first of them holds a number, there is no header.
 * False if there is no table, which is an error unless the input is empty.
 */
bool table_open(struct table_reader *table, struct input *input, const char *const *columns,
                size_t count);
/* Gives the warnings. */
void table_close(struct table_reader *table);
/* These are for use before the first row. table_column fails the input if it finds none. */
bool table_has_column(struct table_reader *table, const char *column);
bool table_column(struct table_reader *table, const char *column, size_t *index);
/* The next row that has the header's width. */
bool table_next(struct table_reader *table);

INLINE struct slice table_raw_cell(const struct table_reader *table, size_t column)
{
    const uint32_t *start = table->starts.at + column;
    return (struct slice){table->row.at + start[0], start[1] - start[0] - 1};
}

/* A number or a keyword, without the spaces and quotes around it. */
struct slice table_word(const struct table_reader *table, size_t column);

INLINE bool table_is_keyword(const struct table_reader *table, size_t column, struct slice keyword)
{
    const struct slice cell = table_raw_cell(table, column);
    return slice_equal(cell, keyword) ||
           (cell.len >= keyword.len && slice_equal_any_case(table_word(table, column), keyword));
}

/* The text that was written, valid until the next call. */
struct slice table_read_text(struct table_reader *table, size_t column);
/* Counts the cell as one that cannot be read exactly. Returns false. */
bool table_reject(struct table_reader *table, size_t column);

/* False, without a warning, if the cell is no number, or its exponent stands for lost digits. */
INLINE bool table_number(const struct table_reader *table, size_t column, struct decimal *value)
{
    const struct slice cell = table_raw_cell(table, column);
    const char *at = cell.at;
    *value = (struct decimal){0};
    return (take_number(&at, &value->digits) && at == slice_end(cell)) ||
           (parse_decimal(table_word(table, column), value) && value->exponent <= 0);
}

/* Splits table->row, for the header's sake too. False if a quote is not closed. */
bool table_split(struct table_reader *table);
/* How many cells the row has, less the empty ones at its end. */
size_t table_filled(const struct table_reader *table);

#endif
