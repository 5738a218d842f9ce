/* Reading a table, as these programs write it and as spreadsheets and people save it. */
#ifndef TABLE_READER_H
#define TABLE_READER_H

#include "bin/table/digits.h"
#include "bin/table/layout.h"
#include "common/map.h"
#include "common/sniff.h"

/* A bit for each of the SCAN_SPAN bytes from `at`. */
struct table_bits {
    const char *at;
    uint64_t separators;
    uint64_t stops; /* newlines and quotes */
};

struct table_reader {
    struct input *input;
    struct table_layout layout;
    struct cells cells;      /* of the row at hand */
    size_t last_wanted;      /* the highest column that table_column gave */
    ARRAY(size_t *) indexes; /* that it set */
    /*
     * The caller points it at one of those. A line that starts with # is a row only if it has a
     * number in that column.
     */
    const size_t *value_column;
    const size_t *weight_column; /* the same, or NULL */
    struct buffer text;
    struct table_bits ahead; /* of the next row, found early so that it need not wait for them */
    /* Whether rows start with numbers, which makes one that starts with # look like a comment. */
    uint64_t rows_seen;
    bool starts_with_text;
    struct tally misshapen, unreadable, missing, hash_rows, hash_comments, thousands;
    bool has_other_header; /* among the misshapen: with the column "file" more, or less */
};

/* Finds the header, as header_read does. False if there is no table. */
bool table_open(struct table_reader *table, struct input *input, struct wanted wanted);
/* Gives the warnings. */
void table_close(struct table_reader *table);
/* How many rows were passed over, but for those that say that they have no value. */
uint64_t table_unread(const struct table_reader *table);
/*
 * These are for use before the first row. table_column fails the input if it finds none. It keeps
 * *index up to date, should the columns change their order.
 */
bool table_has_column(struct table_reader *table, const char *column);
bool table_column(struct table_reader *table, const char *column, size_t *index);
/* table_next for any row at all, a byte at a time. */
bool table_next_any(struct table_reader *table);

static inline struct table_bits table_bits_at(const struct table_reader *table, const char *at)
{
    return (struct table_bits){
        at, scan_span(at, table->cells.form.separator, table->cells.form.separator),
        scan_span(at, '\n', '"')};
}

/* The next row that has the table's width. Finds the ends of an ordinary one's cells at once. */
static inline bool table_next(struct table_reader *table)
{
    struct input *input = table->input;
    const char *row = input->at;
    uint32_t *start = table->cells.starts.at + 1, *const last =
                                                      table->cells.starts.at + table->layout.width;
    struct table_bits ahead = table->ahead;
    uint32_t len = 0;
    if (ahead.at != row)
        return table_next_any(table);
    for (;; len += SCAN_SPAN, ahead = table_bits_at(table, row + len)) {
        uint64_t bits = ahead.separators & (ahead.stops ^ (ahead.stops - 1));
        for (; bits != 0; bits &= bits - 1)
            *start++ = len + (uint32_t)__builtin_ctzll(bits) + 1;
        if (ahead.stops != 0 || start > last)
            break;
    }
    if (start != last)
        return table_next_any(table);
    len += (uint32_t)__builtin_ctzll(ahead.stops);
    const char *stop = row + len, *next = stop + 1;
    while (len > 0 && row[len - 1] == '\r')
        len--;
    /*
     * The general path takes quotes, the last bytes at hand, and any row that may be empty, a
     * comment, an overflow or the header.
     */
    if (*stop == '"' || next >= input->end || (int8_t)*row <= '#' ||
        *row == table->cells.form.separator || histogram_may_be_overflow(row) ||
        (len == table->layout.header.len && (*row | 0x20) == (*table->layout.header.at | 0x20)))
        return table_next_any(table);
    table->ahead = table_bits_at(table, next);
    table->starts_with_text |= *row > '9';
    *last = len + 1;
    table->cells.starts.len = table->layout.width + 1;
    table->cells.row = (struct slice){row, len};
    input->at = next;
    input->line++;
    return true;
}

static inline struct slice table_raw_cell(const struct table_reader *table, size_t column)
{
    return cells_raw(&table->cells, column);
}

static inline struct slice table_word(const struct table_reader *table, size_t column)
{
    return cells_word(&table->cells, column);
}

/* Which of the `count` keywords the cell is, in any letter case; `count` if it is none. */
size_t table_keyword(const struct table_reader *table, size_t column, const struct slice *keywords,
                     size_t count);
/* table_read_text for any cell at all. */
struct slice table_read_text_any(struct table_reader *table, size_t column);

/* The text that was written, valid until the next call. */
static inline struct slice table_read_text(struct table_reader *table, size_t column)
{
    const struct slice cell = table_raw_cell(table, column);
    if (cell.len == 0 || ((uint8_t)*cell.at > '\'' && !is_space(cell.at[cell.len - 1]) &&
                          scan_near(cell.at, slice_end(cell), '\\') == slice_end(cell)))
        return cell;
    return table_read_text_any(table, column);
}

/* Whether the cell is NA or -. */
bool table_says_missing(const struct table_reader *table, size_t column);
/* Passes over a row whose cell cannot be read exactly, or takes it as a header. Always false. */
bool table_reject(struct table_reader *table, size_t column);

/* False, without a warning, if the cell is no number. */
bool table_decimal(struct table_reader *table, size_t column, struct decimal *value);

/* The quick way to the same, which is false unless the cell is only digits, and below 2^63. */
static inline bool table_digits(const struct table_reader *table, size_t column, int64_t *value)
{
    uint64_t digits = 0;
    const bool read = parse_digits(table_raw_cell(table, column), &digits);
    *value = (int64_t)digits;
    return read && digits <= INT64_MAX;
}

/*
 * Where the groups do not fit the processor's cache, each row waits for its group to come from
 * memory. Asking for those of many rows at once lets the waits overlap. That is only a hint to the
 * processor, so the rows are split roughly, with no regard for quotes or padding.
 */

enum { PREFETCH_ROWS = 32, PREFETCH_LEAST_GROUPS = 16384 };

void prefetch_rows(const struct table_reader *table, size_t column, const struct map *groups);

/* Call it at every row. The map's names are the cells of that column. */
static inline void prefetch_groups(const struct table_reader *table, size_t column,
                                   const struct map *groups)
{
    if (groups->count >= PREFETCH_LEAST_GROUPS && table->input->line % PREFETCH_ROWS == 0)
        prefetch_rows(table, column, groups);
}

#endif
