/* kstats-sort: ranks the internal timers that DynamoRIO writes under -kstats. */
#include "bin/kstats/kstats.h"
#include "common/options.h"
#include "common/sniff.h"

#include <inttypes.h>

static const char help[] =
    "usage: kstats-sort [--merge] [--csv|--tsv] [file ...]\n"
    "Rank the timers in DynamoRIO's -kstats logs by self time and by total time.\n\n"
    "  --merge           make one report of all files: one run's, or several runs' process logs\n"
    "\nexample: kstats-sort --merge logs/*.html\n";

struct job {
    bool merge;
    struct table_writer table;
    struct kstats_log log;
    bool has_printed;
};

static int compare_nodes(const void *left, const void *right, enum kstats_figure figure)
{
    const struct kstats_node *a = *(void *const *)left, *b = *(void *const *)right;
    if (a->figures[figure] != b->figures[figure])
        return a->figures[figure] > b->figures[figure] ? -1 : 1;
    return (a->rank > b->rank) - (a->rank < b->rank);
}

static int by_self(const void *left, const void *right)
{
    return compare_nodes(left, right, SELF);
}

static int by_total(const void *left, const void *right)
{
    return compare_nodes(left, right, TOTAL);
}

/* With two decimals. The hundreds are kept apart, since the whole need not fit in 64 bits. */
static char *put_percent(char *to, uint64_t part, uint64_t base)
{
    uint64_t hundredths = 0;
    if (base > 0)
        scale_rounded(part % base, 10000, base, &hundredths);
    const uint64_t hundreds = base > 0 ? part / base + hundredths / 10000 : 0;
    if (hundreds == 0)
        return put_fixed(to, hundredths, 2);
    to = put_padded(put_unsigned(to, hundreds), hundredths / 100, 2);
    *to = '.';
    return put_padded(to + 1, hundredths, 2);
}

static void print_ranking(const struct job *job, const struct map *nodes, enum kstats_figure figure,
                          uint64_t base)
{
    void **sorted = map_sorted(nodes, figure == SELF ? by_self : by_total);
    output_format("\nSorted by %s time\n", figure == SELF ? "self" : "total");
    if (!job->table.no_header)
        output_format("%50s %16s %11s\n%50s %16s %11s\n", "Node", "Time", "%-age",
                      "====", "====", "=====");
    for (size_t i = 0; i < nodes->count; i++) {
        const struct kstats_node *node = sorted[i];
        char percent[NUMBER_ROOM];
        *put_percent(percent, node->figures[figure], base) = '\0';
        output_visible(node->name, 50);
        output_format(" %16" PRIu64 " %11s\n", node->figures[figure], percent);
    }
    free(sorted);
}

static void print_report(const struct job *job, const char *file, const struct map *nodes,
                         uint64_t base)
{
    if (job->has_printed)
        output_byte('\n');
    output_text(SLICE("Kstats from logfile "));
    output_visible(slice_of(file), 0);
    output_text(SLICE("\n(All times are in cycles)\n"));
    print_ranking(job, nodes, SELF, base);
    print_ranking(job, nodes, TOTAL, base);
}

/* The report has no column for outliers, which can dwarf all that it shows. */
static void note_outliers(const struct map *nodes, struct place place)
{
    const struct kstats_node *most = NULL;
    uint64_t counted = 0;
    void **sorted = map_sorted(nodes, by_self);
    for (size_t i = 0; i < nodes->count; i++) {
        const struct kstats_node *node = sorted[i];
        if (node->figures[TOTAL_MSEC] > counted)
            counted = node->figures[TOTAL_MSEC];
        if (!most || node->figures[OUTLIER_MSEC] > most->figures[OUTLIER_MSEC])
            most = node;
    }
    if (most && most->figures[OUTLIER_MSEC] > counted)
        report_note(place,
                    "%.*s had %" PRIu64
                    " ms of outliers (stretches over 1 ms), which the report leaves out, "
                    "and no node has over %" PRIu64 " ms counted; see outlier_msec in --tsv",
                    SHOWN(most->name), most->figures[OUTLIER_MSEC], counted);
    free(sorted);
}

static void print_table(const struct job *job, const char *file, const struct map *nodes,
                        uint64_t base)
{
    const struct table_writer *table = &job->table;
    void **sorted = map_sorted(nodes, by_self);
    if (!job->has_printed)
        table_header(table,
                     "file,node,self_cycles,total_cycles,sub_cycles,count,min_cycles,max_cycles,"
                     "self_percent,total_percent,total_msec,outlier_msec,description");
    for (size_t i = 0; i < nodes->count; i++) {
        const struct kstats_node *node = sorted[i];
        table_text(table, slice_of(file));
        table_text(table, node->name);
        for (enum kstats_figure figure = 0; figure < FIGURES; figure++) {
            if (figure == TOTAL_MSEC) {
                table_end_cell(table,
                               put_percent(output_room(NUMBER_ROOM), node->figures[SELF], base));
                table_end_cell(table,
                               put_percent(output_room(NUMBER_ROOM), node->figures[TOTAL], base));
            }
            table_unsigned_if(table, !(node->missing >> figure & 1), node->figures[figure]);
        }
        table_text(table, buffer_slice(&node->description));
        table_end_row();
    }
    free(sorted);
}

/* Prints what has been read, and forgets it. `name` is for messages. */
static void print_log(struct job *job, const char *file, const char *name)
{
    const struct place place = {name, 0};
    kstats_warn_of_runs(&job->log, name);
    const struct map *nodes = kstats_total(&job->log);
    const uint64_t base = kstats_measured(nodes);
    if (job->log.overflowed) {
        report_error(place, "a sum of timers overflows 64 bits; add up fewer blocks");
    } else if (nodes->count > 0) {
        (job->table.style == STYLE_REPORT ? print_report : print_table)(job, file, nodes, base);
        job->has_printed = true;
        if (job->table.style == STYLE_REPORT)
            note_outliers(nodes, place);
        if (base == 0)
            report_warning(place, "no thread_measured time to compare with, so percentages are "
                                  "0.00; it is written when the thread or process exits");
    }
    kstats_clear(&job->log);
}

static void read_nodes(struct job *job, struct input *input)
{
    const uint64_t nodes = job->log.nodes;
    if (!sniff_lines(input))
        return;
    kstats_read(&job->log, input);
    if (job->log.nodes > nodes || input->state == INPUT_FAILED)
        return;
    if (job->merge)
        report_warning((struct place){input->name, 0}, "no kstats node, so the file adds nothing");
    else
        sniff_refuse(input, 0, "no kstats node",
                     "run DynamoRIO with -kstats, and let the process exit by itself");
}

static void read_file(void *context, struct input *input)
{
    struct job *job = context;
    read_nodes(job, input);
    if (!job->merge)
        print_log(job, input->path, input->name);
}

int main(int argc, char **argv)
{
    struct job job = {0};
    struct command command;
    program_start("kstats-sort");
    command_start(&command, argc, argv, help, &job.table);
    while (command_option(&command))
        job.merge = true;
    input_each(command_files(&command, true), read_file, &job);
    if (job.merge && job.log.nodes == 0)
        report_error(NOWHERE, "no kstats node in any file; run DynamoRIO with -kstats");
    if (job.merge)
        print_log(&job, "merged", "merged");
    program_finish();
}
