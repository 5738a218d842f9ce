#!/usr/bin/env bats

load helpers

# The holders in ./trace, with times in microseconds: TASK HELD CPU HOLDER.
holders() {
    set -o pipefail
    sched-blame --over 0 --tsv --no-header "$@" trace | awk -F'\t' '{ print $6, $7 / 1000, $8, $11 }'
}
waker() { sched-blame --over 0 --csv --no-header --tid 5 trace | cut -d, -f12,13 | uniq; }
# x and y hold CPUs 0 and 1.
START=('1 0 switch i 0 R x 10' '1 1 switch i 0 R y 11')
# a waits 3, 5, 5 and 1 microseconds.
four_delays() {
    trace '1 0 switch a 5 R+ b 6' '4 0 switch b 6 S a 5' '10 0 switch a 5 R+ c 7' '15 0 switch c 7 S a 5' \
        '20 0 switch a 5 R+ d 8' '25 0 switch d 8 S a 5' '30 0 switch a 5 R+ e 9' '31 0 switch e 9 S a 5'
}

@test "the report names the planted culprits of a real recording" {
    passes sched-blame --top 1 --proc consumer "$DATA/s390x.dat"
    prints 'consumer:522 (prio 120) waited 68.927 ms from 89.062064 s, woken by producer:521' \
        '    40.024 ms  58.1%  CPU 3  pi-med:525 (prio 69, rt 30)' \
        '    28.875 ms  41.9%  CPU 3  pi-low:524 (prio 39, rt 60)' \
        '     0.027 ms   0.0%  CPU 3  pi-high:526 (prio 39, rt 60)'
}

@test "the table has a row for each holder, the longest first, and equal ones as they appeared" {
    trace '1 0 switch i 0 R x 10/9' '2 0 waking a 5' '3 0 switch x 10/9 S i 0' '4 0 switch i 0 R z 12' '7 0 switch z 12 S a 5/7'
    passes sched-blame --csv trace
    prints start_nsec,delay_nsec,state,tid,prio,task,held_nsec,cpu,holder_tid,holder_prio,holder,waker_tid,waker \
        2000,5000,WOKEN,5,7,a,3000,0,12,120,z,10,x 2000,5000,WOKEN,5,7,a,1000,0,10,9,x,10,x 2000,5000,WOKEN,5,7,a,1000,0,0,,idle,10,x
}

@test "--top gives the longest, and equal ones in the order in which they ended" {
    four_delays
    passes holders --top 3
    prints 'a 5 0 c' 'a 5 0 d' 'a 3 0 b'
    passes holders --top 1
    prints 'a 5 0 c'
}

@test "the default is the ten longest" {
    schedule seed=1 steps=400 | dialect tracefs >trace
    exits 0 sched-blame --tsv --no-header trace
    diff <(cut -f1,2 out | uniq) <(sched-timeline --state delayed --no-header trace | sort -s -k2,2nr | head | cut -f1,2)
}

@test "--over gives every delay at least that long as it ends, or with --top the longest of those" {
    four_delays
    passes holders --over 3us
    prints 'a 3 0 b' 'a 5 0 c' 'a 5 0 d'
    passes holders --over 3001ns --top 5
    prints 'a 5 0 c' 'a 5 0 d'
    warns 'no delay that long' sched-blame --strict --over 1s trace
}

@test "options that do not fit are usage errors" {
    for bad in 0 x; do misused 'from 1 to' sched-blame --top $bad; done
    misused 'takes a time' sched-blame --over 2
}

@test "a holder has the name of the switch that takes it off, and one row sums its stretches" {
    trace '1 0 switch a 5 R+ sh 6' '2 0 switch sh 6 R+ z 7' '3 0 switch z 7 S sh 6' '6 0 switch make 6/9 S a 5'
    passes sched-blame --csv --no-header --tid 5 trace
    columns 7,9-11 4000,6,9,make 1000,7,120,z
}

@test "a CPU's first switch tells who ran before it" {
    trace '1 1 wakeup a 5 0' '4 0 switch hog 6 S a 5'
    passes holders
    prints 'a 3 0 hog'
}

@test "across a mismatch, or on a CPU that has not switched, the holder is empty" {
    trace '1 0 switch a 5 S b 6' '2 0 switch c 7 S a 5' '3 0 switch a 5 R+ b 6' '6 0 switch c 7 S a 5'
    warns missing sched-blame --csv --no-header trace
    columns 7-11 3000,0,,,
    trace '1 0 waking a 5 2' '2 0 migrate_task b 6 1' '3 0 migrate_task a 5 0' '4 0 switch x 9 S a 5'
    passes holders
    prints 'a 2 2 ' 'a 1 0 x'
}

@test "a move counts from its time on" {
    trace "${START[@]}" '2 0 wakeup a 5 0' '5 1 migrate_task a 5 1' '6 1 switch y 11 S a 5'
    passes holders
    prints 'a 3 0 x' 'a 1 1 y'
}

@test "a waking's CPU is a guess, which the waker's move, the wakeup or the arrival replaces" {
    for middle in '3 0 migrate_task a 5 1' '3 1 wakeup a 5 1' '3 0 stat_runtime x 10 1'; do
        trace "${START[@]}" '2 0 waking a 5 0' "$middle" '6 1 switch y 11 S a 5'
        passes holders
        prints 'a 4 1 y'
    done
}

@test "a later move leaves the waking's CPU standing until then" {
    trace "${START[@]}" '2 0 waking a 5 0' '3 0 waking b 6 0' '5 0 migrate_task a 5 1' '5 1 wakeup a 5 1' '6 1 switch y 11 S a 5'
    passes holders
    prints 'a 3 0 x' 'a 1 1 y'
}

@test "a task that was woken early waits on the CPU that it left, and keeps its waker" {
    trace '1 0 switch i 0 R a 5' '1 1 switch i 0 R y 11' '2 1 waking a 5 0' '3 0 switch a 5 S x 10' '4 1 migrate_task a 5 1' '7 1 switch y 11 S a 5'
    passes holders
    prints 'a 3 1 y' 'a 1 0 x'
    [ "$(waker)" = 11,y ]
}

@test "an arrival elsewhere leaves the blame, with a warning if moves were not recorded" {
    trace "${START[@]}" '2 0 wakeup a 5 0' '6 1 switch y 11 S a 5'
    warns 'record sched_migrate_task' holders
    prints 'a 4 0 x'
    lines '7 0 migrate_task b 6 1' | dialect tracefs >>trace
    passes holders
}

@test "an interrupt is the holder while it is open, and a hard one hides a soft one" {
    lines '1 0 irq_handler_exit' '1 0 softirq_exit 1' '2 0 switch a 5 R+ x 10' '3 0 softirq_entry 3' '5 0 irq_handler_entry PCIe~PME' \
        '10 0 irq_handler_exit' '12 0 softirq_exit 3' '13 0 switch x 10 S a 5' >events
    for maker in 'dialect tracefs' 'dialect perf' 'dialect report-R' perf-data 'trace-dat big 32'; do
        $maker <events >trace
        passes sched-blame --csv --no-header trace
        columns 7,9-11 '5000,,,hardirq:PCIe PME' 4000,,,softirq:NET_RX 2000,10,120,x
    done
}

@test "a softirq event closes the hard one, and a switch closes both" {
    trace '1 0 irq_handler_exit' '1 0 softirq_exit 1' '2 0 switch a 5 R+ x 10' '2 0 irq_handler_entry nic' '9 0 softirq_entry 12' \
        '13 0 irq_handler_entry nic' '14 0 switch x 10 S z 12' '16 0 switch z 12 S a 5'
    passes holders
    prints 'a 8 0 hardirq:nic' 'a 4 0 softirq:12' 'a 2 0 z'
}

@test "entries count only once an exit of their kind has been seen" {
    trace '1 0 softirq_exit 1' '2 0 switch a 5 R+ x 10' '3 0 irq_handler_entry nic' '9 0 switch x 10 S a 5'
    passes holders
    prints 'a 7 0 x'
}

@test "an interrupt's name ends before perf's address" {
    lines '1 0 irq_handler_exit' '2 0 switch a 5 R+ x 10' '2 0 irq_handler_entry my~card~2' '9 0 switch x 10 S a 5' | dialect perf |
        sed 's/$/ ffffffff81000000 handle_irq ([kernel.kallsyms])/' >trace
    passes holders
    prints 'a 7 0 hardirq:my card 2'
}

@test "the waker is the open interrupt, or what the flags say, or the task" {
    while IFS='|' read -r first second cpu wanted; do
        lines '1 0 irq_handler_exit' '1 0 softirq_exit 1' '1 0 switch i 0 R x 10' "2 0 $first" "2 0 $second" "3 $cpu wakeup a 5" \
            '4 1 switch i 0 R a 5' '5 1 migrate_task a 5 0' >events
        for maker in 'dialect tracefs' 'dialect latency' 'dialect report-l' perf-data trace-dat; do
            $maker <events >trace
            [ "$(waker)" = "$wanted" ]
        done
    done <<'END'
softirq_entry 1|irq_handler_entry nic|0h|,hardirq:nic
softirq_entry 1|other x 10 1|0h|,interrupt
softirq_entry 1|other x 10 1|0s|,softirq:TIMER
other x 10 1|other x 10 1|0s|,interrupt
switch x 10 S i 0|other x 10 1|0|,interrupt
other x 10 1|other x 10 1|0|10,x
END
}

@test "flags may be a number, and without flags a task is not named as the waker" {
    lines '1 0 switch i 0 R x 10' '3 0 wakeup a 5' '4 0 switch x 10 S a 5' | dialect no-flags >plain
    for pair in '=,' -0x9=,interrupt -0x41=10,x -0x11=,interrupt -0x1=10,x; do
        sed "s/\[000\]/&${pair%=*}/" plain >trace
        [ "$(waker)" = "${pair#*=}" ]
    done
}

@test "a preempted task has no waker" {
    trace '1 0 wakeup a 5' '1 0 switch x 10 S a 5' '2 0 switch a 5 R+ i 0' '3 0 switch i 0 R a 5'
    [ "$(waker)" = , ]
}

@test "a starved task's wait is one more delay, whatever -C says" {
    trace '1 0 switch a 5 R+ hog 6' '9 1 switch i 0 R b 7' '50 0 migrate_task b 7 0'
    warns 'still waiting' sched-blame --csv --no-header -C 1 trace
    prints 1000,8000,STARVED,5,120,a,8000,0,6,120,hog,,
    warns 'still waiting' sched-blame trace
    grep -q '^a:5 .* and still waits$' out
}

@test "a withdrawn delay is never explained, and keeps no other out of the top" {
    trace '1 0 switch a 5 R+ b 6' '90 0 switch b 6 S a 5' '91 0 switch a 5 R+ b 6' '150 0 switch b 6 S a 5' '151 1 lost' \
        '152 0 switch a 5 R+ c 7' '153 0 switch c 7 S a 5'
    warns lost holders --top 1
    prints 'a 1 0 c'
}

@test "after a stray time the holder is empty, not wrong" {
    trace '100000 0 switch a 5 R+ b 6' '1 0 switch b 6 S c 7' '100002 0 switch c 7 S d 8' '100003 0 switch d 8 S a 5'
    warns backwards holders
    prints 'a 2 0 ' 'a 1 0 d'
}

@test "the six more events change nothing that the other programs print" {
    schedule seed=2 steps=300 causes=1 >events
    for program in sched-summary sched-timeline; do
        dialect tracefs <events | exits 0 $program
        grep -vE 'irq|migrate|setprio' events | dialect tracefs | $program 2>/dev/null | cmp - out
    done
}

@test "an unreadable cause is a warning only where causes are wanted" {
    trace '1 0 switch a 5 R+ b 6' '2 0 softirq_entry x' '2 0 migrate_task a 5 x' '3 0 switch b 6 S a 5'
    warns 'cannot be read.*2 times' holders
    passes sched-summary trace
}

@test "the report fits 80 columns, sums up the smaller holders, and keeps names text" {
    name=$(repeated 15 '\033')
    { echo "4000000000000 0 switch $name 4000000 R+ h1 11" &&
        for i in $(seq 11); do echo "$((4000000000000 + i * 9000000000)) 0 switch $(repeated 40 n)$i $((10 + i)) S h $((11 + i))"; done &&
        echo "4100000000000 0 switch h 22 S $name 4000000"; } | dialect tracefs >trace
    passes sched-blame trace
    [ "$(wc -L <out)" -le 80 ]
    grep -qF '\x1b\x1b...:4000000 (prio 120) waited 100000000.000 ms' out
    [ "$(tail -n 1 out | xargs)" = '28000000.000 ms 28.0% 4 other holders' ]
    if grep -q $'\e' out; then false; fi
}

@test "a delay through thousands of stretches is added up exactly" {
    awk 'BEGIN { print 1, 0, "switch a 5 R+ b 6"
        for (i = 1; i <= 3000; i++) print 3 * i + i % 2, 0, "switch", i % 2 ? "b 6 S c 7" : "c 7 S b 6"
        print 9001, 0, "switch late 6 S a 5" }' | dialect tracefs >trace
    exits 0 holders
    prints 'a 6000 0 late' 'a 3000 0 c'
}

@test "a run of losses on a machine of 65,536 CPUs does not hang" {
    trace '1 65535 switch a 5 R+ b 6' '4 65535 switch b 6 S a 5'
    yes 'CPU:65535 [LOST 1 EVENTS]' | head -n 1000000 >>trace
    (ulimit -t 60 && warns lost holders)
    prints 'a 3 65535 b'
}

@test "past 65,536 stretches the oldest holder is empty, and memory stays flat" {
    needs_limits
    awk 'BEGIN { print 1, 0, "switch a 5 R+ b 6"
        for (i = 2; i <= 700001; i++) print i, 0, "switch", i % 2 ? "c 7 S b 6" : "b 6 S c 7"
        print 700002, 0, "switch b 6 S a 5" }' | dialect tracefs >trace
    exits 0 confined sched-blame --over 0 --csv --no-header trace
    [ "$(cut -d, -f11 out | sort | tr '\n' /)" = /b/c/ ]
    awk -F, '{ sum += $7 } NR > 1 { known += $7 } END { exit !(sum == 700001000 && known >= 65536000) }' out
}

@test "history that an open wait needs outlasts the trimming of the rest" {
    awk 'BEGIN { print 1, 1, "switch i 0 R b 6"; print 2, 0, "waking a 5 0"; print 2, 0, "switch i 0 R z 9"
        for (i = 3; i <= 30002; i++) print i, 1, "switch", i % 2 ? "b 6 S c 7" : "c 7 S b 6"
        print 30003, 1, "switch b 6 S a 5" }' | dialect tracefs >trace
    passes holders
    prints 'a 15001 1 b' 'a 15000 1 c'
}

# damaged SEED: a schedule with moves, nested interrupts, early wakes, losses and mismatches.
damaged() {
    schedule seed="$1" steps=400 causes=1 | awk -v seed="$1" '{ $1 = int($1 / 50) }
        (NR + seed * 37) % 331 == 0 { print $1, $2 + 0, "lost" } $3 != "switch" || NR % 97'
}

@test "a delay's parts add up to it exactly" {
    for seed in $(seq 10); do
        damaged "$seed" | dialect tracefs >trace
        warns missing sched-blame --over 0 --tsv --no-header trace
        sched-timeline --state delayed --no-header trace 2>/dev/null | awk '$2 > 0 { print $1, $5, $2 }' | sort >wanted
        [ "$(wc -l <wanted)" -gt 50 ]
        awk -F'\t' '$3 != "STARVED" { held[$1 " " $4] += $7 } END { for (d in held) printf "%s %d\n", d, held[d] }' out | sort | diff wanted -
    done
}

# bats test_tags=slow
@test "every row is that of a slow and obvious computation, in each format" {
    for seed in $(seq 11 18); do
        damaged "$seed" >events
        awk -f "$ROOT/t/gen/blame.awk" events >wanted
        [ "$(wc -l <wanted)" -gt 200 ]
        dialect tracefs <events >trace
        sched-blame --over 0 --tsv --no-header trace 2>/dev/null | grep -v STARVED | diff wanted -
        schedule seed="$seed" steps=100 causes=1 >events
        dialect tracefs <events | exits 0 sched-blame --over 0 --tsv
        for maker in perf-data 'trace-dat 7 big odd'; do
            $maker <events >trace
            sched-blame --over 0 --tsv trace 2>/dev/null | cmp - out
        done
    done
}

@test "of equal delays, --top keeps those that ended first" {
    trace '1 0 switch a 5 R+ b 6' '2 0 switch b 6 S a 5' '3 0 switch a 5 R+ c 7' '4 0 switch c 7 S a 5' '5 0 switch a 5 R+ d 8' '6 0 switch d 8 S a 5'
    passes holders --top 2
    prints 'a 1 0 b' 'a 1 0 c'
}

# two_long_delays LEAVING: b's ends while sh seems to hold CPU 0, and a's after LEAVING has left that CPU.
two_long_delays() {
    awk -v leaving="$1" 'BEGIN { print 1, 0, "irq_handler_exit"; print 1, 0, "switch a 5 R+ sh 6"; print 1, 1, "wakeup b 7 0"
        for (i = 2; i < 1002; i++) print i, 0, i % 2 ? "irq_handler_exit" : "irq_handler_entry nic"
        print 1002, 1, "switch i 0 R b 7"; print 700, 1, "migrate_task a 5 1"; print 1002, 0, "irq_handler_entry nic"
        print 1003, 0, "switch", leaving, "S i 0"; print 1004, 1, "switch b 7 S a 5" }' |
        sort -s -n -k1,1 | dialect tracefs >trace
}

@test "a holder's name is whole at 15 bytes, and at more" {
    for name in fifteen-letters sixteen-letters- seventeen-letters; do
        trace "1 0 switch a 5 R+ $name 6" "4 0 switch $name 6 S a 5"
        passes holders
        prints "a 3 0 $name"
    done
}

@test "a holder that is renamed after one long delay was explained has its new name in the next" {
    two_long_delays 'make 6'
    exits 0 holders
    prints 'b 501 0 sh' 'b 500 0 hardirq:nic' 'a 350 0 make' 'a 349 0 hardirq:nic' 'a 302 1 idle' 'a 2 1 b'
}

@test "a holder that proves wrong after one long delay was explained is unknown in the next" {
    two_long_delays 'make 8'
    # A mismatch spares only a task that an earlier one has shown to be followed.
    sed -i "1i$(lines '0 2 switch a 5 S z 20' '0 2 switch y 21 S i 0' | dialect tracefs | paste -sd@ | sed 's/@/\\n/')" trace
    exits 0 sched-blame --csv --over 0 trace
    grep -q '^1000,1003000,PREEMPTED,5,120,a,350000,0,,,,,$' out
}

@test "the history of a CPU to which a task has moved outlasts it too" {
    awk 'BEGIN { print 1, 1, "switch i 0 R b 6"; print 2, 0, "switch a 5 R+ z 9"; print 2, 0, "migrate_task a 5 1"
        for (i = 3; i <= 30002; i++) print i, 1, "switch", i % 2 ? "b 6 S c 7" : "c 7 S b 6"
        print 30003, 1, "switch b 6 S a 5" }' | dialect tracefs >trace
    exits 0 holders
    prints 'a 15001 1 b' 'a 15000 1 c'
}

# alone_and_after OPTION ...: ./trace gives the same rows after ./before as it does alone.
alone_and_after() {
    exits 0 sched-blame --csv --no-header -H "$@" trace
    [ -s out ]
    sched-blame --csv --no-header "$@" before trace 2>/dev/null | grep ',trace$' | diff out -
}

@test "a longer delay in an earlier file keeps none out of the top" {
    lines '1 0 switch a 5 R+ b 6' '90 0 switch b 6 S a 5' '91 0 switch a 5 R+ b 6' '150 0 switch b 6 S a 5' | dialect tracefs >before
    trace '1 0 switch a 5 R+ c 7' '3 0 switch c 7 S a 5'
    alone_and_after --top 1
}

@test "who held a CPU in an earlier file is forgotten" {
    lines '1 0 switch i 0 R old 9' '1 1 switch i 0 R older 8' | dialect tracefs >before
    trace '2 1 wakeup a 5 0' '4 0 switch hog 6 S a 5'
    alone_and_after
}

@test "an interrupt's exit in an earlier file does not make entries count" {
    lines '1 0 irq_handler_exit' '1 0 softirq_exit 1' '2 0 switch i 0 R x 10' | dialect tracefs >before
    trace '2 0 switch a 5 R+ x 10' '3 0 softirq_entry 1' '5 0 irq_handler_entry nic' '9 0 switch x 10 S a 5'
    alone_and_after
}

@test "a starved task's wait is kept by --from and --to as any delay is" {
    trace '5 0 switch a 5 R+ hog 6' '9 1 switch i 0 R b 7'
    warns 'still waiting' holders --from 0.000005 --to 0.000006
    prints 'a 4 0 hog'
    warns 'still waiting' holders --from 0.000006
    prints
    warns 'still waiting' holders --to 0.000005
    prints
}

@test "explanations that are pending take a bounded amount of memory" {
    needs_limits
    awk 'BEGIN { for (t = 1; t <= 7000; t++) print t, 0, "switch w", 100 + t % 500, "R+ w", 100 + (t + 1) % 500 }' | dialect tracefs >trace
    [ "$( (ulimit -v 98304 && sched-blame --over 0 --tsv --no-header trace) | wc -l)" = $((6501 * 499)) ]
}

@test "a holder has the most urgent priority of its two switches and of any sched_pi_setprio between" {
    lines '1 0 switch a 5 R+ low 6/89' '2 1 pi_setprio low 6/89 39' '3 1 pi_setprio other 7/89 9' '4 0 pi_setprio low 6/39 89' '5 0 switch low 6/89 S a 5' >events
    for maker in 'dialect tracefs' 'dialect perf' perf-data 'trace-dat big 32'; do
        $maker <events >trace
        passes sched-blame --csv --no-header trace
        columns 7,10,11 4000,39,low
    done
    trace '1 0 switch a 5 R+ low 6/39' '5 0 switch low 6/89 S a 5'
    passes sched-blame --csv --no-header trace
    columns 10 39
}

@test "a row that sums several turns has the most urgent priority" {
    trace '1 0 switch a 5 R+ b 6/9' '2 0 switch b 6/9 R+ c 7' '3 0 switch c 7 S b 6' '5 0 switch b 6 S a 5'
    passes sched-blame --csv --no-header --tid 5 trace
    columns 7,10,11 3000,9,b 1000,120,c
}

@test "a priority that a holder gets after the delay has ended does not count" {
    trace '1 0 switch a 5 R+ b 6' '2 0 migrate_task a 5 1' '2 1 switch i 0 R a 5' '3 0 pi_setprio b 6 9' '4 0 switch later 6/9 S i 0'
    passes sched-blame --csv --no-header trace
    columns 10,11 120,b
}

@test "a move is the waker's choice only within 100 microseconds, and before the sched_wakeup" {
    trace "${START[@]}" '2 0 waking a 5 0' '102 0 migrate_task a 5 1' '110 1 switch y 11 S a 5'
    passes holders
    prints 'a 108 1 y'
    trace "${START[@]}" '2 0 waking a 5 0' '103 0 migrate_task a 5 1' '110 1 switch y 11 S a 5'
    passes holders
    prints 'a 101 0 x' 'a 7 1 y'
    trace "${START[@]}" '2 0 waking a 5 0' '3 1 wakeup a 5 0' '9 0 migrate_task a 5 1' '10 1 switch y 11 S a 5'
    passes holders
    prints 'a 7 0 x' 'a 1 1 y'
}

@test "a task that was woken early waits where a sched_wakeup says, unless it has moved" {
    trace '1 0 switch i 0 R a 5' '1 1 switch i 0 R y 11' '2 1 waking a 5 0' '3 0 switch a 5 S x 10' '5 1 wakeup a 5 1' '7 1 switch y 11 S a 5'
    passes holders
    prints 'a 4 1 y'
    sed -i "4a$(lines '4 1 migrate_task a 5 1' | dialect tracefs)" trace
    passes holders
    prints 'a 3 1 y' 'a 1 0 x'
}

@test "a softirq that was preempted is open again when its task arrives, on any CPU, but not after a loss" {
    lines '1 0 softirq_exit 1' '1 0 switch i 0 R k 9' '2 0 softirq_entry 3' '3 0 switch k 9 R+ i 0' '4 1 switch a 5 R+ k 9' '7 1 softirq_exit 3' \
        '8 1 switch k 9 S a 5' >events
    dialect tracefs <events >trace
    passes holders --tid 5
    prints 'a 3 1 softirq:NET_RX' 'a 1 1 k'
    sed '4a3 0 lost' events | dialect tracefs >trace
    warns lost holders --tid 5
    prints 'a 4 1 k'
}

# throttled LEAVING HOLDER [END]: says whether the report calls a's delay so.
throttled() {
    trace "0 0 switch a $1 R+ $2" "${3:-1000 0} switch $2 R a $1"
    sched-blame --tid 5 trace 2>/dev/null | grep -q 'preempted (throttled)$' && echo yes || echo no
}

@test "a preempted task that is passed over for idle, or for less urgent tasks, is throttled" {
    [ "$(throttled 5 'i 0')" = yes ]
    [ "$(throttled 5/9 'b 6/10')" = yes ]
    [ "$(throttled 5/-1 'b 6/1')" = yes ]
}

@test "a task is not throttled for under a millisecond, by an ordinary task's rival, or if it arrives elsewhere" {
    [ "$(throttled 5 'i 0' '999 0')" = no ]
    [ "$(throttled 5/100 'b 6/139')" = no ]
    [ "$(throttled 5/9 'b 6/9')" = no ]
    [ "$(throttled 5/-1 'migration 6/0')" = no ]
    [ "$(throttled 5 'i 0' '1000 1')" = no ]
    trace '0 0 switch a 5 R+ b 6' '1 0 migrate_task a 5 1' '1 1 switch c 7 S i 0' '5000 1 switch i 0 R a 5'
    passes sched-blame --tid 5 trace
    grep -q ' preempted$' out
}

@test "the longest delays are explained as they would be at their ends, though the history is trimmed and reset" {
    schedule seed=5 steps=9000 causes=1 | awk '{ $1 = int($1 / 50) } NR % 9001 == 0 { print $1, $2 + 0, "lost" } 1' | dialect tracefs >trace
    [ "$(wc -l <trace)" -gt 25000 ]
    exits 0 sched-blame --top 40 --tsv --no-header trace
    sched-blame --over 0 --tsv --no-header trace 2>/dev/null | sort -s -k2,2nr | head -n "$(wc -l <out)" | diff - out
    [ "$(cut -f1,4 out | uniq | wc -l)" = 40 ]
}

@test "a delay that a stray time ends keeps no later one out of the top" {
    awk 'BEGIN { print 1, 1, "switch a 5 R+ x 9"; print 900000000, 1, "switch x 9 S a 5"
        for (t = 2; t < 30000; t++) print t + (t > 29000 ? 50 : 0), 0, "switch", t % 2 ? "b 6 R+ c 7" : "c 7 R+ b 6"
        print 30050, 1, "switch a 5 S i 0" }' | dialect tracefs >trace
    warns backwards sched-blame --top 1 --csv --no-header trace
    columns 2 51000
}

@test "a long top of delays with many holders takes little memory" {
    needs_limits
    awk 'BEGIN { for (t = 1; t <= 50000; t++) print t, 0, "switch w", 100 + t % 500, "R+ w", 100 + (t + 1) % 500 }' | dialect tracefs >trace
    [ "$( (ulimit -v 49152 && sched-blame --top 10000 trace) | grep -c '491 other holders')" = 10000 ]
}
