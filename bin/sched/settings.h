/* What the scheduler programs share with their users: options, headers and the names of files. */
#ifndef SCHED_SETTINGS_H
#define SCHED_SETTINGS_H

#include "bin/sched/filter.h"

struct view {
    struct table_writer table;
    bool names_files;
    const char *path; /* of the file at hand */
    bool has_begun;   /* a header or a heading has been written */
};

/* Writes a table's header, once. Call it only with a result, so that a refusal prints nothing. */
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

#define FILTER_HELP \
    "  -C CPUS           keep the intervals of these CPUs, such as 0-3,8\n" \
    "  --proc TEXT       keep those of tasks whose name:tid contains TEXT\n" \
    "  --name NAMES      keep those of tasks with one of these whole names\n" \
    "  --tid TIDS        keep those of these threads\n" \
    "  --rt              keep those of real-time tasks\n" \
    "  --from SECONDS, --to SECONDS\n" \
    "                    keep those that start in this part of the trace's clock\n" \
    "  --pinned          no task moves between the CPUs that were recorded and the others\n"
#define SETTINGS_HELP \
    FILTER_HELP "  -H                name the file, as is done when there are several\n"

/* All zeros is what no option has changed. */
struct settings {
    struct filter filter;
    bool pinned;
    struct view view;
};

void settings_option(struct settings *settings, const char *option, char *text);
/* Checks the options together, and returns the files. */
const char *const *settings_files(struct settings *settings, const struct command *command);

#endif
