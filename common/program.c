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

struct program program;

static void fail_output(int error)
{
    if (error == EINTR || error == EAGAIN) /* the write was given up after a signal */
        interrupt_pass_on();
    report_fatal((struct place){"standard output", 0}, "%s", strerror(error));
}

void program_start(const char *name)
{
    program = (struct program){.name = name};
    output.on_failure = fail_output;
    /* A closed pipe ends the program silently, even if its parent ignores the signal. */
    signal(SIGPIPE, SIG_DFL);
}

void program_finish(void)
{
    output_make_room(OUTPUT_SIZE);
    /* A network file system may report a full disk only now. */
    if (close(STDOUT_FILENO) != 0 && errno != EBADF)
        fail_output(errno);
    interrupt_pass_on();
    if (program.worst >= SEVERITY_ERROR)
        exit(program.worst == SEVERITY_USAGE ? 2 : 1);
    exit(program.verdict != 0 ? program.verdict : program.strict && program.worst > SEVERITY_NOTE);
}

void report(enum severity severity, struct place place, const char *format, ...)
{
    char what[1024], line[32] = "", text[2 * sizeof what], visible[ESCAPE_ROOM * sizeof text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    if (place.line > 0)
        snprintf(line, sizeof line, ":%" PRIu64, place.line);
    if (severity == SEVERITY_USAGE)
        snprintf(text, sizeof text, "%s: %s; see %s --help", program.name, what, program.name);
    else
        snprintf(text, sizeof text, "%s: %.900s%s%s%s", program.name, place.file ? place.file : "",
                 line, place.file ? ": " : "", what);
    char *end = visible;
    for (const char *at = text; *at; at++)
        end = put_visible(end, *at);
    *end++ = '\n';
    program.worst = severity > program.worst ? severity : program.worst;
    output_flush();
    /* One write for each message, so that those of parallel jobs do not mix. */
    write_fully(STDERR_FILENO, slice_between(visible, end));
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
