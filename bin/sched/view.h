/* What the output of the scheduler programs shares: one header, and the name of each file. */
#ifndef SCHED_VIEW_H
#define SCHED_VIEW_H

#include "common/table-writer.h"

struct view {
    struct table_writer table;
    bool names_files;
    const char *path; /* of the file at hand, which the program sets */
    bool has_begun;   /* a header or a heading has been written */
};

/* Writes a table's header, unless that is done. Call it only with a result, so that a refusal
 * leaves no output. */
void view_header(struct view *view, const char *names);
/* Heads a report with the file's name, if files are named. */
void view_heading(struct view *view);

static inline void view_end_row(const struct view *view)
{
    if (view->names_files)
        table_text(&view->table, slice_of(view->path));
    table_end_row();
}

/* A deadline task's is -1. */
static inline void table_prio(const struct table_writer *table, bool known, int32_t prio)
{
    char *to = output_room(NUMBER_ROOM + 1);
    *to = '-';
    table_end_cell(table,
                   known ? put_short(to + (prio < 0), prio < 0 ? -(uint64_t)prio : (uint64_t)prio)
                         : to);
}

#endif
