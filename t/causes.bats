#!/usr/bin/env bats
# Interrupts, the threads that fire timers, overruns, and the words of the reports. Times are microseconds.

load helpers

# The parts of ./trace: PART CAUSE VIA HOLDER, and - for an empty cell.
parts() {
    set -o pipefail
    sched-chain --tsv --no-header "$@" trace |
        awk -F'\t' 'function cell(i) { return $i == "" ? "-" : $i } { print $6 / 1000, $7, cell(8), cell(12) }'
}

# The interruptions in ./trace: START LENGTH HELD HOLDER.
interruptions() {
    set -o pipefail
    sched-blame --interrupted --over 0 --tsv --no-header "$@" trace | awk -F'\t' '$3 == "INTERRUPTED" { print $1 / 1000, $2 / 1000, $7 / 1000, $11 }'
}

# The report on ./trace has this line, after its figures. A line that goes on below is joined.
reports() {
    passes sched-chain "${@:2}" trace
    sed -z 's/\n \{20,\}/ /g' out | cut -c23- | grep -Fx -- "$1"
}

tick() { lines "$1 0h local_timer_entry 236" "$2 0h local_timer_exit 236"; }
soft() { lines "$1 0s softirq_entry 1" "$2 0s softirq_exit 1"; }
# An exit of each kind shows that those are recorded. Then task NAME, 5, runs on CPU 0.
begins() { tick 1 2 && soft 3 4 && echo "50 0 switch i 0 R ${1:-a} 5"; }
as_trace() { dialect tracefs >trace; }

@test "each of x86's own interrupts is a holder of its name, once an exit of its kind is seen" {
    for name in local_timer reschedule call_function call_function_single irq_work; do
        lines '1 0 switch a 5 R+ b 6' '2 0h irq_handler_exit' "3 0h ${name}_entry 1" "5 0h ${name}_exit 1" "10 0h ${name}_entry 1" \
            "17 0h ${name}_exit 1" '20 0 switch b 6 S a 5' >events
        for dialect in tracefs perf report; do
            dialect $dialect <events | passes sched-blame --csv --no-header
            columns 7,11 12000,b "7000,hardirq:$name"
        done
    done
}

@test "local_timer is read from every binary form, and kept by a cut" {
    for form in trace-dat perf-data perfetto; do
        { begins && tick 60 67 && echo '99 0 switch a 5 S i 0'; } | $form >trace
        passes interruptions
        prints '60 7 7 hardirq:local_timer'
        sched-cut trace | passes sched-blame --interrupted --csv --no-header
        columns 3,11 INTERRUPTED,hardirq:local_timer
    done
}

@test "a softirq on the way out of an interrupt is part of the same interruption" {
    { begins && tick 100 110 && soft 130 135 && soft 136 140 && tick 141 143 && soft 164 170; } | as_trace
    passes interruptions
    prints '100 40 21 a' '100 40 10 hardirq:local_timer' '100 40 9 softirq:TIMER' '141 2 2 hardirq:local_timer' '164 6 6 softirq:TIMER'
}

@test "a switch ends an interruption, and idle has none" {
    { begins && lines '100 0s softirq_entry 1' '107 0 switch a 5 S i 0' && tick 200 210; } | as_trace
    passes interruptions
    prints '100 7 7 softirq:TIMER'
}

@test "a softirq is the own work of ksoftirqd and ktimers, but a hard interrupt is not" {
    for name in ksoftirqd/0 ktimers/0; do
        { begins $name && echo '100 0s softirq_entry 1' && tick 110 113 && echo '150 0s softirq_exit 1'; } | as_trace
        passes interruptions
        prints '110 3 3 hardirq:local_timer'
    done
}

@test "interruptions are filtered, ranked among delays, and withdrawn" {
    { begins && tick 100 130 && lines '200 0 switch a 5 R+ b 6' '220 0 switch b 6 S a 5' && tick 300 310; } | as_trace
    passes sched-blame --interrupted --csv --no-header trace
    columns 2,3 30000,INTERRUPTED 20000,PREEMPTED 10000,INTERRUPTED
    passes interruptions --from 200us
    prints '300 10 10 hardirq:local_timer'
    passes sched-blame --interrupted --top 1 trace
    grep -x 'a:5 (prio 120) was interrupted for 0.030 ms from 0.000100 s, while it ran' out
    { begins && echo '100 0h local_timer_entry 236' && lines '900 0 lost' '901 0h local_timer_exit 236' '950 0 switch a 5 S i 0'; } | as_trace
    warns lost interruptions
    prints
}

@test "--interrupted without hard interrupts is status 1" {
    { echo '1 0 switch i 0 R a 5' && soft 3 4; } | as_trace
    fails 'sched-record --irq' sched-blame --interrupted trace
}

# The timer of a is due at 100. ktimers is woken for it, waits for hog, and fires it with that flag.
starved() {
    lines '1 0 switch i 0 R a 5/9' '2 0 hrtimer_start 1 100000 100000' '2 0 switch a 5/9 S hog 7/50' '104 0h waking ktimers/0 8/98' \
        '300 0 switch hog 7/50 S ktimers/0 8/98' "303 0$1 hrtimer_expire_entry 1 303000" "303 0$1 waking a 5/9" \
        '305 0 switch ktimers/0 8/98 S a 5/9' '310 0 hrtimer_start 1 900000 900000' "${@:2}" '311 0 switch a 5/9 S i 0'
}

@test "a timer is late because of the hog that starved the thread which fires it" {
    starved s | as_trace
    passes parts --cycles
    prints '196 inversion ktimers/0:8 hog' '6 ran - a' '4 late - hog' '3 late - ktimers/0' '2 waited - ktimers/0'
    starved h | as_trace
    passes parts --cycles
    [ "$(head -n 1 out)" = '200 late - hog' ]
}

@test "the same holds for the timer of a task that a chain leads to" {
    { lines '1 1 switch w 9/5 S i 0' && starved s '310 0 waking w 9/5 1' && echo '312 1 switch i 0 R w 9/5'; } | as_trace
    passes parts --name w
    [ "$(head -n 1 out)" = '196 inversion a:5>ktimers/0:8 hog' ]
}

# The first cycle, due at 100, does what is given from 110 to 400. The second was due at 200.
overruns() {
    trace '1 0 switch i 0 R a 5/9' '1 1 switch i 0 R b 6' '2 0 hrtimer_start 1 100000 100000' '2 0 switch a 5/9 S i 0' \
        '100 0h hrtimer_expire_entry 1 100000' '100 0h waking a 5/9' '100 0 switch i 0 R a 5/9' "$@" '400 0 hrtimer_start 1 200000 200000' \
        '401 0h hrtimer_expire_entry 1 401000' '401 0h waking a 5/9' '410 0 hrtimer_start 1 900000 900000' '410 0 switch a 5/9 S i 0'
}

@test "an overrun says what the earlier work was held up by" {
    overruns '110 0 switch a 5/9 R+ hog 7/5' '390 0 switch hog 7/5 S a 5/9'
    passes parts --cycles --from 150us
    prints '190 overrun - hog' '10 overrun - a' '9 ran - a' '1 late - a'
    reports 'overran: earlier, it was held up by hog:7 (prio 5, rt 94)' --cycles
    reports 'overran: earlier, it ran' --cycles
    reports 'still had its CPU after its timer was due' --cycles --from 150us
    overruns '110 0 switch a 5/9 S i 0' '390 1 waking a 5/9 0' '390 0 switch i 0 R a 5/9'
    passes parts --cycles --from 150us
    [ "$(head -n 1 out)" = '190 overrun b:6 b' ]
    reports 'overran: earlier, b:6 ran' --cycles
}

@test "the report says in a sentence who had the CPU of a late timer" {
    starved h | as_trace
    reports 'waited for a late timer while hog:7 (prio 50, rt 49) had the CPU' --cycles
}

@test "the report says that a sleep was uninterruptible, and the table does not" {
    trace '1 0 switch i 0 R a 5/-1' '10 0 switch a 5/-1 D i 0' '90 0h waking a 5/-1'
    reports 'slept uninterruptibly until woken by an interrupt'
    [ "$(head -n 1 out)" = 'a:5 (prio -1, deadline) slept uninterruptibly for 0.080 ms from 0.000010 s' ]
    passes parts
    prints '80 slept - interrupt'
}

@test "the report sums up the parts under 1% in one line" {
    starved s | sed 's/^3/30/; s/303000$/3003000/' | as_trace
    passes sched-chain --cycles trace
    [ "$(wc -l <out)" -le 4 ]
    tail -n 1 out | grep -Fx '     0.015 ms   0.5%  4 parts of under 1% each'
}

@test "a Perfetto trace without flags is not told to give the binary recording" {
    lines '1 0 switch i 0 R a 5' '2 0 switch a 5 S b 6' '9 0 waking a 5' '10 0 switch b 6 S a 5' >events
    perfetto plain <events >trace
    warns 'no flags.*compact' sched-chain trace
    never_says 'binary recording'
    echo '11 0 wakeup_new c 7' | cat events - | perfetto >trace
    passes sched-chain trace
}

@test "a long interruption keeps its holders while other CPUs are busy" {
    { begins && echo '100 0s softirq_entry 1' && awk 'BEGIN { for (t = 200; t < 40200; t += 2) {
        if (t < 2200) print t, "0h local_timer_entry 236\n" t + 1, "0h local_timer_exit 236"
        print t + 1, "1 switch x 8 S y 9\n" t + 1, "1 switch y 9 S x 8" } }' && echo '50100 0s softirq_exit 1'; } | as_trace
    exits 0 interruptions --name a
    prints '100 50000 49000 softirq:TIMER' '100 50000 1000 hardirq:local_timer'
}

@test "a task on top of which its own timer fires is not its own via" {
    trace '1 0 switch i 0 R a 5/9' '2 0 hrtimer_start 1 100000 100000' '50 0 switch a 5/9 R+ hog 7/5' '300 0 switch hog 7/5 S a 5/9' \
        '303 0s hrtimer_expire_entry 1 303000' '303 0s waking a 5/9' '310 0 hrtimer_start 1 900000 900000' '311 0 switch a 5/9 S i 0'
    passes parts --cycles
    [ "$(head -n 1 out)" = '200 waited - hog' ]
}
