#!/usr/bin/env bats

load helpers

as_trace() { dialect tracefs >trace; }

# The lines of a cut of ./trace: each event's time in microseconds, and any other line as it is.
times() {
    set -o pipefail
    sched-cut "$@" trace | sed -E '1d; s/.* ([0-9]+)\.([0-9]{6})000: [a-z].*/\1\2/; s/^0+([0-9])/\1/'
}

@test "events are written as the kernel's text, each under the task that its CPU last switched to" {
    lines '1 3 waking b 6 1' '2 3 switch i 0 R a 5/-1' '3 3h wakeup b 6 1' '4 3s stat_runtime a 5 70' '5 3 switch a 5/-1 D i 0' '6 3 migrate_task b 6 2' | perf-data >trace
    passes sched-cut trace
    prints '# tracer: nop' \
        '           <...>-0       [003] ..... 0.000001000: sched_waking: comm=b pid=6 prio=120 target_cpu=001' \
        '           <...>-0       [003] ..... 0.000002000: sched_switch: prev_comm=i prev_pid=0 prev_prio=120 prev_state=R ==> next_comm=a next_pid=5 next_prio=-1' \
        '               a-5       [003] ..h.. 0.000003000: sched_wakeup: comm=b pid=6 prio=120 target_cpu=001' \
        '               a-5       [003] ..s.. 0.000004000: sched_stat_runtime: comm=a pid=5 runtime=70 [ns]' \
        '               a-5       [003] ..... 0.000005000: sched_switch: prev_comm=a prev_pid=5 prev_prio=-1 prev_state=D ==> next_comm=i next_pid=0 next_prio=120' \
        '          <idle>-0       [003] ..... 0.000006000: sched_migrate_task: comm=b pid=6 prio=120 orig_cpu=3 dest_cpu=2'
}

@test "text without flags gets none" {
    lines '1 0 switch i 0 R a 5' | dialect no-flags | passes sched-cut
    grep -q '\[000\] 0.000001000: ' out
}

@test "every state becomes letters that mean the same" {
    for pair in 0=R 256=R+ 1024=R+ 2048=R+ 4096=R+ 1=S 2=D 130=D 1026=I 4=T 132=T 8=t 16=X 32=Z 48=S 64=P 128=I 512=S; do
        lines "1 0 switch a 5 ${pair%=*} b 6" | dialect report-R | passes sched-cut
        grep -qF " prev_state=${pair#*=} ==> " out
    done
    lines '1 0 switch a 5 R b 6' | dialect report | passes sched-cut
    grep -qF ' prev_state=R+ ' out
}

@test "a control byte in a name becomes ?" {
    lines $'1 0 switch i 0 R a\e\x7f\xc3\xa9 5' '2 0 waking b 6' | perf-data | passes sched-cut
    [ "$(grep -c $'a??\xc3\xa9' out)" = 2 ]
}

@test "--from and --to keep the events at or after the one and before the other" {
    lines '1 0 switch i 0 R a 5' '2 0 waking b 6' '3 0 waking c 7' '4 0 waking d 8' | as_trace
    passes times --from 2us --to 0.000004
    prints 2 3
    sched-cut --from 2us trace | grep -q ' a-5 .*comm=b'
    warns 'no event lies between' sched-cut --from 1 trace
    prints '# tracer: nop'
    misused 'earlier than' sched-cut --from 2 --to 1 trace
}

@test "sched-cut has no filter but the span, and takes one file" {
    misused 'unknown option --proc' sched-cut --proc a
    misused 'one file at a time' sched-cut one two
}

@test "a gap that reaches into the span gets its loss at the end, and no other does" {
    lines '1 3 lost' '1 0 switch i 0 R a 5' '2 1 switch i 0 R b 6' '3 0 waking c 7' '5 0 switch a 5 S i 0' '6 0 lost' '7 1 lost' '8 1 lost' '9 2 lost' | as_trace
    passes times --from 1us --to 4us
    [ "$(cut -d' ' -f1 out | xargs)" = '1 2 3 CPU:1 CPU:2' ]
}

@test "losses and seams are written so that they read as they did" {
    event() { lines "$1 0 switch a 5 R+ a 5" | dialect tracefs; }
    { event 1 && lines 'CPU:1 [LOST EVENTS]' 'CPU:0 [7 EVENTS DROPPED]' 'CPU:x [LOST EVENTS]' '** 12 printk messages dropped **' && event 2 &&
        lines cpus=4 && event 3 && head -c 20 /dev/zero; } >trace
    passes times
    prints 1 'CPU:1 [LOST EVENTS]' 'CPU:0 [LOST 7 EVENTS]' 'CPU: [LOST EVENTS]' '** 12 printk messages dropped **' 2 '# tracer: nop' 3 '# a run of zero bytes stood here'
    sched-cut trace | exits 0 sched-summary
    for cause in 'over 7 in all' 'console lost' joined 'zero bytes'; do says "$cause"; done
}

@test "a seam between two stretches of the span is kept" {
    trace '1 0 switch a 5 R+ b 6' '9 0 waking c 7'
    cat trace >one
    { cat one && echo '# tracer: nop' && cat one; } >trace
    passes times --to 5us
    prints 1 '# tracer: nop' 1
}

@test "a seam before the span is left out" {
    { lines '1 0 switch a 5 R+ b 6' | dialect tracefs && echo '# tracer: nop' && lines '2 0 waking c 7' '9 0 waking c 7' | dialect tracefs; } >trace
    passes times --from 5us
    prints 9
}

@test "after a loss, the task on its CPU is unknown until the next switch" {
    lines '1 0 switch i 0 R a 5' '1 1 switch i 0 R b 6' '2 0 lost' '3 0 waking c 7' '3 1 waking c 7' | as_trace
    passes sched-cut trace
    [ "$(awk '/sched_waking/ { print $1 }' out | xargs)" = '<...>-0 b-6' ]
}

@test "what the input does not tell stays unknown: a hidden pointer, and a CPU that may be cut" {
    trace '1 0 switch i 0 R a 5' '2 0 hrtimer_expire_exit 1' '3 0 waking b 6 1'
    sed 's/hrtimer=.*/hrtimer=(ptrval)/' trace | head -c -1 | passes sched-cut
    grep -q 'hrtimer=(____ptrval____)$' out
    grep -q 'target_cpu=?$' out
    sched-cut --strict out | cmp - out
}

# same_results FILE: every program gives for the file's whole cut what it gives for the file.
same_results() {
    sched-cut "$1" >whole-cut
    for command in 'sched-summary --tsv' sched-timeline 'sched-blame --over 0 --tsv' 'sched-cycles --waker i' 'sched-chain --over 0 --tsv' "${@:2}"; do
        $command "$1" >wanted 2>/dev/null
        [ -s wanted ]
        $command whole-cut 2>/dev/null | cmp - wanted
    done
}

with_losses() { awk -v every="$1" 'NR % every > every - 9 && $2 ~ /^0/ { lost = 1; next } lost && $2 ~ /^0/ { print $1, 0, "lost"; lost = 0 } 1'; }

@test "a whole trace's cut gives every program the result that the trace gives" {
    schedule seed=1 steps=300 causes=1 | with_losses 400 >events
    perf-data <events >trace && same_results trace
    dialect report <events >trace && same_results trace
    loops seed=2 periods=20 cpus=2 | with_losses 200 | trace-dat >trace
    same_results trace sched-cycles 'sched-chain --cycles --over 0 --tsv'
    same_results "$DATA/s390x.dat"
}

@test "no delay of any cut is longer than in the whole trace" {
    for seed in 1 2 3; do
        schedule seed=$seed steps=500 causes=1 | with_losses 300 | as_trace
        sched-timeline --no-header --state delayed trace >whole 2>/dev/null
        for from in 000 031 057 102 140; do
            sched-cut --from 1.$from --to $((1020 + 10#$from + seed * 9))ms trace | sched-timeline --no-header --state delayed >part 2>/dev/null || [ ! -s part ]
            no_false_delay whole part
            cat part >>all
        done
    done
    [ "$(wc -l <all)" -gt 200 ]
}

@test "no cycle of any cut is longer than in the whole trace" {
    loops seed=5 periods=40 cpus=3 | with_losses 500 | as_trace
    sched-cycles --no-header trace >whole 2>/dev/null
    read -r first _ <whole
    for step in 0 1 2 3 4 5 6 7; do
        from=$((first + step * 37111000))
        sched-cut --from ${from}ns --to $((from + 55555000))ns trace | sched-cycles --no-header >>part 2>/dev/null
    done
    awk '{ wake = sprintf("%s %.0f", $9, $1 + $4) } NR == FNR { whole[wake] = $2; next } !(wake in whole) || $2 > whole[wake] { exit 1 }' whole part
    [ "$(wc -l <part)" -gt 20 ]
}
