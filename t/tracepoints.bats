#!/usr/bin/env bats
# The table of tracepoints, and the events that the readers make by it.

load helpers

@test "each tracepoint has its class, and keeps every field, in every format" {
    lines '1 2 switch a 5/7 D b 6' '2 2 stat_runtime b 6 5000000000' '3 2 waking a 5/7 1' '4 2 wakeup a 5/7 1' '5 2 wakeup_new c 8 0' \
        '6 2 migrate_task a 5/7 3' '6 2 pi_setprio a 5/7 2' '7 2 irq_handler_entry my~card' '8 2 irq_handler_exit' '9 2 softirq_entry 3' '5000009 2 softirq_exit 3' >events
    for maker in 'dialect tracefs' 'dialect perf' 'dialect report' 'dialect report-R' perf-data 'perf-data big 32' trace-dat 'trace-dat big located'; do
        $maker <events >trace
        passes events trace
        prints 'sched_switch 1 2 1000 prev_comm=a prev_pid=5 prev_prio=7 prev_state=2 next_comm=b next_pid=6 next_prio=120' \
            'sched_stat_runtime 4 2 2000 comm=b pid=6 runtime=5000000000' \
            'sched_waking 2 2 3000 comm=a pid=5 prio=7 target_cpu=1' 'sched_wakeup 2 2 4000 comm=a pid=5 prio=7 target_cpu=1' \
            'sched_wakeup_new 2 2 5000 comm=c pid=8 prio=120 target_cpu=0' \
            'sched_migrate_task 8 2 6000 comm=a pid=5 prio=7 orig_cpu=2 dest_cpu=3' 'sched_pi_setprio 8 2 6000 comm=a pid=5 oldprio=7 newprio=2' \
            'irq_handler_entry 16 2 7000 irq=9 name=my card' 'irq_handler_exit 16 2 8000 irq=9 ret=1' \
            'softirq_entry 32 2 9000 vec=3' 'softirq_exit 32 2 5000009000 vec=3'
    done
}

@test "a state's letter becomes the kernel's number" {
    for pair in R=0 R+=256 S=1 D=2 T=4 t=8 X=16 x=16 Z=32 P=64 I=128 'D|N=128'; do
        trace "1 0 switch a 5 ${pair%=*} b 6"
        events trace | grep " prev_state=${pair#*=} "
    done
}

@test "every row of the table survives the queue, the text writer and the text reader" {
    passes rows
    [ "$(wc -l <out)" = $((2 * $(grep -cE '= (TRACEPOINT|OPTIONAL|VECTOR)\("[a-z]' "$ROOT/bin/trace/tracepoints.h"))) ]
    rows queued | diff out -
    sched-cut out | sed 1d | diff out -
}
