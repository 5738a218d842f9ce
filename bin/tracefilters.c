/* tracefilters: every program in one file, chosen by the name it is called by or its first
 * argument. */
#include "bin/programs.h"
#include "common/output.h"
#include "common/program.h"

#define AS_ROW(name, function, job) {name, function, job},

static const struct {
    const char *name;
    program_main *main;
    const char *job;
} programs[] = {EACH_PROGRAM(AS_ROW)};

static program_main *find_program(const char *name)
{
    for (size_t i = 0; i < COUNT(programs); i++)
        if (strcmp(name, programs[i].name) == 0)
            return programs[i].main;
    return NULL;
}

static void list_programs(void)
{
    output_text(
        SLICE("usage: tracefilters PROGRAM [argument ...]\n"
              "Run one of these programs. A link of that name to this file runs it too.\n\n"));
    for (size_t i = 0; i < COUNT(programs); i++)
        output_format("  %-16s  %s\n", programs[i].name, programs[i].job);
    output_text(
        SLICE("\nexample: tracefilters sched-record -t 10s | tracefilters sched-summary\n"));
}

int main(int argc, char **argv)
{
    const char *path = argc > 0 ? argv[0] : "", *first = argc > 1 ? argv[1] : "--help";
    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    if (find_program(name))
        return find_program(name)(argc, argv);
    if (find_program(first))
        return find_program(first)(argc - 1, argv + 1);
    program_start("tracefilters");
    if (strcmp(first, "--version") == 0)
        output_format("tracefilters %s\n", VERSION);
    else if (strcmp(first, "--help") == 0 || strcmp(first, "-h") == 0)
        list_programs();
    else
        report_usage("there is no program \"%s\"", first);
    program_finish();
}
