/* Messages, the exit status and the end of the program. */
#include "common/program.h"

#include "common/interrupt.h"
#include "common/output.h"

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum status { STATUS_GOOD, STATUS_FAILED, STATUS_USAGE };

static struct program {
    const char *name;
    enum status status;
    bool strict;
} program;

void program_start(const char *name)
{
    static char line[1024];
    program = (struct program){.name = name};
    /* One write for each message, so that those of parallel jobs do not mix. */
    setvbuf(stderr, line, _IOLBF, sizeof line);
    /* A closed pipe ends the program silently, even if its parent ignores the signal. */
    signal(SIGPIPE, SIG_DFL);
}

const char *program_name(void)
{
    return program.name;
}

void program_be_strict(void)
{
    program.strict = true;
}

void program_finish(void)
{
    output_flush();
    /* A network file system may report a full disk only now. */
    if (close(STDOUT_FILENO) != 0 && errno != EBADF)
        report_error((struct place){"standard output", 0}, "%s", strerror(errno));
    interrupt_pass_on();
    exit((int)program.status);
}

static void say_visibly(const char *text)
{
    for (char escape[ESCAPE_ROOM]; *text; text++)
        fwrite(escape, 1, (size_t)(put_visible(escape, *text) - escape), stderr);
}

static __attribute__((format(printf, 3, 0))) void say(enum status status, struct place place,
                                                      const char *format, va_list arguments)
{
    char text[2048];
    vsnprintf(text, sizeof text, format, arguments);
    output_flush();
    fprintf(stderr, "%s: ", program.name);
    if (place.file) {
        say_visibly(place.file);
        if (place.line > 0)
            fprintf(stderr, ":%" PRIu64, place.line);
        fputs(": ", stderr);
    }
    say_visibly(text);
    if (status == STATUS_USAGE)
        fprintf(stderr, "; see %s --help", program.name);
    fputc('\n', stderr);
    if (status > program.status)
        program.status = status;
}

#define SAY(status, place, format) \
    do { \
        va_list arguments; \
        va_start(arguments, format); \
        say(status, place, format, arguments); \
        va_end(arguments); \
    } while (0)

void report_note(struct place place, const char *format, ...)
{
    SAY(STATUS_GOOD, place, format);
}

void report_warning(struct place place, const char *format, ...)
{
    SAY(program.strict ? STATUS_FAILED : STATUS_GOOD, place, format);
}

void report_error(struct place place, const char *format, ...)
{
    SAY(STATUS_FAILED, place, format);
}

void report_fatal(struct place place, const char *format, ...)
{
    SAY(STATUS_FAILED, place, format);
    program_finish();
}

void report_usage(const char *format, ...)
{
    SAY(STATUS_USAGE, NOWHERE, format);
    program_finish();
}

void tally_add(struct tally *tally, uint64_t line, struct slice example)
{
    if (tally->count++ > 0)
        return;
    tally->first_line = line;
    snprintf(tally->example, sizeof tally->example, "%.*s", SHOWN(example));
}

void report_tally(const char *file, const struct tally *tally, const char *warning)
{
    char count[48] = "once";
    if (tally->count > 1)
        snprintf(count, sizeof count, "%" PRIu64 " times, first", tally->count);
    if (tally->count > 0 && *tally->example)
        report_warning((struct place){file, tally->first_line}, "%s (%s: \"%s\")", warning, count,
                       tally->example);
    else if (tally->count > 0)
        report_warning((struct place){file, tally->first_line}, "%s (%s here)", warning, count);
}
