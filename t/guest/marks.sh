#!/bin/sh
# Runs in the guest. Leaves what marks.bats looks at.
# shellcheck source=t/guest/helpers.sh
. /bin/helpers.sh

mark() { echo "$1" >>$T/trace_marker; }

# The program has its descriptor, and writes marks, before the recorder starts and after it ends.
already_running() {
    (exec 3>>$T/trace_marker && while :; do echo 'B|1|early' >&3; sleep 0.05; echo E >&3; done 2>/dev/null) &
    sleep 0.3
    sched-record --marks -t 2s
    kill $!
}

second() { sched-record --marks sh -c 'sched-record --marks -t 1ms >/dev/null; echo "status $?"; from-manual'; }

in_use() {
    echo "$2" >"$T/$1"
    state >in_use.state
    sched-record --marks -t 1ms
    echo "status $?"
    state | diff in_use.state -
    echo "$3" >"$T/$1"
}

lost() {
    sched-record --marks sh -c 'workload marks 8000; touch /tmp/over; sleep 1; from-manual' |
        { until [ -e /tmp/over ]; do sleep 1; done && cat; }
}

echo 0 >$ONLINE
pin_tracepoints
echo 1 >$ONLINE
mkdir $T/instances/other

echo global >$T/trace_clock
echo 100 >$T/buffer_size_kb
echo 200 >$T/per_cpu/cpu1/buffer_size_kb
for setting in tracing_on options/markers options/overwrite; do echo 0 >$T/$setting; done
state >before.state
cat $T/per_cpu/cpu*/buffer_size_kb >before.sizes
keep c sched-record --marks from-manual
cat $T/per_cpu/cpu*/buffer_size_kb >after.sizes
keep shell sched-record --marks sh /bin/from-manual.sh
keep signal sh -c 'timeout 2 sched-record --marks'
keep tracer in_use current_tracer blk nop
keep events in_use events/sched/sched_switch/enable 1 0
keep second second
mv before.state unusual.state

echo mono >$T/trace_clock
echo 1408 >$T/buffer_size_kb
for setting in tracing_on options/markers options/overwrite; do echo 1 >$T/$setting; done
state >before.state
mark 'B|1|stale'
keep running already_running
keep pipeline sched-record --marks --timers workload pipeline
keep forged sched-record --marks sh -c "printf 'a\\nCPU:0 [LOST 5 EVENTS]\\n\\033[2J' >>$T/trace_marker"
keep lost lost

sched-record --marks >/dev/null &
wait_for $!
kill -KILL $!
wait $!
mark after-kill
echo $? >killed.status
sched-record --marks from-manual >revived.out
