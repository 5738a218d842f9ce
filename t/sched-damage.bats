#!/usr/bin/env bats
# Damage in a scheduler trace: no false delay, and no silent miss.

load helpers

# a waits from 2 to 9 on CPU 0, as far as that CPU knows.
A_WAITS=('2 0 switch a 5 R+ i 0' '9 0 switch i 0 R a 5')

# busy COUNT [FROM]: b and c take turns on CPU 0, a microsecond each.
busy() { awk -v n="$1" -v t="${2:-10}" 'BEGIN { for (i = 0; i < n; i++) print t + i, 0, "switch", i % 2 ? "b 6 R+ c 7" : "c 7 R+ b 6" }'; }

@test "a gap withdraws the delays that ended since its CPU's last switch, and names the longest" {
    trace '1 1 switch x 9 S i 0' "${A_WAITS[@]}" '10 0 switch a 5 S i 0' '11 1 lost'
    warns 'lost, 7 in all.*longest, 0.007 ms, may have been real' intervals
    prints '1 1 RUNNING 0 5' '9 1 RUNNING 0 5'
    warns lost sched-summary --csv --no-header trace
    prints a,5,2000,2,0,0,0,0,0,,120
}

@test "what that last switch itself ended stands, and so does all before it" {
    trace "${A_WAITS[@]}" '10 0 waking b 6' '13 1 switch i 0 R b 6' '20 1 lost'
    warns lost intervals
    prints '2 7 PREEMPTED 0 5' '10 3 WOKEN 1 6'
    never_says 'may have been real'
}

@test "a gap withdraws sleeps too, but not charges" {
    trace '1 1 switch x 9 S i 0' '2 0 switch a 5 S i 0' '3 0 stat_runtime b 6 40' '4 0 waking a 5' '5 1 lost'
    warns lost intervals
    prints '1 1 RUNNING 0 5'
    warns lost sched-summary --csv --no-header trace
    columns 1,10 a,0 b,40
}

@test "a CPU that has not switched has lost all since the trace began" {
    trace "${A_WAITS[@]}" '10 1 lost' '11 0 switch a 5 R+ i 0' '12 0 switch i 0 R a 5'
    warns lost intervals
    prints '11 1 PREEMPTED 0 5'
}

@test "every form of loss names its CPU" {
    for marker in 'CPU:@ [LOST 78 EVENTS]' 'CPU:@ [LOST EVENTS]' 'inst: CPU:@ [78 EVENTS DROPPED]' 'CPU:@ [EVENTS DROPPED]' \
        '##### CPU @ buffer started ####' '  perf 477 [00@] 1.000002: PERF_RECORD_LOST lost 36'; do
        for cpu in 0 1; do
            trace '1 1 switch x 9 S i 0' "${A_WAITS[@]}"
            echo "${marker/@/$cpu}" >>trace
            warns ':4: events were lost' intervals --state delayed
            [ "$(wc -l <out)" = $((1 - cpu)) ]
        done
    done
}

@test "a loss that names no CPU is taken for the one that has been silent longest" {
    trace '1 1 switch x 9 S i 0' "${A_WAITS[@]}"
    echo 'perf 477 1.5: PERF_RECORD_LOST lost 3' >>trace
    warns 'lost, 3 in all' intervals --state delayed
    prints
}

@test "the count of lost events says when some losses have none" {
    trace "${A_WAITS[@]}" '10 0 lost' '11 0 lost'
    echo 'CPU:0 [LOST EVENTS]' >>trace
    warns 'lost, over 14 in all.*3 times' intervals
}

@test "under perf record --overwrite each CPU has lost what came before its first event" {
    for order in '' big; do
        lines '14 0 switch i 0 R a 5' '12 0 switch a 5 R+ i 0' "${A_WAITS[1]}" "${A_WAITS[0]}" '10 1 switch x 9 S i 0' |
            perf-data overwrite ${order:+"$order"} >trace
        warns lost intervals
        prints '12 2 PREEMPTED 0 5'
    done
}

@test "200,000 intervals are held for a CPU that has yet to appear" {
    { busy 99000 && echo '200000 1 lost'; } | dialect tracefs >trace
    warns lost intervals --state delayed
    prints
    never_says 'may be false'
}

@test "a gap that reaches back to rows that were written says between which times they may be false" {
    { echo '5 1 switch x 9 S i 0' && busy 110000 && echo '200000 1 lost'; } | dialect tracefs >trace
    warns 'between 0.000005 s and 0.110009 s may be false' intervals
    [ "$(grep -c PREEMPTED out)" -le 10000 ]
}

@test "output that comes at the end takes back all that a long gap touches, and no more" {
    { lines "${A_WAITS[@]}" '9 0 switch a 5 S c 7' '9 1 switch i 0 R i 0' && busy 210000 && echo '300000 1 lost'; } | dialect tracefs >trace
    warns lost sched-summary --csv --no-header trace
    never_says 'may be false'
    columns 1,5 a,1 b,0 c,0
    warns lost sched-blame --csv --no-header trace
    columns 2,6 7000,a
    echo 'CPU:2 [LOST 1 EVENTS]' >>trace
    warns 'longest, 0.007 ms' sched-summary --csv --no-header trace
    columns 5 0 0 0
    warns lost sched-blame --csv --no-header trace
    prints
}

@test "--by-name keeps the delays from before and after a CPU stopped switching" {
    { lines '1 0 switch w 4 R+ w 5' '3 0 switch w 5 R+ w 4' '7 0 switch w 4 S w 5' '8 0 switch w 5 S c 7' '8 1 switch i 0 R i 0' &&
        busy 210000; } | dialect tracefs >trace
    passes sched-summary --by-name --csv --no-header trace
    columns 1,5,6 w,2,6000 b,104999,104999000 c,105000,105000000
}

@test "memory stays flat on a healthy trace, though a CPU is silent" {
    needs_limits
    { echo '5 1 switch x 9 S i 0' && busy 900000; } | dialect tracefs >trace
    passes confined sched-summary --csv --no-header trace
    columns 5 449999 450000
    passes confined sched-timeline --tid 6 trace
    [ "$(wc -l <out)" = 900000 ]
}

@test "joined traces forget their open intervals, and withdraw nothing" {
    for heading in '# tracer: nop' cpus=4; do
        { echo "$heading" && lines "${A_WAITS[@]}" '10 0 switch a 5 R+ i 0' | dialect tracefs; } >one
        passes sched-timeline one
        { cat one && echo "$heading" && lines '5 0 switch b 6 S a 5' '7 0 switch a 5 S i 0' | dialect tracefs; } >trace
        warns 'trace:5: traces were joined' intervals
        prints '2 7 PREEMPTED 0 5' '9 1 RUNNING 0 5' '5 2 RUNNING 0 5'
        never_says 'backwards|missing'
    done
}

@test "a heading that no event follows is no seam" {
    trace "${A_WAITS[@]}"
    echo '# tracer: nop' >>trace
    passes intervals
}

@test "lines that the console dropped are a seam, and an event after the mark is read" {
    trace "${A_WAITS[@]}" '12 0 switch a 5 S i 0'
    sed -i '2s/^/** 12 printk messages dropped ** /' trace
    warns 'trace:2: the console lost lines' intervals
    prints '9 3 RUNNING 0 5'
}

@test "a switch or a wake with a stray early time begins no interval" {
    trace '100 0 switch i 0 R a 5' '1 0 switch a 5 R b 6' '102 0 switch b 6 R a 5' '2 0 waking c 7' '104 0 switch a 5 S c 7'
    warns backwards intervals
    prints '102 2 RUNNING 0 5'
}

@test "a wake with a stray early time begins no interval for a task that is known" {
    trace '1 1 switch c 7 S i 0' '100 0 switch i 0 R a 5' '2 0 waking c 7' '104 0 switch a 5 S c 7'
    warns backwards intervals --state delayed
    prints
}

@test "a wake that is earlier than the sleep that it ends is warned of, though no sleep is printed" {
    trace '1 0 switch i 0 R b 6' '50 1 switch a 5 S i 0' '40 0 waking a 5 1' '60 1 switch i 0 R a 5'
    warns 'trace:3:.*backwards' sched-summary trace
}

@test "a stray late time ends no delay" {
    trace '1 0 switch a 5 R+ b 6' '900000000 0 switch b 6 S a 5' '3 0 switch a 5 S i 0'
    warns backwards intervals --state delayed
    prints
    trace '1 0 switch a 5 R+ b 6' '900000000 0 switch b 6 S a 5' '900000001 0 switch a 5 S i 0'
    passes intervals --state delayed
    prints '1 899999999 PREEMPTED 0 5'
}

@test "a stray late time ends no RUNNING interval, and costs no other event its intervals" {
    trace '1 0 switch i 0 R b 6' '1 1 switch c 7 R+ d 8' '900000000 0 switch b 6 S a 5' '50 1 switch d 8 S c 7' \
        '51 0 switch a 5 R+ e 9' '55 0 switch e 9 S a 5'
    warns backwards intervals
    prints '1 49 RUNNING 1 8' '1 49 PREEMPTED 1 7' '51 4 RUNNING 0 9' '51 4 PREEMPTED 0 5'
    warns backwards sched-summary --csv --no-header trace
    columns 1,3,7 c,0,49000 a,0,4000 d,49000,0 e,4000,0
}

@test "a stray time in a CPU's first event ends no interval" {
    trace '1 0 switch i 0 R b 6' '900000000 1 switch c 7 S d 8' '5 1 switch d 8 S i 0'
    warns backwards intervals
    prints
}

@test "a long RUNNING interval stands, though its CPU does not switch again" {
    { lines '1 1 switch i 0 R long 9' '5000001 1 switch long 9 Z i 0' && busy 30000 5000002; } | dialect tracefs >trace
    for option in --strict --by-name; do
        passes sched-summary --csv --no-header $option trace
        grep -E '^long,9?,5000000000,1,' out
    done
}

@test "with two CPUs that stop switching, a loss on one takes back nothing from before its gap" {
    { lines '1 3 switch i 0 R x 9' '2 1 switch a 5 R+ d 8' '9 1 switch d 8 S a 5' && busy 210000 && echo '300000 1 lost'; } | dialect tracefs >trace
    warns lost sched-summary --csv --no-header --tid 5,6 trace
    columns 1,5,7 a,1,7000 b,0,0
    warns lost sched-blame --csv --no-header trace
    columns 2,6 7000,a
}

@test "a run of 16 zero bytes is a seam, wherever it stands and however long it is" {
    trace "${A_WAITS[@]}" '12 0 switch a 5 R+ i 0' '13 0 switch i 0 R a 5'
    mv trace whole
    for count in 16 300 3000000; do
        for kept in 0 30; do
            { head -n 1 whole && head -c $kept <(sed -n 2p whole) && repeated $count '\0' && tail -n +2 whole; } >trace
            warns 'trace:2: lines were lost.*power cut' intervals --state delayed
            prints '12 1 PREEMPTED 0 5'
            never_says 'cannot be read'
        done
    done
    { head -n 1 whole && repeated 15 '\0' && echo && tail -n +2 whole; } >trace
    passes intervals --state delayed
    prints '2 7 PREEMPTED 0 5' '12 1 PREEMPTED 0 5'
}

@test "a task that left as plain R and is then woken was frozen, not waiting" {
    lines '1 0 switch a 5 R i 0' '30 1 waking a 5 0' '32 0 switch i 0 R a 5' >events
    for name in tracefs report-R; do
        dialect $name <events >trace
        passes intervals
        prints '1 29 SLEEPING 0 5' '30 2 WOKEN 0 5'
    done
    perf-data <events >trace
    passes intervals --state delayed
    prints '30 2 WOKEN 0 5'
}

@test "the plugin's spelling drops the +, so its R is taken for R+" {
    lines '1 0 switch a 5 R b 6' '30 0 waking a 5' '32 0 switch b 6 S a 5' | dialect report >trace
    passes intervals --tid 5
    prints '1 31 PREEMPTED 0 5'
}

@test "a task that nobody preempted, and that is then woken, was asleep" {
    for case in '120 i 0 SLEEPING' '9 b 6/9 SLEEPING' '9 b 6/120 SLEEPING' '9 b 6/8 PREEMPTED' '120 b 6/120 PREEMPTED' '-1 i 0 PREEMPTED'; do
        read -r prio name next state <<<"$case"
        trace "1 0 switch a 5/$prio R+ $name $next" "30 0 waking a 5/$prio" "32 0 switch $name $next R a 5/$prio"
        passes intervals --tid 5
        [ "$(awk '{ print $3; exit }' out)" = "$state" ]
    done
}

@test "an event that was asked for twice counts once" {
    lines "${A_WAITS[@]}" '10 0 stat_runtime a 5 40' | perf-data twice >trace
    passes sched-summary --csv --no-header trace
    columns 10 40
}

@test "a trace with no wake events says that only preemptions are measured" {
    trace '1 0 switch a 5 S i 0' '2 0 wakeup_new b 6' '9 0 switch i 0 R a 5'
    warns 'no wake events.*only preemptions.*sched_waking' intervals
    trace "${A_WAITS[@]}"
    passes intervals
}

@test "each of the three programs warns of a starved task, also under --state and -C" {
    trace '1 0 switch victim 6 R+ hog 5' '9001 1 switch i 0 R b 8'
    for command in sched-summary 'sched-timeline --state running' 'sched-blame -C 1'; do
        read -ra words <<<"$command"
        fails 'victim:6 was still waiting.* 9.000 ms' "${words[@]}" --strict trace
    done
}

@test "a task that was woken early is the starved one only once a sched_wakeup has confirmed that" {
    trace '1 0 switch i 0 R a 5' '2 1 waking a 5 0' '3 0 switch a 5 S hog 6' '4 0 wakeup a 5' '1003 0 stat_runtime hog 6 1'
    warns 'a:5 was still waiting.* 1.000 ms' intervals
    sed -i /sched_wakeup/d trace
    passes intervals
}

@test "starvation is judged among the tasks that --proc and --tid keep, by all their delays" {
    trace '1 0 switch a 5 R+ hog 7' '50 1 waking b 6 0' '60 0 switch hog 7 S a 5' '70 0 stat_runtime a 5 1'
    passes intervals --state running
    warns 'b:6 was still waiting' intervals --tid 6
    passes intervals --proc a:
}

@test "a mismatch before a wait began does not hide it, and one after does" {
    trace '1 1 switch i 0 R x 8' '2 1 switch y 9 S i 0' '3 0 switch victim 6 R+ hog 5' '900 0 stat_runtime hog 5 1'
    warns 'victim:6 was still waiting' intervals
    trace '1 1 switch i 0 R x 8' '3 0 switch victim 6 R+ hog 5' '4 1 switch y 9 S i 0' '900 0 stat_runtime hog 5 1'
    warns missing intervals
    never_says 'still waiting'
}

@test "a withdrawn delay does not hide a starved task" {
    trace '1 0 switch a 5 R+ i 0' '500 0 switch i 0 R a 5' '501 1 lost' '502 0 switch a 5 R+ hog 6' '510 0 stat_runtime hog 6 1'
    warns 'a:5 was still waiting' intervals
}

# holed SEED: one CPU's events are cut from a stretch of the schedule, and the gap is marked.
holed() {
    awk -v seed="$1" '{ line[NR] = $0; cpu[NR] = $2 + 0; time[NR] = $1 }
        END {
            first = seed % 3 ? seed * 7919 % int(NR / 2) : 0
            last = first + 1 + seed * 104729 % int(NR / 3)
            for (i = 1; i <= NR; i++) {
                if (cpu[i] == seed % 4 && i > last && !marked++)
                    print time[i], cpu[i], "lost"
                if (cpu[i] != seed % 4 || i < first || i > last)
                    print line[i]
            }
        }'
}

# bats test_tags=slow
@test "no hole in any CPU's events gives a delay that the whole schedule lacks" {
    for seed in $(seq 12); do
        schedule seed="$seed" steps=500 >events
        dialect tracefs <events | sched-timeline --state delayed --no-header 2>/dev/null >whole
        holed "$seed" <events >rest
        dialect tracefs <rest >text
        in_rounds 100 <rest | perf-data >file.data
        trace-dat small <rest >trace.dat
        warns lost sched-timeline --state delayed --no-header text
        [ "$(wc -l <out)" -gt 50 ]
        no_false_delay whole out
        for file in file.data trace.dat; do sched-timeline --state delayed --no-header $file 2>/dev/null | cmp - out; done
        dialect perf <rest | sched-timeline --state delayed --no-header 2>/dev/null | no_false_delay whole -
        in_rounds 100 <rest | perf-data pipe | sched-timeline --state delayed --no-header 2>/dev/null | no_false_delay whole -
    done
}
