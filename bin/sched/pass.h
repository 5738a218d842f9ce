/* What the scheduler programs do alike: their options, a pass over each file, and the file's
 * column. */
#ifndef SCHED_ANALYSIS_H
#define SCHED_ANALYSIS_H

#include "bin/sched/timeline.h"
#include "common/input.h"
#include "common/options.h"

enum { OPTION_PROC = OPTION_OWN, OPTION_TID, OPTION_FROM, OPTION_TO, OPTION_AFTER_FILTERS };

/* clang-format off */
#define ANALYSIS_OPTIONS \
    {"proc", required_argument, NULL, OPTION_PROC}, \
    {"tid", required_argument, NULL, OPTION_TID}, \
    {"from", required_argument, NULL, OPTION_FROM}, \
    {"to", required_argument, NULL, OPTION_TO}, \
    TABLE_OPTIONS, \
    COMMON_OPTIONS
#define ANALYSIS_INIT {.filter.to = UINT64_MAX}
/* clang-format on */
#define ANALYSIS_LETTERS ":hHC:"
#define ANALYSIS_HELP \
    "  -C CPUS           keep the intervals of these CPUs, such as 0,2\n" \
    "  --proc TEXT       keep those of tasks whose name:tid contains TEXT\n" \
    "  --tid TIDS        keep those of these threads\n" \
    "  --from SECONDS, --to SECONDS\n" \
    "                    keep those that start in this part of the trace's clock\n" \
    "  -H                name the file, as is done when there are several\n"

struct analysis {
    struct filter filter;
    struct table_writer table;
    bool names_files, has_header, has_heading;
    struct listener listener;
    /* Of the file at hand. */
    struct input *input;
    struct timeline timeline;
};

void analysis_option(struct analysis *analysis, int option);
/* Takes each file as a trace of its own. */
void analysis_run(struct analysis *analysis, const char *const *paths);

/* Writes a table's header, unless that is done. It waits for a result, so a refusal leaves no
 * output. */
void analysis_header(struct analysis *analysis, const char *names);
/* Heads a report with the file's name, if files are named. */
void analysis_heading(struct analysis *analysis);

static inline void analysis_end_row(const struct analysis *analysis)
{
    if (analysis->names_files)
        table_text(&analysis->table, slice_of(analysis->input->path));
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
