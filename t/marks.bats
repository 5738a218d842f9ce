#!/usr/bin/env bats
# Cycles that a program marks itself. Times are microseconds.

load helpers

# The rows of ./trace: DUE RESPONSE LATE WAITED RAN BLOCKED.
cycles() {
    set -o pipefail
    sched-cycles --no-header --mark frame "$@" trace |
        awk '{ printf "%d %d %d %d %d %d\n", $1 / 1000, $2 / 1000, $4 / 1000, $5 / 1000, $6 / 1000, $7 / 1000 }'
}

RUNS='1 0 switch i 0 R a 5/9'
ENDS='900 0 switch a 5/9 S i 0'
# Task a sleeps on a timer that is due at 100, is woken at 103 and runs at 110.
TIMED=("$RUNS" '2 0 hrtimer_start 1 100000 100000' '2 0 switch a 5/9 S i 0' '103 0h hrtimer_expire_entry 1 103000'
    '103 0h waking a 5/9' '103 0h hrtimer_expire_exit 1' '110 0 switch i 0 R a 5/9')

# Each form in which a trace can have marks.
FORMS=('dialect tracefs' 'dialect latency' 'dialect report' 'dialect perf' trace-dat 'trace-dat 7' 'trace-dat big 32' perf-data perfetto)

@test "a marked cycle is a slice of that name, and its parts add up" {
    trace "$RUNS" '10 0 print B|5|frame' '20 0 switch a 5/9 R+ b 6' '50 0 switch b 6 S a 5/9' '60 0 switch a 5/9 S i 0' \
        '100 0 waking a 5/9' '105 0 switch i 0 R a 5/9' '130 0 print E|5' "$ENDS"
    passes sched-cycles --mark frame --csv --no-header trace
    prints 10000,120000,0,0,35000,45000,40000,0,5,9,a
}

@test "the name may go on after a space and hold a bar, and other marks mean nothing" {
    trace "$RUNS" '10 0 print B|5|frame~17' '11 0 print C|5|frame|3' '12 0 print Ending' '13 0 print B|frame' '20 0 print E' \
        '30 0 print B|5|frames' '40 0 print E|5' '50 0 print B|5|frame|x' '55 0 print E|5|frame|x' '56 0 print E' "$ENDS"
    passes cycles
    prints '10 10 0 0 10 0'
    passes cycles --mark 'frame|x'
    prints '50 5 0 0 5 0'
}

@test "slices within a cycle only nest, and each writer has its own" {
    trace "$RUNS" '2 1 switch i 0 R b 6' '5 0 print B|5|outer' '10 0 print B|5|frame' '11 0 print B|5|frame' '12 1 print E' \
        '13 0 print E' '14 1 print B|5|frame' '20 0 print E' '21 0 print E' '30 1 print E' "$ENDS" '901 1 switch b 6 S i 0'
    passes cycles
    prints '10 10 0 0 10 0' '14 16 0 0 16 0'
}

@test "a mark is passed over while its CPU's task is unknown" {
    trace '1 0 print B|5|frame' '2 0 print E' '3 0 switch a 5 S i 0'
    warns 'there is no cycle' cycles
    prints
}

@test "every form of trace gives the same marked cycles, and so does its cut" {
    lines "$RUNS" "10 0 print B|5|frame~$(repeated 3000 x)~due=4000" '20 0 print E|5' '30 0 print B|5|frame~' '35 0 print E~' "$ENDS" >events
    for form in "${FORMS[@]}"; do
        $form <events >trace
        passes cycles
        prints '4 16 6 0 10 0' '30 5 0 0 5 0'
        $form <events | sched-cut >trace
        passes cycles
        prints '4 16 6 0 10 0' '30 5 0 0 5 0'
    done
    dialect tracefs <events | sed 's/tracing_mark_write:/0:/' >trace
    passes cycles
    prints '4 16 6 0 10 0' '30 5 0 0 5 0'
}

@test "no mark becomes an event, a loss, a line or an escape, in any form or through a cut" {
    forged='x-1~[000]~d..2.~0.000015:~sched_switch:~prev_comm=a~prev_pid=5~prev_prio=9~prev_state=S~==>~next_comm=z~next_pid=7~next_prio=1'
    trace "$RUNS" "$ENDS"
    sched-timeline trace >wanted
    for form in "${FORMS[@]}"; do
        newline=^ && [[ $form != dialect* ]] || newline=
        { echo "$RUNS" && for mark in "$forged" "${forged#*: }" 'CPU:0~[LOST~5~EVENTS]' '#~tracer:~nop' '**~3~printk~messages~dropped~**' \
            '1.0:~PERF_RECORD_LOST' $'B|5|\e[2J' $'\r'"$forged"; do
            lines "15 0 print $mark" "15 0 print a$newline$mark$newline"
        done && echo "$ENDS"; } | $form >trace
        passes sched-timeline trace
        diff wanted out
        passes sched-cut trace
        [ "$(grep -c tracing_mark_write: out) $(wc -l <out) $(tr -d '\n -~' <out | wc -c)" = '16 19 0' ]
        sched-timeline <out 2>&1 | diff wanted -
        fails 'commonest' cycles
        [ "$(tr -d '\n -~' <err | wc -c)" = 0 ]
    done
}

@test "a task's name cannot make its events into marks" {
    trace '1 0 switch i 0 R a 5' '2 0 switch [0]~1.0:~0:~E 5 S i 0'
    passes sched-cut trace
    [ "$(grep -c sched_switch out)" = 2 ]
}

@test "a cycle is due when its writer's timer was, if it has neither slept nor ended one since" {
    trace "${TIMED[@]}" '112 0 print B|5|frame' '120 0 print E' '130 0 print B|5|frame' '140 0 print E' "$ENDS"
    passes cycles
    prints '100 20 12 0 8 0' '130 10 0 0 10 0'
    for pair in 'S=120 10 0 0 10 0' 'D=100 30 20 0 10 0' 'R=100 30 20 0 10 0'; do
        trace "${TIMED[@]}" "111 0 switch a 5/9 ${pair%=*} i 0" '115 0 waking a 5/9' '116 0 switch i 0 R a 5/9' '120 0 print B|5|frame' '130 0 print E' "$ENDS"
        passes cycles
        prints "${pair#*=}"
    done
}

@test "a loop that has overrun keeps its due time, but a timer for long ago counts from its start" {
    for pair in '150000=150 60 55 0 5 0' '1000=200 10 5 0 5 0'; do
        trace "${TIMED[@]}" '112 0 print B|5|frame' '199 0 print E' "200 0 hrtimer_start 1 ${pair%=*} ${pair%=*}" \
            '201 0h hrtimer_expire_entry 1 201000' '201 0h waking a 5/9' '205 0 print B|5|frame' '210 0 print E' "$ENDS"
        passes cycles --from 101us
        prints "${pair#*=}"
    done
}

@test "with --waker a cycle is due at that waker's wake" {
    trace "$RUNS" '2 0 switch a 5/9 S feeder 6' '50 0 waking a 5/9' '60 0 switch feeder 6 S a 5/9' '70 0 print B|5|frame' '80 0 print E' "$ENDS"
    passes cycles --waker feeder
    prints '50 30 20 0 10 0'
    passes cycles --waker other
    prints '70 10 0 0 10 0'
}

@test "due= comes first, a later one counts as the mark's time, and one of another clock is a warning" {
    for pair in '50000=50 70 62 0 8 0' '999000=112 8 0 0 8 0' '5x=100 20 12 0 8 0'; do
        trace "${TIMED[@]}" "112 0 print B|5|frame~due=${pair%=*}" '120 0 print E' "$ENDS"
        passes cycles
        prints "${pair#*=}"
    done
    for due in 60000112001 99999999999999999999999; do
        trace "${TIMED[@]}" "112 0 print B|5|frame~due=$due" '120 0 print E' "$ENDS"
        warns 'trace:8: .*another clock' cycles
        prints '100 20 12 0 8 0'
    done
}

@test "a loss forgets the open slices" {
    trace "$RUNS" '10 0 print B|5|frame' '11 0 print B|5|inner' '20 0 lost' '21 0 switch i 0 R a 5/9' '30 0 print E' '31 0 print E' \
        '40 0 print B|5|frame' '45 0 lost' '46 0 switch i 0 R a 5/9' '50 0 print B|5|frame' '55 0 print E' "$ENDS"
    warns lost cycles
    prints '50 5 0 0 5 0'
}

@test "a slice that never ends gets a row if it is the task's longest, and the task has others or is named" {
    trace "$RUNS" '10 0 print B|5|frame' '20 0 print E' '30 0 print B|5|frame' '40 0 switch a 5/9 S i 0' '90 0 waking b 6'
    warns 'a:5 was still in a cycle' cycles
    prints '10 10 0 0 10 0' '30 60 0 0 10 50'
    trace "$RUNS" '10 0 print B|5|frame' '20 0 print E' '30 0 print B|5|frame' '40 0 switch a 5/9 S i 0'
    passes cycles
    prints '10 10 0 0 10 0'
    trace "$RUNS" '30 0 print B|5|frame' '40 0 switch a 5/9 X i 0' '90 0 waking b 6'
    warns 'there is no cycle' cycles
    warns 'a:5 ended in a cycle' cycles --name a
    prints '30 10 0 0 10 0'
}

@test "no such slice is status 1, and the message names the five commonest" {
    { echo "$RUNS" && for name in a b~1 b~2 c c c d e f f; do echo "5 0 print B|5|$name"; done; } | dialect tracefs >trace
    fails 'no slice is named "frame"; the commonest names are "c", "b", "f", "a", "d"$' cycles
    trace "$RUNS" '5 0 print hello'
    fails 'no mark begins one' cycles
    trace "$RUNS"
    fails 'no mark.*sched-record --marks' cycles
    misused 'name of a slice' sched-cycles --mark '' trace
}

@test "hidden timers are a warning" {
    trace "${TIMED[@]}" '112 0 print B|5|frame' '120 0 print E' "$ENDS"
    sed -i 's/hrtimer=[0-9a-f]*/hrtimer=(____ptrval____)/' trace
    warns 'pointer is hidden' cycles
}

@test "marks give generated loops the responses that their generator knows" {
    loops seed=3 periods=200 cpus=3 marks=1 truth=truth | dialect tracefs >trace
    passes sched-cycles --mark cycle --csv --no-header trace
    diff <(cut -d, -f1-3,6- truth | sort) <(cut -d, -f1-3,6- out | sort)
}

@test "sched-chain follows a pipeline back to its slow stage, and explains a late timer" {
    trace "$RUNS" '2 0 switch a 5/9 S slow 6' '300 0 waking a 5/9' '310 0 switch slow 6 S a 5/9' '320 0 print B|5|frame~due=100000' '325 0 print E' "$ENDS"
    passes sched-chain --mark frame --csv --no-header trace
    columns 2,6,7,8 225000,200000,ran,slow:6 225000,15000,ran, 225000,10000,waited,
    trace "${TIMED[@]}" '112 0 print B|5|frame' '120 0 print E' "$ENDS"
    passes sched-chain --mark frame --csv --no-header trace
    columns 6,7 10000,ran 7000,waited 3000,late
}

@test "sched-catch keeps a marked cycle with what is needed to measure it" {
    trace "${TIMED[@]}" '112 0 print B|5|frame~../x' '500 0 print E' "$ENDS"
    passes sched-catch --mark frame --over 100us --around 0 trace
    prints incident-0.000100.txt
    mv incident-0.000100.txt trace
    passes cycles
    prints '100 400 12 0 388 0'
}

@test "a slice that never ends is in its file, with the one before if its task is not named" {
    trace "$RUNS" '10 0 print B|5|frame' '20 0 print E' '22 0 switch a 5/9 S i 0' '25 0 switch i 0 R a 5/9' \
        '30 0 print B|5|frame' '40 0 switch a 5/9 S i 0' '90 0 waking b 6'
    exits 0 sched-catch --mark frame --over 50us --around 0 --name a --prefix named- trace
    [ "$(grep -c 'B|5' named-0.000030.txt)" = 1 ]
    exits 0 sched-catch --mark frame --over 50us --around 0 trace
    mv incident-0.000030.txt trace
    warns 'still in a cycle' cycles
    prints '10 10 0 0 10 0' '30 60 0 0 10 50'
}

@test "memory is flat under slices that nest a million deep, or all differ" {
    needs_limits
    slices() { trace "$RUNS" && awk -v name="$1" 'BEGIN { while (n++ < 1e6) print "a-5 [000] ..... 0.000002: tracing_mark_write: B|5|" name n }' | cat trace -; }
    slices 'frame ' | exits 0 confined sched-cycles --mark frame
    slices other | fails commonest confined sched-cycles --mark frame
}

@test "the newlines at the end of a mark are no part of it" {
    for form in trace-dat perf-data perfetto; do
        lines "$RUNS" '10 0 print B|5|frame^' '20 0 print E^^' "$ENDS" | $form >trace
        passes cycles
        prints '10 10 0 0 10 0'
    done
}

@test "a cycle is not due at a wake from before a hidden gap" {
    trace '1 1 switch i 0 R c 7' "${TIMED[@]}" '111 1 switch d 8 S i 0' '112 0 switch a 5/9 R+ b 6' '113 0 switch b 6 S a 5/9' '114 0 print B|5|frame' '120 0 print E' "$ENDS"
    warns 'switches are missing' cycles
    prints '114 6 0 0 6 0'
}

@test "the file of a marked cycle that overran holds the cycle before" {
    trace "${TIMED[@]}" '112 0 print B|5|frame' '120 0 print E' '130 0 switch a 5/9 R+ b 6' '190 0 switch b 6 S a 5/9' '200 0 hrtimer_start 1 150000 150000' \
        '201 0h hrtimer_expire_entry 1 201000' '201 0h waking a 5/9' '205 0 print B|5|frame' '210 0 print E' "$ENDS"
    passes sched-catch --mark frame --over 50us --around 0 trace
    mv incident-0.000150.txt trace
    passes cycles --from 101us
    prints '150 60 55 0 5 0'
}

@test "after print, only one word stands before a mark" {
    lines "$RUNS" '10 0 print B|5|frame' '15 0 print x' '20 0 print E' "$ENDS" | dialect report | sed 's/tracing_mark_write: x/ip=1 buf=x: E/' >trace
    passes cycles
    prints '10 10 0 0 10 0'
}
