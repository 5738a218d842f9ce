#!/usr/bin/env bats
# Naps, the last cycle, and what timers cannot show. Times are microseconds.

load helpers

# The rows of ./trace: DUE RESPONSE BLOCKED.
cycles() {
    set -o pipefail
    sched-cycles --no-header "$@" trace | awk '{ printf "%d %d %d\n", $1 / 1000, $2 / 1000, $7 / 1000 }'
}

# Task a, 5, on CPU 0. `sleeps FROM UNTIL [MODE]` is on a timer, which makes it run again at once.
starts() { echo '1 0 switch i 0 R a 5/9'; }
waits() { lines "$1 0 hrtimer_start 1 ${2}000 ${2}000 ${3:-ABS}" "$1 0 switch a 5/9 S i 0"; }
wakes() { lines "$1 0h hrtimer_expire_entry ${3:-1} ${1}000" "$1 0h waking a 5/9" "$1 0h hrtimer_expire_exit ${3:-1}" "${2:-$1} 0 switch i 0 R a 5/9"; }
sleeps() { waits "$@" && wakes "$2"; }
# Five beats, at 100 to 500, each but the last with 10 of work.
steady() { starts && sleeps 2 100 "${1:-}" && for due in 200 300 400 500; do sleeps $((due - 90)) $due "${1:-}"; done; }
ends_at() { echo "$1 1 waking b 6"; }
as_trace() { dialect tracefs >trace; }
ends_with() { diff <(lines "$@") <(tail -n $# out); }

@test "four times that are evenly spaced are beats, and so is one that comes whole periods later" {
    passes beats 0 301 1000 1304 2000 2302 3000 3305 5000 5500
    prints '1000: 0 1000 2000 3000' '1000: 5000'
}

@test "the least spacing is the period, and a new phase is a new rhythm" {
    passes beats 10 30 50 40 60 70 85 95 105 115
    prints '10: 10 30 50 40 60' '10: 70' '10: 85 95 105 115'
}

@test "a time that has left the last 16 makes no rhythm" {
    mapfile -t others < <(seq 13 | awk '{ print 200000 + 2 ^ $1 }')
    passes beats 0 100000 200000 "${others[@]:1}" 300000
    prints '100000: 0 100000 200000 300000'
    passes beats 0 100000 200000 "${others[@]}" 300000
    prints
}

@test "a relative timer in a cycle that a beat began is a nap, which counts as blocked" {
    { steady && sleeps 510 540 REL && sleeps 545 730 REL && sleeps 735 800 && waits 810 900; } | as_trace
    passes cycles
    ends_with '400 10 0' '500 235 215' '800 10 0'
    warns 'a:5 .*naps \(2\)' cycles --name a --strict
}

@test "the naps of the first cycles are known once there are four beats" {
    { starts && sleeps 2 100 && sleeps 110 150 REL && sleeps 155 200 && sleeps 210 300 && sleeps 310 400 && waits 410 500; } | as_trace
    passes cycles
    prints '100 55 40' '200 10 0' '300 10 0' '400 10 0'
    { starts && sleeps 2 100 && sleeps 110 150 REL && sleeps 155 200 && sleeps 210 300 && waits 310 400; } | as_trace
    passes cycles
    prints '100 10 0' '150 5 0' '200 10 0' '300 10 0'
}

@test "an absolute timer that is no beat is a nap if the rhythm goes on, or is about to" {
    { steady && sleeps 510 733 && sleeps 735 800 && waits 810 900; } | as_trace
    passes cycles
    ends_with '500 235 223' '800 10 0'
    { steady && sleeps 510 733 && waits 735 800; } | as_trace
    passes cycles
    ends_with '400 10 0' '500 235 223'
}

@test "a trace that begins just before the period doubles has no false nap" {
    { starts && sleeps 2 100 && sleeps 110 200 && sleeps 210 300 && sleeps 310 500 && sleeps 510 700 && waits 710 900; } | as_trace
    passes cycles
    prints '100 10 0' '200 10 0' '300 10 0' '500 10 0' '700 10 0'
    warns uneven cycles --name a
}

@test "a timeout of half a period is a nap, once a beat has gone before" {
    { steady && sleeps 510 550 && sleeps 555 600 && waits 610 700; } | as_trace
    passes cycles
    ends_with '500 55 40' '600 10 0'
}

@test "a new phase is no nap, and no warning" {
    { steady && sleeps 690 733 && for due in 833 933 1033; do sleeps $((due - 90)) $due; done && waits 1043 1133; } | as_trace
    passes cycles --name a
    ends_with '500 190 0' '733 10 0' '833 10 0' '933 10 0' '1033 10 0'
}

@test "a timer that was armed before the cycle is no nap" {
    { steady | sed '1a 1 0 hrtimer_start 2 540000 540000 REL' && waits 510 600 && wakes 540 540 2 &&
        echo '545 0 switch a 5/9 S i 0' && wakes 600 && waits 610 700; } | as_trace
    passes cycles
    ends_with '500 10 0' '540 5 0' '600 10 0'
}

@test "a timer with no mode is never a nap" {
    { steady - && sleeps 510 540 - && sleeps 545 600 - && waits 610 700 -; } | as_trace
    passes cycles
    ends_with '500 10 0' '540 5 0' '600 10 0'
}

@test "a mode may be words or a number, and a cut keeps it" {
    for pair in 'REL|PINNED=4' 0x1=4 9=4 'ABS|HARD=5' 0xa=5; do
        { steady && sleeps 510 540 "${pair%=*}" && sleeps 545 601 && waits 605 701; } | as_trace
        exits 0 cycles --from 300us
        [ "$(wc -l <out)" = "${pair#*=}" ]
        sched-cut trace | sched-cycles 2>&1 | cmp - <(sched-cycles <trace 2>&1)
    done
    sched-cut "$DATA/inversion.data" | grep -o 'mode=.*' | sort -u >out
    grep -x mode=ABS out
}

@test "a cycle that overran after a nap keeps its due time" {
    { steady && sleeps 510 650 REL && waits 655 600 && wakes 656 && waits 660 700; } | as_trace
    passes cycles
    ends_with '500 155 140' '600 60 0'
}

@test "a row waits for a second of the trace's time at most, though its task is never woken again" {
    mkfifo in rows
    sched-cycles --no-header --csv <in >rows 2>/dev/null 3>&- &
    exec 5>in 6<rows
    { starts && sleeps 2 100 && sleeps 110 200 && waits 210 9000000 && lines '1100000 0 switch i 0 R b 6' '1100001 0 waking c 7' '1100002 0 switch b 6 S c 7'; } | dialect tracefs >&5
    read -r -t 60 -u 6 row
    [ "${row%%,0,*}" = 100000,10000 ]
    exec 5>&-
    wait $!
}

@test "a gap withdraws the rows that wait, if they ended in it" {
    { starts && sleeps 2 100 && sleeps 110 203 && echo '205 1 switch i 0 R b 6' && sleeps 210 307 && echo '308 1 lost'; } | as_trace
    warns lost cycles
    prints '100 10 0'
}

@test "a timer whose start is not in the trace ends the cycle of the task that it wakes" {
    { starts && sleeps 2 100 && waits 110 200 && wakes 150 150 7 && echo '190 0 switch a 5/9 S i 0' && wakes 200 && waits 210 300; } >events
    as_trace <events
    passes cycles
    prints '100 10 0' '200 10 0'
    sed '1a 1 0h hrtimer_start 7 150000 150000' events | as_trace
    passes cycles
    prints '100 90 40' '200 10 0'
}

@test "a timer that was dropped for want of room joins no cycles" {
    { starts && echo '1 0 hrtimer_start 7 150000 150000' && sleeps 2 100 && seq 10 65545 | sed 's/.*/105 0 hrtimer_start & 9000000 9000000/' &&
        echo '110 0 switch a 5/9 S i 0' && wakes 150 150 7 && sleeps 190 200 && waits 210 300; } | as_trace
    passes cycles
    prints '100 10 0' '200 10 0'
}

@test "the soft timers of one softirq count from its first, whatever their clocks" {
    { starts && waits 2 100 && lines '100 0s softirq_entry 8' '101 0s hrtimer_expire_entry 9 5000000000' '120 0h hrtimer_expire_entry 8 120000' \
        '150 0s hrtimer_expire_entry 1 101000' '150 0s waking a 5' '151 0s softirq_exit 8' '152 0 switch i 0 R a 5/9' && waits 160 900; } >events
    as_trace <events
    passes cycles
    prints '100 60 0'
    sed 's/softirq_entry 8/softirq_entry 1/' events | as_trace
    passes cycles
    prints '149 11 0'
}

@test "a named loop that hangs gets a row and a warning, once the cycle is longer than its period" {
    { steady && echo '510 0 switch a 5/9 D i 0' && ends_at 601; } | as_trace
    warns 'a:5 was still in a cycle.* 0.101 ms.*--to 0.000500000 leaves the row out' cycles --name a
    ends_with '400 10 0' '500 101 91'
    passes cycles --name a --to 0.000500000
    passes cycles
    ends_with '400 10 0'
    { steady && echo '510 0 switch a 5/9 D i 0' && ends_at 600; } | as_trace
    passes cycles --name a
    ends_with '400 10 0'
}

@test "an unfinished cycle that is no longer than another gets no row" {
    { steady && sleeps 750 800 && ends_at 1050; } | as_trace
    passes cycles --name a
    ends_with '500 250 0'
}

@test "a loop that hangs in naps, or behind a timer that is no beat, is still in its cycle" {
    { steady && sleeps 510 590 REL && waits 595 700 REL && ends_at 650; } | as_trace
    warns 'still in a cycle' cycles --name a
    ends_with '500 150 135'
}

@test "a named loop that dies in a long cycle gets a row up to its last switch" {
    { steady && echo '700 0 switch a 5/9 Z i 0' && ends_at 9000; } | as_trace
    warns 'a:5 ended in a cycle' cycles --name a
    ends_with '500 200 0'
}

@test "a trace that stops within the worst latency gets its row, named or not" {
    { steady && waits 510 600 && wakes 600 | sed '$d' && ends_at 640; } | as_trace
    exits 0 sched-cycles --csv trace
    ends_with 600000,40000,40000,0,40000,0,0,0,5,9,a
    { steady && waits 510 600 && wakes 600 && ends_at 640; } | as_trace
    passes cycles
    ends_with '500 10 0'
}

@test "a timer that has begun to fire at the end is still waited for" {
    { steady && waits 510 600 && echo '605 0h hrtimer_expire_entry 1 605000' && ends_at 606; } | as_trace
    passes cycles --name a
    ends_with '500 10 0'
}

@test "a hang that a hidden gap puts in doubt gets no row, but its warning" {
    { steady && lines '505 1 switch i 0 R b 6' '510 0 switch a 5/9 D i 0' '900 1 switch c 7 S i 0'; } | as_trace
    warns 'still in a cycle' cycles --name a
    ends_with '400 10 0'
}

@test "a named task that waits for its timer for over two periods was not woken" {
    { steady && waits 510 9000 && ends_at 712; } | as_trace
    warns 'a:5 was not woken for 0.202 ms' cycles --name a
    { steady && waits 510 9000 && ends_at 710; } | as_trace
    passes cycles --name a
}

@test "sched-chain explains an unfinished cycle, and sched-catch keeps it" {
    { steady && echo '510 0 switch a 5/9 D i 0' && ends_at 900; } | as_trace
    warns 'still in a cycle' sched-chain --cycles --name a --top 1 --csv --no-header trace
    columns 6,7 390000,slept 10000,ran
    warns 'still in a cycle' sched-catch --cycles --name a --over 100us trace
    prints incident-0.000500.txt
}

@test "an unfinished cycle is in its file, however short --around is, even behind a long timeout" {
    { steady && waits 510 99999 && ends_at 900; } | as_trace
    warns 'still in a cycle' sched-catch --cycles --name a --over 100us --around 0 trace
    mv incident-0.000500.txt trace
    warns 'still in a cycle' cycles --name a
    ends_with '500 400 390'
}

@test "a hang that outlasts the memory is in its file, however short --around is" {
    { steady && echo '510 0 switch a 5/9 D i 0' &&
        awk 'BEGIN { for (t = 1000; t < 400000; t++) print t, "1 switch c", t + 7, "X c", t + 8 }'; } | as_trace
    exits 0 sched-catch --cycles --name a --over 1ms --around 0 trace
    mv incident-0.000500.txt trace
    grep -x '# incident: a:5 had hung for .*' trace
    warns 'a:5 was still in a cycle' cycles --name a
}

@test "an unfinished cycle that a waker began is in its file, however short --around is" {
    { starts && for time in 100 200 300; do
        lines "$((time - 90)) 0 switch a 5/9 S i 0" "$((time - 1)) 1 switch i 0 R b 6" "$time 1 waking a 5/9" \
            "$time 0 switch i 0 R a 5/9" "$((time + 1)) 1 switch b 6 S i 0"
    done && echo '900 0 stat_runtime a 5 1'; } | as_trace
    warns 'still in a cycle' sched-catch --waker b --name a --over 100us --around 0 trace
    mv incident-0.000300.txt trace
    warns 'still in a cycle' cycles --waker b --name a
    ends_with '300 600 0'
}

@test "relative timers that are uneven are a warning for a named task" {
    { starts && for due in $(seq 100 100 900); do sleeps $((due - 60)) "$due" REL && sleeps $((due + 5)) $((due + 30)) REL; done; } | as_trace
    warns 'timers of a:5 are uneven.*--mark' cycles --name a
    passes cycles
    { starts && for due in $(seq 100 100 1900); do sleeps $((due - 60)) "$due" REL; done; } | as_trace
    passes cycles --name a
}

@test "a timer that is no beat, and may have been a nap that hid a miss, is a warning" {
    { steady - && sleeps 510 733 - && sleeps 735 800 - && waits 810 900 -; } | as_trace
    warns uneven cycles --name a
    { steady && sleeps 510 533 && sleeps 690 737 && for due in 837 937 1037; do sleeps $((due - 90)) $due; done; } | as_trace
    warns uneven cycles --name a
    { steady && for poll in $(seq 14); do sleeps $((510 + (poll - 1) ** 2 * 9001)) $((510 + poll ** 2 * 9001 - 8950)); done; } | as_trace
    warns uneven cycles --name a
}

@test "a task that is blocked for most of most cycles may be idle, which is no warning" {
    { starts && for due in 100 200 300 400; do
        sleeps $((due - 20)) $due && lines "$((due + 5)) 0 switch a 5/9 S i 0" "$((due + 70)) 1 waking a 5/9" "$((due + 70)) 0 switch i 0 R a 5/9"
    done; } | as_trace
    warns 'a:5 .*idle.*--mark' cycles --name a --strict
}

@test "each name that has no cycle is a warning" {
    { steady && waits 510 600; } | as_trace
    for option in --name=a,absent --tid=5,77 --proc=absent; do
        fails '(absent|77)"? has no cycle.*--mark or --waker' cycles --strict $option
    done
    [ "$(grep -c 'no cycle' err)" = 1 ]
}

@test "no miss of a generated loop is too short without a warning, once it has had four beats" {
    for seed in $(seq 60); do
        naps seed="$seed" periods=80 truth=truth | as_trace
        # If the trace ends while the loop waits for a new phase, its last cycle counts as unfinished.
        exits 0 sched-cycles --no-header --name loop --to "$(awk 'END { printf "%.6f", $1 / 1e9 }' truth)" trace
        sed -i '$d' truth
        grep -q uneven err || awk 'NR == FNR { row[$1] = $2; next } $4 && $2 > $3 { print row[$1] == $2 ? "found" : "short " $0 }' out truth >>misses
        awk 'NR == FNR { end[++count] = $1 + $2; due[count] = $1; next }
            { while (i < count && due[i + 1] <= $1) i++ } $1 + $2 > end[i] { print "too long:", $0; exit 1 }' truth out
    done
    sort -u misses | diff <(echo found) -
    [ "$(wc -l <misses)" -gt 100 ]
}

# bats test_tags=slow
@test "no cut of a generated loop gives a longer finished cycle" {
    for seed in $(seq 12); do
        naps seed="$seed" periods=40 truth=truth | as_trace
        sched-cycles --no-header trace >whole
        for first in $(seq 1 37 400); do
            tail -n "+$first" trace | head -n $((150 + first % 97)) | exits 0 sched-cycles --no-header
            awk 'NR == FNR { end[++count] = $1 + $2; due[count] = $1; next }
                { while (i < count && due[i + 1] <= $1) i++ } $1 + $2 > end[i] { print "too long:", $0; exit 1 }' whole out
            cat out >>all
        done
    done
    [ "$(wc -l <all)" -gt 1000 ]
}

@test "memory is flat for a loop that only naps, and for 10,000 tasks with no rhythm" {
    needs_limits
    { steady && awk 'BEGIN { for (t = 510; t < 900000; t += 4) print t, "0 hrtimer_start 1", t + 1 "000", t + 1 "000", (t % 3 ? "REL" : "ABS") "\n" t,
        "0 switch a 5 S i 0\n" t + 1, "0h hrtimer_expire_entry 1", t + 1 "000\n" t + 1, "0h waking a 5\n" t + 2, "0 switch i 0 R a 5" }'; } |
        dialect tracefs | exits 0 confined sched-cycles
    roomy() { (ulimit -v 200000 && exec "$@"); }
    awk 'BEGIN { for (n = 0; n < 400000; n++) { k = 10 + n % 10000; t += 3; at = sprintf("%d%03d", t, 1 + int(rand() * 999))
        print t, "0h hrtimer_expire_entry", k, at "\n" t, "0h waking a", k "\n" t, "0 switch i 0 R a", k
        print t, "0 hrtimer_start", k, at, at "\n" t + 1, "0 switch a", k, "S i 0" } }' | dialect tracefs | passes roomy sched-cycles
    [ "$(wc -l <out)" -gt 370000 ]
}

@test "in a slow loop, a row waits for two periods" {
    { starts && sleeps 2 3000000 && for due in 6 9 12 15; do sleeps $((due - 3))000010 ${due}000000; done &&
        sleeps 15000010 15100000 && waits 15100005 18000000 && echo '17000000 1 switch i 0 R b 6' && wakes 18000000 && waits 18000010 21000000; } | as_trace
    passes cycles
    ends_with '15000000 100005 99990' '18000000 10 0'
}
