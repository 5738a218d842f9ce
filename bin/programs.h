/* Where several programs share one executable, each one's main is compiled under these names. */
#ifndef PROGRAMS_H
#define PROGRAMS_H

typedef int program_main(int argc, char **argv);

program_main colcompare_main, colstats_main, cpuseries_main, ft2csv_main, kstats_sort_main,
    pika2csv_main, pika_expand_main, pika_fold_main, sched_blame_main, sched_record_main,
    sched_summary_main, sched_timeline_main;

#endif
