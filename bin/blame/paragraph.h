/* The layout that the reports of causes holding. It fits a serial console. */
#ifndef BLAME_PARAGRAPH_H
#define BLAME_PARAGRAPH_H

#include "bin/blame/holder.h"
#include "bin/sched/view.h"

/* The most causes that a paragraph has a line for. If there are more, the last line sums up the
 * rest. */
enum { PARAGRAPH_LINES = 9, PHRASE_ROOM = 128 };

/* One that is being printed. If it grows too long, it goes on below, at the indent. */
struct line {
    size_t column, indent;
};

/* Prints the file's heading before its first paragraph, and an empty line before any other. */
void paragraph_begin(struct view *view, bool has_printed);
/* Prints the phrase after `space`, or below if it does not fit. */
void line_add(struct line *line, const char *space, const char *phrase);
/* Begins a line with a time and its share of the whole. */
struct line line_of_figures(uint64_t nsec, uint64_t of);
/* name:tid, with control bytes escaped, and a name cut that would not leave room for the rest. */
const char *holder_describe(char text[PHRASE_ROOM], const char *before, const struct holder *holder,
                            bool with_prio);

/* The cells of a holder's tid, priority and name. */
static inline void table_holder(const struct table_writer *table, const struct holder *holder)
{
    table_unsigned_if(table, holder_is_task(holder), holder_tid(holder));
    table_prio(table, holder_has_prio(holder), holder->prio);
    table_text(table, holder_name(holder));
}

#endif
