/* The one list of the programs, for the executables that hold them all. */
#ifndef PROGRAMS_H
#define PROGRAMS_H

/* Each one's name, the name under which its main is compiled there, and its job. */
#define EACH_PROGRAM(X) \
    X("sched-record", sched_record_main, "record the scheduler") \
    X("sched-summary", sched_summary_main, "rank tasks by their longest wait for a CPU") \
    X("sched-blame", sched_blame_main, "say who held the CPU while a task waited") \
    X("sched-cycles", sched_cycles_main, "measure every period of a control loop") \
    X("sched-chain", sched_chain_main, "follow a wait to the task behind it") \
    X("sched-timeline", sched_timeline_main, \
      "write each interval in which a task ran, waited or slept") \
    X("sched-cut", sched_cut_main, "write a stretch of a recording as text") \
    X("sched-catch", sched_catch_main, "keep the events around each long delay or cycle") \
    X("cpuseries", cpuseries_main, "write CPU use over time") \
    X("colstats", colstats_main, "print the distribution of a column") \
    X("colcompare", colcompare_main, "say whether a column got worse between two runs") \
    X("colplot", colplot_main, "draw a table, through gnuplot") \
    X("sched-lanes", sched_lanes_main, "draw a timeline, through gnuplot") \
    X("ft2csv", ft2csv_main, "print the overheads in a Feather-Trace file") \
    X("st2csv", st2csv_main, "write the jobs of a LITMUS^RT schedule trace") \
    X("kstats-sort", kstats_sort_main, "rank DynamoRIO's internal timers") \
    X("pika-expand", pika_expand_main, "decode a PIKA or GIMP performance log") \
    X("pika2csv", pika2csv_main, "write the variables of a decoded log") \
    X("pika-fold", pika_fold_main, "fold the stacks of a decoded log")

typedef int program_main(int argc, char **argv);

#define DECLARE_MAIN(name, function, job) program_main function;
EACH_PROGRAM(DECLARE_MAIN)

#endif
