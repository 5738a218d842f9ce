/* The options that the scheduler programs share. */
#ifndef SCHED_SETTINGS_H
#define SCHED_SETTINGS_H

#include "bin/sched/filter.h"
#include "bin/sched/view.h"
#include "common/options.h"

enum {
    OPTION_PROC = OPTION_OWN,
    OPTION_NAME,
    OPTION_RT,
    OPTION_TID,
    OPTION_FROM,
    OPTION_TO,
    OPTION_PINNED,
    OPTION_AFTER_SETTINGS
};

/* clang-format off */
#define FILTER_OPTIONS \
    {"proc", required_argument, NULL, OPTION_PROC}, \
    {"name", required_argument, NULL, OPTION_NAME}, \
    {"rt", no_argument, NULL, OPTION_RT}, \
    {"tid", required_argument, NULL, OPTION_TID}, \
    {"from", required_argument, NULL, OPTION_FROM}, \
    {"to", required_argument, NULL, OPTION_TO}, \
    {"pinned", no_argument, NULL, OPTION_PINNED}
#define SETTINGS_OPTIONS FILTER_OPTIONS, TABLE_OPTIONS, COMMON_OPTIONS
/* clang-format on */
#define SETTINGS_LETTERS ":hHC:"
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

void settings_option(struct settings *settings, int option, char *text);
/* Checks the options together, and returns the files. */
const char *const *settings_files(struct settings *settings, const struct command *command);

#endif
