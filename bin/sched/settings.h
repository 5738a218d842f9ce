/* The options that the scheduler programs share. */
#ifndef SCHED_SETTINGS_H
#define SCHED_SETTINGS_H

#include "bin/sched/filter.h"
#include "bin/sched/view.h"
#include "common/options.h"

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
