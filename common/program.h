/* What every program does alike: its messages, its exit status and its end. */
#ifndef COMMON_PROGRAM_H
#define COMMON_PROGRAM_H

#include "common/slice.h"

struct place {
    const char *file; /* or NULL */
    uint64_t line;    /* or 0 */
};

#define NOWHERE ((struct place){NULL, 0})

/* A fault that can recur: counted as it does, and reported once. */
struct tally {
    uint64_t count, first_line;
    char example[64];
};

/* A note leaves the status alone, a warning makes it 1 under --strict, an error always does. */
enum severity { SEVERITY_NOTE, SEVERITY_WARNING, SEVERITY_ERROR, SEVERITY_USAGE };

extern struct program {
    const char *name;
    bool strict;
    enum severity worst; /* of the messages so far */
    int verdict;         /* a status of the program's own, which only an error overrides */
} program;

void program_start(const char *name);
/* Writes what is left of the output, then exits, or dies by the signal that ended the input. */
_Noreturn void program_finish(void);

void report(enum severity severity, struct place place, const char *format, ...) PRINTF_LIKE(3);
#define report_note(...) report(SEVERITY_NOTE, __VA_ARGS__)
#define report_warning(...) report(SEVERITY_WARNING, __VA_ARGS__)
#define report_error(...) report(SEVERITY_ERROR, __VA_ARGS__)
#define report_fatal(...) (report(SEVERITY_ERROR, __VA_ARGS__), program_finish())
#define report_usage(...) (report(SEVERITY_USAGE, NOWHERE, __VA_ARGS__), program_finish())

void tally_add(struct tally *tally, uint64_t line, struct slice example) COLD;
/* A warning with the first line, its example and the count, if there was any. */
void report_tally(const char *file, const struct tally *tally, const char *warning);

#endif
