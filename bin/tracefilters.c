/* tracefilters: every program in one file, chosen by the name it is called by or its first
 * argument. */
#include "bin/programs.h"
#include "common/output.h"
#include "common/program.h"

static const struct {
    const char *name;
    program_main *main;
    const char *job;
} programs[] = {
    {"sched-record", sched_record_main, "record the scheduler"},
    {"sched-summary", sched_summary_main, "rank tasks by their longest wait for a CPU"},
    {"sched-blame", sched_blame_main, "say who held the CPU while a task waited"},
    {"sched-timeline", sched_timeline_main,
     "write each interval in which a task ran, waited or slept"},
    {"cpuseries", cpuseries_main, "write CPU use over time"},
    {"colstats", colstats_main, "print the distribution of a column"},
    {"colcompare", colcompare_main, "say whether a column got worse between two runs"},
    {"ft2csv", ft2csv_main, "print the overheads in a Feather-Trace file"},
    {"kstats-sort", kstats_sort_main, "rank DynamoRIO's internal timers"},
    {"pika-expand", pika_expand_main, "decode a PIKA or GIMP performance log"},
    {"pika2csv", pika2csv_main, "write the variables of a decoded log"},
    {"pika-fold", pika_fold_main, "fold the stacks of a decoded log"},
};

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
