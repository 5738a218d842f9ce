#!/usr/bin/env bats

load helpers

as_trace() { dialect tracefs >trace; }
# Task a waits on CPU 0 from $1 to $2, in microseconds.
waits() { lines "$1 0 switch a 5 R+ b 6" "$2 0 switch b 6 R+ a 5"; }
ticks() { for time; do echo "$time 0 stat_runtime a 5 1"; done; }
# The times of a file's events, in microseconds.
times() { sed -E '/^#/d; s/.* ([0-9]+)\.([0-9]{6})000: [a-z].*/\1\2/; s/^0+([0-9])/\1/' "$1" | xargs; }
has_files() { [ "$(find . -name '*incident*' -o -name '.sched*' | sed 's,^\./,,' | sort | xargs)" = "$*" ]; }

@test "a delay that is long enough gets a file, with the events around it" {
    { ticks 89 90 && waits 100 150 && ticks 160 161 && waits 200 249; } | as_trace
    passes sched-catch --name a --over 50us --around 10us trace
    prints incident-0.000100.txt
    has_files incident-0.000100.txt
    [ "$(times incident-0.000100.txt)" = '90 100 150 160' ]
    sched-cut --from 90us --to 161us trace | cmp - <(sed 2d incident-0.000100.txt)
}

@test "the window reaches 100 ms each way, unless the input ends first" {
    { ticks 99999 100000 && waits 200000 200050 && ticks 300050 300051 && waits 500000 500050 && ticks 500051; } | as_trace
    passes sched-catch --name a --over 50us trace
    [ "$(times incident-0.200000.txt)" = '100000 200000 200050 300050' ]
    [ "$(times incident-0.500000.txt)" = '500000 500050 500051' ]
}

@test "an incident that the last window holds whole gets no file, and any other does" {
    { lines '50 1 switch c 7 R+ d 8' && waits 100 110 && waits 120 130 && lines '131 1 switch d 8 S c 7' && waits 160 175; } | as_trace
    passes sched-catch --name a,c --over 10us --around 40us trace
    prints incident-0.000100.txt incident-0.000050.txt incident-0.000160.txt
}

@test "the window of an early wake begins where the task came to its CPU" {
    lines '1 0 switch i 0 R b 6' '10 0 switch b 6 S a 5' '20 1 waking a 5 0' '30 0 switch a 5 S b 6' '90 0 switch b 6 S a 5' | as_trace
    passes sched-catch --name a --over 60us --around 0 trace
    passes sched-timeline --no-header --state woken incident-0.000030.txt
    prints $'30000\t60000\tWOKEN\t0\t5\t120\ta'
}

@test "a cycle that overran is in its file with the cycle before" {
    fires() { lines "$1 0h hrtimer_expire_entry 1 ${1}000" "$1 0h waking a 5" "$1 0h hrtimer_expire_exit 1" "$1 0 switch i 0 R a 5"; }
    sleeps() { lines "$1 0 hrtimer_start 1 ${2}000 ${2}000" "$1 0 switch a 5 S i 0"; }
    { ticks 1 && lines '5 0 switch i 0 R a 5' && sleeps 10 100 && fires 100 && sleeps 250 200 && fires 251 && sleeps 400 900 && fires 900 && ticks 901; } | as_trace
    passes sched-catch --cycles --over 200us --around 0 trace
    [ "$(times incident-0.000200.txt | cut -d' ' -f1)" = 5 ]
    passes sched-cycles --no-header --csv --from 200us incident-0.000200.txt
    columns 1,2 200000,200000
}

@test "a withdrawn incident leaves no file, and one after the gap gets its own" {
    { lines '1 1 switch i 0 R c 7' && waits 100 150 && lines '151 1 lost' && waits 160 210; } | as_trace
    warns lost sched-catch --name a --over 50us -m 1 trace
    has_files incident-0.000160.txt
}

@test "a gap that reaches into a window gets its loss at the window's end" {
    { waits 100 150 && lines '151 1 switch i 0 R c 7' && waits 152 155 && ticks 500 && lines '501 0 switch a 5 S i 0' '502 0 lost' '503 1 lost'; } | as_trace
    warns lost sched-catch --name a --over 50us --around 10us trace
    [ "$(grep LOST incident-0.000100.txt | cut -d' ' -f1)" = CPU:1 ]
    warns lost sched-timeline --no-header --state delayed --csv incident-0.000100.txt
    columns 1,2 100000,50000
}

@test "a stray time and a clock that is set back keep no window open" {
    { ticks 1 && waits 100 5000000 && waits 200 260 && ticks 999; } | as_trace
    warns backwards sched-catch --name a --over 50us --around 0 trace
    has_files incident-0.000200.txt
    [ "$(times incident-0.000200.txt | sed 's/.* //')" = 260 ]
    { waits 9000000 9000050 && ticks 7; } | as_trace
    exits 0 sched-catch --name a --over 50us trace
    [ "$(times incident-9.000000.txt)" = '9000000 9000050' ]
}

@test "a window ends at a seam of two traces, and none reaches back past one" {
    { waits 100 150 | dialect tracefs && echo '# tracer: nop' && waits 120 170 | dialect tracefs; } >trace
    warns joined sched-catch --name a --over 50us trace
    [ "$(times incident-0.000100.txt), $(times incident-0.000120.txt)" = '100 150, 120 170' ]
}

@test "-m ends the program after that many files, even on endless input, and says so" {
    endless() { awk 'BEGIN { for (t = 10; ; t += 10) print t, "0 switch a 5 R+ b 6\n" t + 5, "0 switch b 6 R+ a 5" }' | dialect tracefs; }
    endless | warns 'file 2, after which -m ends' sched-catch --strict --name a --over 0 --around 0 -m 2
    has_files incident-0.000010.txt incident-0.000020.txt
    endless | head -n 300 | passes sched-catch --name a --over 0 --around 0 --prefix b- -m 0
    [ "$(wc -l <out)" = 150 ]
}

@test "after 100 files, only an incident that is a tenth longer than all is kept" {
    { for time in $(seq 1000 1000 110000); do waits "$time" $((time + 100)); done &&
        waits 200000 200109 && waits 201000 201110 && waits 202000 202120 && waits 203000 203900; } | as_trace
    warns 'file 100, so from now on' sched-catch --strict --name a --over 0 --around 0 trace
    says 'were not kept \(12\)'
    [ "$(wc -l <out) $(tail -n 2 out | xargs)" = '102 incident-0.201000.txt incident-0.203000.txt' ]
}

@test "a file's second line says what its incident is" {
    waits 100 150 | sed 's/ a / a\x1b /' | as_trace
    passes sched-catch --tid 5 --over 0 trace
    [ "$(sed -n 2p incident-0.000100.txt)" = '# incident: a?:5 waited 0.050 ms from 0.000100 s' ]
}

@test "a wait that never ends is an incident" {
    { waits 100 110 && echo '200 0 switch a 5 R+ b 6' && ticks 900; } | as_trace
    warns 'still waiting' sched-catch --name a --over 500us --around 0 trace
    [ "$(times incident-0.000200.txt)" = '200 900' ]
}

@test "a named task's hang is written before its start is forgotten" {
    busy() { awk 'BEGIN { for (t = 1000; t < 400000; t++) print t, "1 switch c", t + 7, "X c", t + 8 }'; }
    { echo '100 0 switch a 5 R+ b 6' && busy; } | as_trace
    warns 'start of an incident was no longer in memory' sched-catch --name a --over 1ms --around 0 trace
    grep -x '# incident: a:5 had hung for .*' incident-0.000100.txt
    warns 'a:5 was still waiting' sched-summary incident-0.000100.txt
    { naps seed=1 periods=9 truth=truth | awk '$1 -= 1000000' | sed '$d' | sed '$d' && echo '300000 0 switch loop 5/9 D i 0' &&
        busy | awk '$1 += 300000'; } | as_trace
    warns 'still in a cycle' sched-catch --cycles --name loop --over 150ms --around 200ms --prefix loop- trace
    warns 'loop:5 was still in a cycle' sched-cycles --name loop "$(head -n 1 out)"
}

@test "a cycle with naps is in its file with the same length, though it was known only later" {
    for seed in 1 2 3 4; do
        naps seed=$seed periods=60 truth=truth | as_trace
        exits 0 sched-catch --cycles --over 0 --around 0 -m 0 --prefix "$seed-" trace
        xargs sched-cycles --no-header <out 2>/dev/null | cut -f 1,2 | sort -u >kept
        # Those that follow four periods with no miss are in the loop's steady state.
        awk '$2 > $3 && calm >= 4 { print $1 "\t" $2 } { calm = $2 + 2000 < $3 ? calm + 1 : 0 }' truth | sort |
            comm -12 - <(sched-cycles trace | cut -f 1,2 | sort) | tee -a wanted | comm -23 - kept | diff /dev/null -
    done
    [ "$(wc -l <wanted)" -gt 5 ]
}

@test "--over is needed, and a trace with no incident is a message" {
    waits 1 2 | as_trace
    misused '--over is needed' sched-catch trace
    misused 'one file at a time' sched-catch --over 0 trace trace
    warns 'no delay was that long' sched-catch --strict --over 1s trace
    fails 'no timer events' sched-catch --over 0 --cycles trace
    has_files
}

@test "no file is overwritten, and no task's name reaches a file's name" {
    waits 100 150 | sed 's, a , ../x ,' | as_trace
    mkdir sub
    echo mine >sub/incident-0.000100.txt
    ln -s absent sub/incident-0.000100-2.txt
    passes sched-catch --tid 5 --over 0 --prefix sub/incident- trace
    prints sub/incident-0.000100-3.txt
    [ "$(cat sub/incident-0.000100.txt)" = mine ]
    has_files sub/incident-0.000100{-2,-3,}.txt
}

@test "two runs in one folder each keep all their files" {
    schedule seed=1 steps=100 | as_trace
    sched-catch --over 0 --around 0 -m 30 trace >one 2>/dev/null &
    exits 0 sched-catch --over 0 --around 0 -m 30 trace
    wait $!
    [ "$(sort -u one out | wc -l)" = 60 ]
    paste one out | while read -r first second; do cmp "$first" "$second"; done
}

@test "a folder that cannot be written is refused before any input is read" {
    fails 'absent/x\*.txt cannot be written: No such' sched-catch --over 0 --prefix absent/x /dev/zero
    fails 'cannot be written' sched-catch --over 0 --prefix /proc/x /dev/zero
}

@test "a full disk is status 1, keeps the whole files, and leaves no half one" {
    { waits 100 150 && ticks 999 && waits 1000 1050 && for _ in {1..200}; do ticks 1050; done; } | as_trace
    limited() { (ulimit -f 4 && exec "$@"); }
    fails 'cannot be written: File too large' limited sched-catch --name a --over 50us --around 0 trace
    has_files incident-0.000100.txt
}

@test "an output that is closed or full leaves no hidden file" {
    { waits 100 150 && waits 1000 1050; } | as_trace
    into() { "${@:2}" >&"$1"; }
    mkfifo fifo
    exec 5<>fifo
    exec 6>fifo 5<&- 7>/dev/full
    exits 141 into 6 sched-catch --name a --over 0 --around 0 trace
    fails 'No space' into 7 sched-catch --name a --over 0 --around 0 trace
    has_files incident-0.000100-2.txt incident-0.000100.txt
}

@test "a window is hidden while it is written, and a signal ends it as far as it goes" {
    mkfifo in
    sched-catch --name a --over 50us --around 1h <in >out 3>&- &
    exec 5>in
    waits 100 150 | dialect tracefs >&5
    until grep -qs 0.000150 .sched-catch-*; do sleep 0.05; done
    [ ! -e incident-0.000100.txt ]
    ticks $(seq 151 9999) | dialect tracefs >&5
    kill $!
    wait $! || [ $? = 143 ]
    has_files incident-0.000100.txt
    [ "$(wc -l <incident-0.000100.txt)" -gt 1000 ]
    passes sched-cut --strict incident-0.000100.txt
    sed 2d incident-0.000100.txt | cmp - out
}

@test "live, a name is printed while the input pauses" {
    mkfifo in names
    sched-catch --name a --over 50us --around 0 <in >names 3>&- &
    exec 5>in 6<names
    { waits 100 150 && ticks 151; } | dialect tracefs >&5
    read -r -t 60 -u 6 name
    [ "$(times "$name")" = '100 150' ]
    exec 5>&-
    wait $!
}

@test "200,000 events are kept in fixed memory, and a longer window is a warning" {
    needs_limits
    spike() { awk -v n="$1" 'BEGIN { print "1 0 switch a 5 R+ b 6"; for (t = 2; t < n; t++) print t, "1 switch c", t + 7, "X c", t + 8; print t, "0 switch b 6 S a 5" }' | dialect tracefs; }
    small() { (ulimit -v 32768 && exec "$@"); }
        spike 200000 | passes small sched-catch --over 1ms
    [ "$(wc -l <incident-0.000001.txt)" = 200002 ]
    spike 900000 | warns 'start of an incident was no longer in memory.*sched-cut.*0.000001' small sched-catch --over 1ms
    never_says around
    [ "$(wc -l <incident-0.000001-2.txt)" -gt 200000 ]
    { spike 900000 | sed '1d; $d' && waits 900000 902000 | dialect tracefs; } | warns 'incident itself is whole; give a shorter --around' small sched-catch --over 1ms --around 1s
}

@test "a window may go on for longer than memory reaches" {
    needs_limits
    { waits 100 150 && awk 'BEGIN { for (t = 151; t < 700000; t++) print t, "1 stat_runtime c 7 1" }'; } | as_trace
    passes sched-catch --name a --over 50us --around 1s trace
    sched-cut trace | cmp - <(sed 2d incident-0.000100.txt)
}

# are_caught OVER OPTIONS COMMAND ...: each of the command's rows that is that long is in some file.
are_caught() {
    "${@:3}" --no-header trace 2>/dev/null | awk -v over="$1" '$2 >= over { print $1, $2 }' | sort -u >wanted
    [ "$(wc -l <wanted)" -ge 5 ]
    for around in 0 700us; do
        read -ra options <<<"$2"
        exits 0 sched-catch --over "${1}ns" --around $around -m 0 "${options[@]}" trace
        xargs "${@:3}" --no-header <out 2>/dev/null | awk '{ print $1, $2 }' | sort -u | comm -13 - wanted | diff - /dev/null
    done
}

@test "every incident is in its file, with the same length, whatever was lost" {
    lossy() { awk '1; NR % 400 == 0 { print $1, $2 + 0, "lost" }' | as_trace; }
    for seed in 1 2; do
        schedule seed=$seed steps=500 | lossy
        are_caught 3000000 '' sched-timeline --state delayed
        loops seed=$seed periods=30 cpus=3 | lossy
        are_caught 1500000 --cycles sched-cycles
        are_caught 1500000 '--waker interrupt' sched-cycles --waker interrupt
    done
}

@test "sched-chain finds a real priority inversion in the file that was kept" {
    passes sched-catch --cycles --name control --over 10ms --around 0 "$DATA/inversion.data"
    sched-chain --cycles --name control --top 1 "$(cat out)" | cmp - <(sched-chain --cycles --name control --top 1 "$DATA/inversion.data")
}

@test "a window among dense events holds every one of them" {
    { awk 'BEGIN { for (i = 0; i < 90000; i++) print int(i / 100) + 1, "1 stat_runtime c 7 1" }' && waits 901 951; } | as_trace
    passes sched-catch --name a --over 50us --around 800us trace
    sched-cut --from 101us trace | cmp - <(sed 2d incident-0.000901.txt)
}

@test "what was forgotten of one trace is no warning for the next that is joined to it" {
    awk 'BEGIN { for (t = 1; t < 300000; t++) print t, "1 switch c", t + 7, "X c", t + 8 }' | as_trace
    # The second is long enough to make room for itself, by forgetting more of the first.
    { echo '# tracer: nop' && { yes '99 1 stat_runtime c 7 1' | head -n 30000 && waits 100 150; } | dialect tracefs; } >>trace
    warns joined sched-catch --name a --over 50us trace
    never_says 'no longer in memory'
    has_files incident-0.000100.txt
}

@test "an incident keeps its file where a hidden gap leaves its delay standing" {
    { lines '10 0 switch a 5 S x 9' '20 0 switch y 4 S a 5' '30 1 switch i 0 R c 7' && waits 100 150 && lines '160 1 switch d 8 S i 0'; } | as_trace
    warns 'switches are missing' sched-timeline --no-header --csv --state delayed trace
    columns 1,2 100000,50000
    warns 'switches are missing' sched-catch --over 50us trace
    has_files incident-0.000100.txt
}

@test "a folder that vanishes during the run is status 1" {
    mkdir kept
    # A pipe holds less than these ticks, so the program has begun before the folder goes.
    vanishes() { seq 20000 | sed 's/.*/1 0 stat_runtime a 5 1/' | dialect tracefs && rmdir kept && waits 100 150 | dialect tracefs; }
    vanishes | fails 'kept/x\*.txt cannot be written' sched-catch --over 50us --prefix kept/x
}

@test "a cycle whose timer was armed for long ago has not overrun, so its window is no longer" {
    lines '47 1 stat_runtime c 7 1' '50 0 switch i 0 R a 5' '60 0 hrtimer_start 1 1000 1000' '61 0 switch a 5 S i 0' '62 0h hrtimer_expire_entry 1 62000' \
        '63 0h waking a 5' '70 0 switch i 0 R a 5' '80 0 hrtimer_start 1 900000 900000' '80 0 switch a 5 S i 0' | as_trace
    passes sched-catch --cycles --over 20us --around 5us trace
    [ "$(times incident-0.000060.txt)" = '50 60 61 62 63 70 80 80' ]
}

@test "the window of a cycle that overran reaches --around before the cycle before" {
    fires() { lines "$1 0h hrtimer_expire_entry 1 ${1}000" "$1 0h waking a 5" "$1 0h hrtimer_expire_exit 1" "$1 0 switch i 0 R a 5"; }
    sleeps() { lines "$1 0 hrtimer_start 1 ${2}000 ${2}000" "$1 0 switch a 5 S i 0"; }
    { ticks 1 3 && lines '5 0 switch i 0 R a 5' && sleeps 10 100 && fires 100 && sleeps 250 200 && fires 251 && sleeps 400 900 && fires 900; } | as_trace
    passes sched-catch --cycles --over 200us --around 3us trace
    [ "$(times incident-0.000200.txt | cut -d' ' -f1)" = 3 ]
}
