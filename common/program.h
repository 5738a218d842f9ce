/* What every program does alike: its messages, its exit status and its end. */
#ifndef COMMON_PROGRAM_H
#define COMMON_PROGRAM_H

#include "common/slice.h"

#define PRINTF_LIKE(position) __attribute__((cold, format(printf, position, (position) + 1)))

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

void program_start(const char *name);
const char *program_name(void);
/* From now on a warning is an error. */
void program_be_strict(void);
/* Writes what is left of the output, then exits, or dies by the signal that ended the input. */
_Noreturn void program_finish(void);

/* A note leaves the status alone, a warning makes it 1 under --strict, an error always does. */
void report_note(struct place place, const char *format, ...) PRINTF_LIKE(2);
void report_warning(struct place place, const char *format, ...) PRINTF_LIKE(2);
void report_error(struct place place, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void report_fatal(struct place place, const char *format, ...) PRINTF_LIKE(2);
_Noreturn void report_usage(const char *format, ...) PRINTF_LIKE(1);

void tally_add(struct tally *tally, uint64_t line, struct slice example) COLD;
/* A warning with the first line, its example and the count, if there was any. */
void report_tally(const char *file, const struct tally *tally, const char *warning);

#endif
