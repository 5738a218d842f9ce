#!/bin/sh
# What the scripts that run in a guest share.
T=/sys/kernel/tracing
export ONLINE=/sys/devices/system/cpu/cpu1/online

# What a recorder must leave as it was.
state() { (cd $T && ls instances && cat tracing_on trace_clock set_event buffer_size_kb trace_options instances/other/tracing_on); }

# Until a recorder of that id is at work.
wait_for() { until grep -qs 1 "$T/instances/sched-record-$1/events/sched/sched_migrate_task/enable" && grep -qs 1 "$T/instances/sched-record-$1/tracing_on"; do sleep 0.1; done; }

# keep NAME command ...: its output, messages and status, and the state of tracefs afterwards.
keep() {
    name=$1
    shift
    "$@" >"$name.out" 2>"$name.err"
    echo $? >"$name.status"
    state >"$name.state"
}

# Linux rewrites its code for the first and the second user of a tracepoint. If the other CPU runs
# that code meanwhile, QEMU can keep the passing breakpoint for good, and the guest hangs. So two
# instances that record nothing use each tracepoint from the start, when only one CPU is online.
pin_tracepoints() {
    for pin in $T/instances/pin1 $T/instances/pin2; do
        mkdir "$pin"
        echo 0 >"$pin/tracing_on"
        echo 'sched:* irq:* timer:* irq_vectors:*' >"$pin/set_event"
    done
}
