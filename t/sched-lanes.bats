#!/usr/bin/env bats
# The script's text. t/tools/pictures.bats has gnuplot draw.

load helpers

# timeline ROW ...: each is START DURATION STATE CPU TID TASK.
timeline() { lines 'start_nsec duration_nsec state cpu tid task' "$@" | tr ' ' ,; }
# block NAME ROW ...: that data is exactly these rows of a start, a length and two edges in the lanes.
block() { diff -u <(lines "${@:2}") <(sed -n "/^\$$1 <</,/^EOD/{ /^[-0-9]/p; }" out); }
lanes() { sed -n "s/^set label '\(.*\)'\.'\(.*\)' at graph 0.*/\1\2/p" out | xargs; }

@test "each CPU has a lane, with who ran named where there is room" {
    timeline '0 9000 RUNNING 3 5 first' '9000 100 RUNNING 3 6 second' '0 10000 RUNNING 1 7 third' | passes sched-lanes
    [ "$(lanes)" = 'CPU 1 CPU 3 third:7 first:5 second:6' ]
    [ "$(sed -n "s/^set label '\([a-z]*\)' at \([0-9.,]*\) center.*/\1 \2/p" out | xargs)" = 'third 5,1 first 4.5,2' ]
}

@test "a task's lane is coloured by state, with its longest delay marked and named" {
    timeline '0 100 SLEEPING 0 5 a' '100 200 WOKEN 0 5 a' '300 50 RUNNING 0 5 a' '350 60 PREEMPTED 0 5 a' '410 90 SLEEPING_UNINTERRUPTIBLY 0 5 a' | passes sched-lanes
    block asleep '0 100 1.62 2.38'
    block delayed '100 200 1.62 2.38' '350 60 1.62 2.38'
    block running '300 50 1.62 2.38'
    block blocked '410 90 1.62 2.38'
    block longest '100 200 1.6 2.4'
    grep -q "^set label 'waited 200 ns' at graph 1, first 2" out
}

@test "the 12 tasks with the longest delays get lanes, the longest first" {
    mapfile -t rows < <(seq 14 | sed 's/.*/0 &00 WOKEN 0 & t/')
    timeline "${rows[@]}" '0 9999 SLEEPING 0 1 t' | passes sched-lanes
    [ "$(lanes)" = "CPU 0 $(seq -f 't:%g' 14 -1 3 | xargs)" ]
}

@test "--from and --to are seconds, and clip an interval that crosses an edge" {
    timeline '1000 4000 WOKEN 0 5 a' '5000 9000 RUNNING 0 5 a' '0 2000 WOKEN 0 6 b' >table
    passes sched-lanes --from 0.000002 --to 8us table
    block delayed '2000 3000 1.62 2.38'
    block running '5000 3000 1.62 2.38'
    [ "$(lanes)" = 'CPU 0 a:5' ]
    grep -q "'waited 4 .*s' at graph 1" out
    fails 'no row to draw between' sched-lanes --from 1 table
}

@test "intervals too short to see are drawn by their share, and a delay that is too short to see has no outline" {
    awk 'BEGIN { print "start_nsec,duration_nsec,state,cpu,tid,task"
        for (i = 0; i < 65536; i++) print i * 16 ",12,RUNNING,0,5,a\n" i * 16 + 12 "," 4 + (i == 40000) ",PREEMPTED,0,5,a" }' | passes sched-lanes
    block longest
    [ "$(sed -n '/^.delayed/,/^EOD/{ /^[0-9]/p; }' out | cut -d' ' -f3,4 | sort -u)" = '2.19 2.38' ]
    [ "$(sed -n '/^.running/,/^EOD/{ /^[0-9]/p; }' out | cut -d' ' -f3,4 | sort -u)" = '1.62 2.19' ]
    [ "$(sed -n '/^.many/,/^EOD/{ /^[0-9]/p; }' out | awk '{ sum += $2 } END { print sum }')" = 1048576 ]
}

@test "a name stands only in single quotes" {
    # shellcheck disable=SC2016
    timeline '0 100 RUNNING 0 5 `a`'\''\nEOD' | passes sched-lanes
    [ "$(grep -cF "set label '\`a\`'.\"'\".'?EOD'" out)" = 2 ]
}

@test "another table, a second trace and a bad row each get a message" {
    lines x,y 1,2 | fails '"x,y"; give the table of sched-timeline' sched-lanes
    sched-timeline "$DATA/perf.data" "$DATA/arm.dat" 2>/dev/null | fails 'arm.dat" is a second trace' sched-lanes
    timeline '0 100 RUNNING 0 5 a' '0 100 DANCING 0 5 a' '0 100 RUNNING 65536 5 a' '0 -1 RUNNING 0 5 a' | warns 'unknown state.*2 times' sched-lanes
    says 'cannot be read'
}

@test "memory and the script stay small with thousands of tasks and hundreds of CPUs" {
    needs_limits
    for shape in '4 12' '256 3000' '8 30000'; do
        awk -v cpus="${shape% *}" -v tasks="${shape#* }" 'BEGIN { print "start_nsec,duration_nsec,state,cpu,tid,task"; split("RUNNING WOKEN SLEEPING RUNNING SLEEPING_UNINTERRUPTIBLY", state)
            for (i = 0; i < 2e6; i++) print i "000,900," state[i % 5 + 1] "," i % cpus "," i % tasks ",t"; print "7,9876543,WOKEN,0,500,t" }' |
            (ulimit -v 65536 && exits 0 sched-lanes)
        grep -q '^7 9876543 ' out
        [ "$(wc -c <out)" -lt 2000000 ]
    done
}

@test "whole numbers may be written with a point or an exponent, and a missing column is named" {
    timeline '1e3 200.0 WOKEN 0 5 a' | passes sched-lanes
    block delayed '1000 200 1.62 2.38'
    lines start_nsec,duration_nsec,state 1,2,WOKEN | fails '"cpu"' sched-lanes
}

@test "a row that starts at --to is not drawn" {
    timeline '0 100 WOKEN 0 5 a' '200 900 WOKEN 1 6 b' | passes sched-lanes --to 200ns
    [ "$(lanes)" = 'CPU 0 a:5' ]
}

@test "where delays are too short to see, the busiest tasks come first, and named ones before all" {
    timeline '0 30 WOKEN 0 1 kernel' '0 17 WOKEN 0 2 loop' '100 90000 RUNNING 0 2 loop' '0 5000 WOKEN 0 3 late' '0 1 RUNNING 0 4 quiet' >table
    passes sched-lanes table
    [ "$(lanes)" = 'CPU 0 late:3 loop:2 quiet:4 kernel:1' ]
    grep -q "'ran 90 .*s' at graph 1, first 3" out
    warns '"absent" matches nothing' sched-lanes --name quiet,absent table
    [ "$(lanes)" = 'CPU 0 quiet:4 late:3 loop:2 kernel:1' ]
}

@test "tasks that follow each other on a CPU differ in colour" {
    timeline '0 100 RUNNING 0 5 a' '100 100 RUNNING 0 10 a' '200 100 RUNNING 0 12 c' '300 100 RUNNING 0 12 c' | passes sched-lanes
    [ "$(awk '/^.ran[0-9] </ { tint = $1 } /^[0-9]+ 100 0/ { print $1, tint }' out | sort -n | cut -d' ' -f2 | uniq -c | awk '{ print $1 }' | xargs)" = '1 1 2' ]
}
