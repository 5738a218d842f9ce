/* The command line: the options that all programs share, checked numbers, and file operands. */
#ifndef COMMON_OPTIONS_H
#define COMMON_OPTIONS_H

#include "common/program.h"
#include "common/table-writer.h"

#include <getopt.h>

enum { MOST_OPTIONS = 32, OPTION_NAME_ROOM = 24 };

/*
 * A program's help is also the list of its options. Each line of it that starts with two spaces and
 * a dash declares some, as "  -q, --top N   what they do" declares -q, and --top with a value. Its
 * last line is the example, before which the options of all programs are printed.
 */
struct command {
    int argc;
    char **argv;
    const char *help;
    struct table_writer *table; /* which --csv, --tsv and --no-header set; NULL without them */
    bool ends_at_operand;       /* the words from the first operand on are another command's */

    char names[MOST_OPTIONS][OPTION_NAME_ROOM];
    size_t count, long_count;
    char letters[2 * MOST_OPTIONS];
    struct option long_options[MOST_OPTIONS];
};

void command_start(struct command *command, int argc, char **argv, const char *help,
                   struct table_writer *table);
/*
 * The full name of the next of the program's own options, such as "--top", or NULL after the last.
 * Its value is in optarg. The options that all programs share are dealt with here.
 */
const char *command_option(const struct command *command);
/* The files, ended by NULL: "-" if there is none. A second is a usage error unless `many`. */
const char *const *command_files(const struct command *command, bool many);

static inline bool option_is(const char *option, const char *name)
{
    return strcmp(option, name) == 0;
}

/* Cuts the next item off a list with commas between. *rest is NULL after the last. */
char *option_next_item(char **rest);
/* These read the text of an option's value, or end the program with a usage error. */
uint64_t option_whole(const char *option, const char *text, uint64_t least, uint64_t most);
struct decimal option_positive(const char *option, const char *text);
uint64_t option_time(const char *option, const char *text, uint64_t least);
/* In nanoseconds, from a number and ns, us, ms, s, m, h or d. 0 needs no unit. */
bool parse_time(const char *text, uint64_t *nsec);

/* The part of a trace's clock that --from and --to choose. All zeros is all of it. */
struct span {
    uint64_t from, to;
    bool has_to;
};

/* These read an option's value, and check the two together, or end with a usage error. */
void span_set_from(struct span *span, const char *text);
void span_set_to(struct span *span, const char *text);
void span_check(const struct span *span);

static inline bool span_holds(const struct span *span, uint64_t time)
{
    return time >= span->from && (!span->has_to || time < span->to);
}

#endif
