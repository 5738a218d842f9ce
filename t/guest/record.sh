#!/bin/sh
# Runs in the guest. Leaves what record.bats looks at.
# shellcheck source=t/guest/helpers.sh
. /bin/helpers.sh

by_signal() {
    workload signal "$1" sched-record &
    wait_for $!
    workload switch 100 >&2
    kill "-$1" $!
    wait $!
}

offline() { sched-record sh -c "echo 0 >$ONLINE; sleep 1; echo 1 >$ONLINE; taskset 2 sleep 0.1"; }
offline_at_start() { echo 0 >$ONLINE && sched-record sh -c "sleep 1; echo 1 >$ONLINE; taskset 2 sleep 0.1"; }

first_row_within() {
    { sleep 1 && workload spike >&2 && date +%s >spike.ended; } &
    sched-record | sched-blame --proc victim --over 100ms --tsv --no-header | { read -r row && date +%s && echo "$row" && killall sched-record; }
    wait
}

killed() {
    sched-record >survivor.out &
    survivor=$!
    sched-record >/dev/null &
    wait_for $survivor
    wait_for $!
    kill -KILL $!
    wait $!
    echo "tracing_on $(cat "$T/instances/sched-record-$!/tracing_on")"
    sched-record -t 1ms >/dev/null
    echo "left $(cd $T/instances && echo *)" | sed "s/$survivor/survivor/"
    workload switch 100 >&2
    kill $survivor
    wait $survivor
}

# The reader takes nothing until well after the time is up, and tells what it finds then.
stalled_past_time() {
    sched-record -t 1s sh -c 'workload switch 3000; sleep 101' |
        { sleep 4 && cat $T/instances/sched-record-*/tracing_on >&2 && echo "sleeps $(pgrep -f 'sleep 101' | wc -l)" >&2 && cat; }
}

# Each looks for stale instances while the others make and remove theirs.
together() {
    for _ in 1 2 3; do
        for _ in 1 2 3; do { sched-record -t 1ms >/dev/null && echo recorded; } & done
        wait
    done
}

two_containers() {
    workload apart 0 sched-record -t 3s >container.out &
    workload apart 0 sched-record -t 3s &
    wait_for 1
    wait_for 2
    workload switch 100 >&2
    wait
}

from_trace_pipe() {
    mkdir $T/instances/text
    echo sched_switch sched_waking >$T/instances/text/set_event
    sched-summary --csv $T/instances/text/trace_pipe &
    sleep 5
    kill $!
    wait $!
    rmdir $T/instances/text
}

echo 0 >$ONLINE
# The top-level buffer must end as large as the kernel would have made it at its first use.
size_in_use() { sed 's/.*expanded: //; s/)//' $T/buffer_size_kb; }
size_in_use >promised.size
sched-record -t 1ms >/dev/null
size_in_use >first.size
pin_tracepoints
echo 1 >$ONLINE

mkdir $T/instances/other
echo 0 >$T/options/overwrite
state >before.state

keep idle sh -c 'sched-record -t 5s | sched-summary --csv'
keep readme sh -c "$(cat /bin/board-recipe)"
keep text from_trace_pipe
keep spike sched-record --irq workload spike
keep lacking lacking-record --irq workload spike
keep loop sched-record --timers workload loop
keep caught sh -c 'sched-record --timers workload loop | sched-catch --cycles --name control --over 50ms'
keep hung sh -c 'sched-record --timers workload hang | sched-catch --cycles --name control --over 500ms --prefix hung-'
keep gate sh -c 'sched-record --timers workload hang | sched-cycles --name control | colcompare --limit 500e6 response_nsec'
keep softirq sched-record --timers sh -c "cat $T/instances/sched-record-*/events/irq/*/enable $T/instances/sched-record-*/events/irq/softirq_*/filter"
keep live first_row_within
keep busy sched-record workload switch 30000
# A second recorder, with room for everything, has the truth.
keep tiny sched-record sh -c 'sched-record --buffer 4 workload switch 2000 >tiny.part'
keep stalled sched-record sh -c 'sched-record --buffer 64 sh -c "workload switch 5000; touch /tmp/over; sleep 1; workload switch 100" |
    { until [ -e /tmp/over ]; do sleep 1; done; cat; } >stalled.part'
keep offline offline
keep late offline_at_start
keep time sched-record -t 300ms sleep 100
pidof sleep >time.left
keep group sched-record -t 1s sh -c 'sleep 102 & sleep 103'
pgrep -f 'sleep 10[23]' >group.left
keep stubborn sched-record -t 1s sh -c 'trap "" TERM; sleep 4'
keep stalled_past_time stalled_past_time
keep together together
keep containers two_containers
keep behind workload apart -5 sched-record --buffer 512 workload switch 30000
keep ahead workload apart 100000 sched-record -t 1s workload switch 100000000
keep events sched-record sh -c "cat $T/instances/sched-record-*/set_event"
keep failing sched-record sh -c 'echo hello; exit 7'
keep absent sched-record no-such-command
for signal in 1 2 15; do keep "signal$signal" by_signal $signal; done
keep closed sh -c '{ sched-record; echo $? >&2; } | head -c 100'
keep full sh -c 'sched-record >/dev/full'
keep killed killed
keep denied su nobody -c sched-record
umount $T
sched-record >/dev/null 2>unmounted.err
echo $? >unmounted.status
mount -t debugfs none /sys/kernel/debug
sched-record -t 100ms >debugfs.out
# Lockdown cannot be undone, so it comes last.
mount -t securityfs none /sys/kernel/security && echo confidentiality >/sys/kernel/security/lockdown
sched-record >/dev/null 2>lockdown.err
echo $? >lockdown.status
