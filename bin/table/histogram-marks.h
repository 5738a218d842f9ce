/* What cyclictest and rtla write around the rows of a histogram. */
#ifndef TABLE_HISTOGRAM_MARKS_H
#define TABLE_HISTOGRAM_MARKS_H

#include "common/program.h"

/* All zeros has seen none. */
struct histogram_notes {
    bool is_histogram;      /* a comment above the rows says so */
    bool in_footer;         /* the rows are over, until another histogram begins */
    struct tally overflows; /* the lines that say that values were left out */
};

/* Of a table that does not call itself a histogram, only comments and these rows can be notes. */
static inline bool histogram_may_be_overflow(const char *row)
{
    return row[strlen("over")] == ':' && (*row | 0x20) == 'o';
}

/* Takes note of any line of the table. */
void histogram_notes_read(struct histogram_notes *notes, struct slice text, uint64_t line,
                          bool is_below_row);

#endif
