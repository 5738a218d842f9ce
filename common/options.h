/* The command line: the options that all programs share, checked numbers, and file operands. */
#ifndef COMMON_OPTIONS_H
#define COMMON_OPTIONS_H

#include "common/table-writer.h"

#include <getopt.h>

enum shared_option {
    OPTION_VERSION = 256,
    OPTION_STRICT,
    OPTION_CSV,
    OPTION_TSV,
    OPTION_NO_HEADER,
    OPTION_OWN, /* a program numbers its own long options from here */
};

/* clang-format off */
#define TABLE_OPTIONS \
    {"csv", no_argument, NULL, OPTION_CSV}, \
    {"tsv", no_argument, NULL, OPTION_TSV}, \
    {"no-header", no_argument, NULL, OPTION_NO_HEADER}
/* Ends every list of long options. */
#define COMMON_OPTIONS \
    {"help", no_argument, NULL, 'h'}, \
    {"version", no_argument, NULL, OPTION_VERSION}, \
    {"strict", no_argument, NULL, OPTION_STRICT}, \
    {NULL, 0, NULL, 0}
/* clang-format on */

struct command {
    int argc;
    char **argv;
    const char *letters; /* for getopt; starts with ":h" */
    const struct option *options;
    const char *help, *example;
    struct table_writer *table; /* set by TABLE_OPTIONS; NULL without them */
};

/* The next of the program's own options, or -1. The shared ones are dealt with here. */
int command_option(const struct command *command);
/* The files, ended by NULL: "-" if there is none. A second is a usage error unless `many`. */
const char *const *command_files(const struct command *command, bool many);

/* Cuts the next item off a list with commas between. *rest is NULL after the last. */
char *option_next_item(char **rest);
/* These read the text of an option's value, or end the program with a usage error. */
uint64_t option_whole(const char *option, const char *text, uint64_t least, uint64_t most);
struct decimal option_positive(const char *option, const char *text);
uint64_t option_time(const char *option, const char *text, uint64_t least);
/* In nanoseconds, from a number and ns, us, ms, s, m, h or d. 0 needs no unit. */
bool parse_time(const char *text, uint64_t *nsec);

#endif
