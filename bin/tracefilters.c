/* tracefilters: every program in one file, chosen by its own name or by its first argument. */
#define _XOPEN_SOURCE 700 /* NOLINT: for realpath */

#include "bin/programs.h"
#include "common/memory.h"
#include "common/output.h"
#include "common/program.h"

#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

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

static void print_help(void)
{
    output_text(
        SLICE("usage: tracefilters PROGRAM [argument ...]\n"
              "       tracefilters --list | --install DIR\n"
              "Run one of these programs. A link of that name to this file runs it too.\n\n"));
    for (size_t i = 0; i < COUNT(programs); i++)
        output_format("  %-16s  %s\n", programs[i].name, programs[i].job);
    output_text(
        SLICE("\n  --list            print their names alone\n"
              "  --install DIR     make those links in this folder\n"
              "\nexample: tracefilters sched-record -t 10s | tracefilters sched-summary\n"));
}

static void list_programs(void)
{
    for (size_t i = 0; i < COUNT(programs); i++)
        output_format("%s\n", programs[i].name);
}

/* A link that leads there already will do, but no other file is replaced. */
static void make_link(const char *link, const char *self)
{
    if (symlink(self, link) == 0)
        return;
    const int error = errno;
    char *target = realpath(link, NULL);
    if (!target || strcmp(target, self) != 0)
        report_error((struct place){link, 0}, "%s%s", strerror(error),
                     error == EEXIST ? "; remove it first" : "");
    free(target);
}

static void install_links(const char *folder, const char *called)
{
    const char *path = strchr(called, '/') ? called : "/proc/self/exe";
    char *self = realpath(path, NULL);
    struct buffer link = {0};
    if (!self)
        report_fatal((struct place){path, 0}, "%s; call this file by its path", strerror(errno));
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        report_fatal((struct place){folder, 0}, "%s", strerror(errno));
    for (size_t i = 0; i < COUNT(programs); i++) {
        buffer_set(&link, slice_of(folder));
        buffer_add_byte(&link, '/');
        buffer_add(&link, slice_of(programs[i].name));
        make_link(link.at, self);
    }
    free(link.at);
    free(self);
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
        print_help();
    else if (strcmp(first, "--list") == 0)
        list_programs();
    else if (strcmp(first, "--install") == 0 && argc == 3 && *argv[2])
        install_links(argv[2], path);
    else if (strcmp(first, "--install") == 0)
        report_usage("--install takes one folder");
    else
        report_usage("there is no program \"%s\"", first);
    program_finish();
}
