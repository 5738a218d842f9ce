#!/usr/bin/env bats

load helpers

# The rows of ./trace in microseconds: DUE RESPONSE LATENCY LATE WAITED RAN BLOCKED CPU TID.
cycles() {
    set -o pipefail
    sched-cycles --no-header "$@" trace | awk '{ for (i = 1; i <= 7; i++) printf "%d ", $i / 1000; print $8, $9 }'
}

# The steps of task a, 5, on CPU 0. Its timer is number 1, and its clock is the trace's.
runs() { echo "$1 0 switch i 0 R a 5/9"; }
sleeps() { echo "$1 0 switch a 5/9 ${2:-S} i 0"; }
arms() { echo "$1 0${3:-} hrtimer_start 1 ${2}000 ${2}000"; }
fires() { lines "$1 0h hrtimer_expire_entry 1 ${1}000" "$(($1 + 1)) 0h waking a 5/9" "$(($1 + 1)) 0h hrtimer_expire_exit 1"; }
# It is asleep until 100; and then, with `busy`, running from 110.
begins() { runs 1 && arms 2 100 && sleeps 3; }
busy() { begins && fires 102 && runs 110; }
ends() { arms "$1" 1000 && sleeps "$1"; }
as_trace() { dialect tracefs >trace; }

@test "a cycle runs from when its timer was due to the sleep that the next wake ends" {
    { busy && lines '120 0 switch a 5/9 R+ b 6' '125 0 switch b 6 S a 5/9' && sleeps 130 D &&
        lines '150 0 waking a 5/9' && runs 152 && ends 160 && fires 1000; } | as_trace
    passes sched-cycles --csv trace
    prints due_nsec,response_nsec,latency_nsec,late_nsec,waited_nsec,ran_nsec,blocked_nsec,cpu,tid,prio,task \
        100000,60000,10000,3000,14000,23000,20000,0,5,9,a
}

@test "the rows are the generator's own, in every dialect and format" {
    loops seed=1 periods=30 cpus=3 truth=truth >events
    sort truth >wanted
    for name in perf perf-ns perf-plugin tracefs no-flags latency report report-l report-R; do
        dialect $name <events | passes sched-cycles --csv --no-header
        sort out | diff wanted -
    done
    for words in 'perf-data' 'perf-data pipe big' 'trace-dat' 'trace-dat big 32'; do
        $words <events | passes sched-cycles --csv --no-header
        sort out | diff wanted -
    done
}

@test "the last four times add up to the response, whatever was lost" {
    for seed in 1 2 3 4 5 6; do
        loops seed=$seed periods=200 cpus=3 | awk -v seed=$seed '(seed = seed * 16807 % 2147483647) % 400' | as_trace
        exits 0 sched-cycles --no-header trace
        [ "$(wc -l <out)" -gt 100 ]
        awk '$2 != $4 + $5 + $6 + $7 || $3 < $4 || $3 > $2 { print; exit 1 }' out
    done
}

@test "a cycle that a loss touches is in no row" {
    for seed in 1 2 3 4 5 6; do
        loops seed=$seed periods=200 cpus=3 truth=truth | awk -v seed=$seed '
            function random(n) { return int((seed = seed * 16807 % 2147483647) / 8) % n }
            !left && !random(500) { left = 2 + random(40); cpu = $2 + 0 }
            left && $2 + 0 == cpu { if (--left) next; print $1, cpu, "lost" } 1
            END { if (left) print $1, cpu, "lost" }' | as_trace
        warns lost sched-cycles --csv --no-header trace
        [ "$(wc -l <out)" -gt 300 ]
        [ "$(wc -l <out)" -lt 600 ]
        [ "$(grep -cvxFf truth out)" = 0 ]
    done
}

@test "a cycle with a wait that a hidden gap withdraws is dropped, though it ends later" {
    { lines '1 1 switch i 0 R b 6' && busy && lines '120 1 switch c 7 S i 0' && ends 160 && fires 1000 &&
        runs 1005 && arms 1010 2000 && sleeps 1010; } | as_trace
    warns 'switches are missing' cycles
    prints '1000 10 5 1 4 5 0 0 5'
}

@test "a timer's clock need not be the trace's" {
    { runs 1 && lines '2 0 hrtimer_start 1 1800000000000000000 1800000000000000000' && sleeps 3 &&
        lines '107 0h hrtimer_expire_entry 1 1800000000000007000' '108 0h waking a 5' && runs 110 && ends 120; } | as_trace
    passes cycles
    prints '100 20 10 8 2 10 0 0 5'
}

@test "the timers of one batch count from its first entry, whatever other tasks did between" {
    { begins && lines '4 0 switch i 0 R k 8' '102 0s hrtimer_expire_entry 2 102000' '103 0 switch k 8 R+ b 6' \
        '104 0h hrtimer_expire_entry 3 104000' '105 0 switch b 6 S k 8' '140 0s hrtimer_expire_entry 1 102000' \
        '141 0s waking a 5' '150 0 switch k 8 S a 5' && ends 160; } | as_trace
    passes cycles
    prints '100 60 50 41 9 10 0 0 5'
}

@test "a batch does not follow its task to another CPU" {
    { begins && lines '4 1 switch i 0 R k 8' '102 1s hrtimer_expire_entry 2 102000' '103 1 switch k 8 R+ i 0' '105 0 switch i 0 R k 8' \
        '140 0s hrtimer_expire_entry 1 102000' '141 0s waking a 5' '150 0 switch k 8 S a 5' && ends 160; } | as_trace
    passes cycles
    prints '138 22 12 3 9 10 0 0 5'
}

@test "timers that fire on top of each other each wake their own task" {
    { begins && lines '4 0 switch i 0 R b 6' '5 0 hrtimer_start 2 101000 101000' '6 0 switch b 6 S i 0' '102 0s hrtimer_expire_entry 1 102000' \
        '103 0h hrtimer_expire_entry 2 103000' '104 0h waking a 5' '105 0h waking b 6' && runs 110 && ends 120 &&
        lines '130 0 switch i 0 R b 6' '140 0 hrtimer_start 2 1000000 1000000' '140 0 switch b 6 S i 0'; } | as_trace
    passes cycles
    prints '100 20 10 4 6 10 0 0 5' '101 39 29 4 25 10 0 0 6'
}

@test "a timer that was armed in an interrupt, or again by another, begins no cycle" {
    for again in "$(arms 3 100 h)" "$(arms 3 100 s)" '3 1 hrtimer_start 1 100000 100000'; do
        { runs 1 && arms 2 100 && echo "$again" && sleeps 3 && fires 102 && runs 110 && ends 120; } | as_trace
        warns 'no cycle.*--waker' cycles --strict
    done
}

@test "only a wake on its CPU while it fires is a timer wake" {
    for middle in '102 0h hrtimer_expire_entry 1 102000:103 0h hrtimer_expire_exit 1:104 0h waking a 5' \
        '102 0h hrtimer_expire_entry 1 102000:104 1h waking a 5' '99 0h hrtimer_expire_entry 1 99000:104 0h waking a 5'; do
        { begins && tr : '\n' <<<"$middle" && runs 110 && ends 120; } | as_trace
        warns 'no cycle' cycles
    done
}

@test "a timer that was armed for long ago counts from when it was armed" {
    { runs 50 && arms 60 1 && sleeps 61 && fires 62 && runs 70 && ends 80; } | as_trace
    passes cycles
    prints '60 20 10 3 7 10 0 0 5'
}

@test "the timer of a loop that has overrun keeps its due time, and ends the cycle at its wake" {
    { busy && arms 250 200 && fires 251 && ends 260; } | as_trace
    passes cycles
    prints '100 152 10 3 7 142 0 0 5' '200 60 52 52 0 8 0 0 5'
}

@test "a timer that the kernel finds expired counts as a timer wake" {
    { busy && arms 250 200 && lines '251 0 hrtimer_start_expired 1' && ends 260; } | as_trace
    passes cycles
    prints '100 151 10 3 7 141 0 0 5' '200 60 51 51 0 9 0 0 5'
    { runs 1 && arms 250 200 && lines '251 0 hrtimer_start_expired 1' && ends 260; } | as_trace
    passes cycles
    prints '250 10 1 1 0 9 0 0 5'
}

@test "slack is part of the lateness" {
    { runs 1 && lines '2 0 hrtimer_start 1 150000 100000' && sleeps 3 && fires 150 && runs 160 && ends 170; } | as_trace
    passes cycles
    prints '100 70 60 51 9 10 0 0 5'
}

@test "the timers are forgotten at a loss" {
    { begins && lines '50 0 lost' '60 0 switch b 6 S i 0' && fires 102 && runs 110 && ends 120; } | as_trace
    warns 'no cycle' cycles
}

@test "the timers are forgotten at a seam of two traces" {
    { begins | dialect tracefs && echo '# tracer: nop' && { runs 50 && sleeps 51 && fires 102 && runs 110 && ends 120; } | dialect tracefs; } >trace
    warns 'no cycle' cycles
}

@test "the difference between the clocks does not outlast a seam" {
    { busy | dialect tracefs && echo '# tracer: nop' &&
        { runs 1 && arms 250 200 && lines '251 0 hrtimer_start_expired 1' && ends 260; } | dialect tracefs; } >trace
    warns joined cycles
    prints '250 10 1 1 0 9 0 0 5'
}

@test "a timer does not outlive its task" {
    { runs 1 && arms 2 100 && sleeps 3 Z && lines '4 0 wakeup_new a 5' && runs 5 && sleeps 6 && fires 102 && runs 110 && ends 120; } | as_trace
    warns 'no cycle' cycles
}

@test "the newest 65,536 timers are kept" {
    others() { seq 2 "$1" | sed 's/.*/2 0 hrtimer_start & 9000000 9000000/'; }
    { runs 1 && arms 2 100 && others 65536 && sleeps 3 && fires 102 && runs 110 && ends 120; } | as_trace
    passes cycles
    prints '100 20 10 3 7 10 0 0 5'
    { runs 1 && arms 2 100 && others 65537 && sleeps 3 && fires 102 && runs 110 && ends 120; } | as_trace
    warns 'no cycle' cycles
}

@test "the end of the input ends the cycles of tasks that wait for their timer, by tid" {
    loops seed=3 periods=1 cpus=4 | as_trace
    passes cycles
    [ "$(cut -d' ' -f9 out | xargs)" = '10 11 12 13' ]
}

@test "the end of the input ends no cycle of a task that has been woken since it armed its timer" {
    { busy && ends 120 && lines '130 0 waking a 5' && runs 131 && sleeps 132; } | as_trace
    warns 'no cycle' cycles
}

@test "a cycle that --from leaves out still says how long the task's cycles take" {
    { busy && ends 900 && fires 1000 && runs 1002 && arms 1003 1100 && sleeps 1003 && fires 1100 && runs 1102 && sleeps 1103 D &&
        lines '1800 1 waking b 6'; } | as_trace
    passes cycles --name a --from 950us
    prints '1000 3 2 1 1 1 0 0 5'
}

@test "a long cycle that was withdrawn does not hide a hang, here or in sched-chain" {
    { busy && ends 120 && fires 1000 && runs 1002 && lines '1003 1 switch i 0 R b 6' && arms 1900 2000 && sleeps 1900 &&
        fires 2000 && lines '2002 1 lost' && runs 2003 && arms 2004 2100 && sleeps 2004 && fires 2100 && runs 2102 &&
        arms 2104 2200 && sleeps 2104 && fires 2200 && runs 2202 && lines '2400 1 waking b 6'; } | sed 's/hrtimer_start.*/& -/' | as_trace
    warns 'a:5 was still in a cycle' cycles --name a
    warns 'a:5 was still in a cycle' sched-chain --cycles --name a trace
}

@test "with --waker, a named task that is still at work in its longest cycle gets a row" {
    { echo '1 1 switch i 0 R feeder 8' && runs 1 && sleeps 2 && echo '10 1 waking a 5' && runs 12 && sleeps 15 &&
        echo '40 1 waking a 5' && runs 41 && echo '90 1 waking b 6'; } | as_trace
    warns 'still in a cycle' cycles --waker feeder --name a
    prints '10 5 2 0 2 3 0 0 5' '40 50 1 0 1 49 0 0 5'
}

@test "--waker begins a cycle at each wake by that task or interrupt, and needs no timers" {
    { lines '1 1 switch i 0 R feeder 8' '1 1h irq_handler_exit' && runs 1 && sleeps 2 && lines '10 1 waking a 5' && runs 12 && sleeps 15 &&
        lines '20 1h irq_handler_entry adc' '21 1h waking a 5' '22 1h irq_handler_exit' && runs 25 && sleeps 30 &&
        lines '40 1 waking a 5' && runs 41 && lines '42 1 waking a 5' '42 1 wakeup a 5' && sleeps 44 R+ && runs 45 && sleeps 50; } | as_trace
    passes cycles --waker der:8
    prints '10 20 2 0 6 8 6 0 5' '40 10 1 0 2 8 0 0 5'
    passes cycles --waker hardirq:adc
    prints '21 29 4 0 6 13 10 0 5'
    warns 'no cycle' cycles --waker nobody
    misused 'waker takes' sched-cycles --waker ''
}

@test "-C goes by the first run, --from and --to by the due time, and the others by the wake" {
    { begins && fires 102 && lines '110 1 switch i 0 R a 5/9' '120 1 hrtimer_start 1 1000000 1000000' '120 1 switch z 5/120 S i 0'; } | as_trace
    passes cycles -C 1 --from 0.0001 --to 0.000101 --name a --rt
    prints '100 20 10 3 7 10 0 1 5'
    for option in -C0 --from=0.000101 --to=0.0001 --name=z; do
        exits 0 cycles $option
        prints
    done
}

@test "a trace with no timer events is status 1, and the message says what to record" {
    fails 'no timer events.*sched-record --timers' sched-cycles "$DATA/ftrace.txt"
    prints
}

@test "hidden pointers are refused, but only by what needs them" {
    busy | as_trace
    for word in '(____ptrval____)' '(ptrval)'; do
        sed "s/hrtimer=[^ ]*/hrtimer=$word/" trace >hidden
        fails 'hidden:2: .*pointer is hidden.*binary recording' sched-cycles hidden
        prints
        fails 'pointer is hidden' sched-cycles --name a,b hidden
        never_says 'matches nothing|no cycle'
        passes sched-timeline hidden
    done
}

@test "a timer's line that lacks a key is a warning" {
    { busy && ends 120; } | as_trace
    sed -n 2p trace | sed 's/ softexpires.*//' >bad
    cat bad >>trace
    warns 'trace:10: an event cannot be read' cycles
}

@test "the other programs print the same with timer events as without" {
    loops seed=2 periods=20 cpus=2 >events
    for program in sched-summary sched-timeline sched-blame; do
        grep -v hrtimer events | dialect tracefs | $program >wanted
        dialect tracefs <events | passes $program
        cmp wanted out
    done
}

@test "the rows of a real recording agree with the task's own log" {
    passes sched-cycles --no-header --name control "$DATA/loop.data"
    agrees_with_log "$DATA/loop.log" out
}

@test "memory is flat on endless input" {
    needs_limits
    confined() { (ulimit -v 16000 && "$@"); }
    loops seed=1 periods=60000 cpus=1 | dialect tracefs >trace
    passes confined sched-cycles --no-header <trace
    [ "$(wc -l <out)" = 60000 ]
    passes confined sched-cycles --no-header --waker interrupt <trace
    [ "$(wc -l <out)" = 60000 ]
}
