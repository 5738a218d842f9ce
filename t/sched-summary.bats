#!/usr/bin/env bats

load helpers

table() { sched-summary --csv --no-header "$@" trace; }
rule() { echo " $(repeated "$1" -)"; }

@test "the report has its fixed layout" {
    trace '1000000 0 waking a 5' '1000250 0 switch i 0 R a 5' '1003250 0 switch a 5 S i 0'
    passes sched-summary trace
    prints '' "$(rule 111)" \
        '  Task                  |   Runtime ms  | Switches | Average delay ms | Maximum delay ms | Maximum delay at     |' \
        "$(rule 111)" \
        '  a:5                   |      3.000 ms |        1 | avg:    0.250 ms | max:    0.250 ms | max at: 1.000000 s' \
        "$(rule 89)" '  TOTAL:                |      3.000 ms |        1 |' "$(rule 51)" ''
}

@test "a real recording gives the worst delay that it is known to have" {
    passes sched-summary --no-header "$DATA/ftrace.txt"
    head -n 1 out | grep -F '1234:584 ' | grep -F 'max:  329.845 ms | max at: 116.108254 s'
}

@test "the table has every figure" {
    trace '1 0 waking a 5' '3 0 switch i 0 R a 5' '4 0 stat_runtime a 5 700' '5 0 switch a 5/7 R i 0' \
        '10 0 switch i 0 R a 5/7' '11 0 stat_runtime a 5 50'
    passes sched-summary --csv trace
    prints task,tid,runtime_nsec,switches,delays,delay_sum_nsec,delay_max_nsec,delay_max_at_nsec,woken_max_nsec,charged_nsec,prio \
        a,5,3000,2,2,7000,5000,5000,2000,750,7
}

@test "charged_nsec is empty if the trace has no charges" {
    trace '1 0 switch i 0 R a 5' '3 0 switch a 5 S i 0'
    passes table
    prints a,5,2000,1,0,0,0,0,0,,120
}

@test "a task that was only charged is in the table, and one that only slept in neither" {
    trace '1 0 switch s 6 S i 0' '2 0 stat_runtime c 7 9' '3 0 waking s 6'
    passes table
    prints c,7,0,0,0,0,0,0,0,9,
    passes sched-summary --no-header trace
    [ "$(grep -c ' ms ' out)" = 1 ]
}

@test "tasks go by longest delay, then tid, then age" {
    trace '1 0 waking z 9' '2 0 switch i 0 R z 9' '3 0 switch z 9 S old 5' '4 0 switch old 5 Z new 5' \
        '5 0 switch new 5 S b 4' '6 0 switch b 4 S i 0'
    passes table
    columns 1 z b old new
}

@test "the maximum is at the first of the longest delays, even if that is 0" {
    trace '1 0 waking a 5' '3 0 switch i 0 R a 5' '4 0 switch a 5 R i 0' '6 0 switch i 0 R a 5' \
        '7 0 waking b 6' '7 0 switch a 5 S b 6'
    passes table
    columns 1,7,8 a,2000,1000 b,0,7000
}

@test "times are rounded half up, once" {
    switch() { echo "x 1 [000] $1: sched:sched_switch: $2 [120] R ==> $3 [120]"; }
    { switch 1.000000500 a:5 b:6 && switch 1.000001999 b:6 a:5 && switch 1.000003499 a:5 b:6; } >trace
    passes sched-summary --no-header trace
    grep -F 'a:5                   |      0.002 ms |        1 | avg:    0.001 ms | max:    0.001 ms | max at: 1.000001 s' out
    grep -F 'TOTAL:                |      0.003 ms' out
}

@test "a task is shown by its last name, whatever the filter" {
    trace '1 0 switch i 0 R sh 5' '2 0 switch sh 5 S i 0' '3 1 waking make 5 0'
    passes table --proc sh -C 0
    columns 1,3 make,1000
}

@test "charges are filtered by their own CPU" {
    trace '1 0 switch i 0 R a 5' '2 0 stat_runtime a 5 1' '3 1 stat_runtime a 5 20'
    passes table -C 1
    columns 10 20
}

@test "the report escapes control bytes, leaves a backslash single, and counts bytes" {
    trace '1 0 switch i 0 R a 5' $'2 0 switch \e[J\\\x7f\xc3\xa9 5 S i 0'
    passes sched-summary trace
    grep -aF $'  \\x1b[J\\\\x7f\xc3\xa9:5       |' out
}

@test "a task that waits longer than any delay is named" {
    trace '1 0 waking late 7' '1 0 switch victim 6 R hog 5' '2 0 waking b 8' '3 0 switch hog 5 S b 8' '9001 0 stat_runtime b 8 1'
    warns 'victim:6 was still waiting.* 9.000 ms' table
}

@test "no task is starved that has waited no longer than some delay" {
    trace '1 0 waking a 5' '6 0 switch v 6 R a 5' '11 0 stat_runtime a 5 1'
    passes table
}

@test "no task is called starved after missing switches, shifted states or a loss" {
    for damage in '2 0 switch c 7 S a 5' '2 1 switch i 0 S c 7' '2 0 wakeup c 7 3' '2 0 lost'; do
        trace '1 0 switch victim 6 R a 5' "$damage" '9000 0 stat_runtime a 5 1'
        warns 'missing|unreliable|lost' table
        never_says 'still waiting'
    done
}

@test "a sum that would overflow is an error that keeps the rest" {
    trace '1 0 switch i 0 R a 5' '2 0 stat_runtime a 5 18446744073709551615' '3 0 stat_runtime a 5 1'
    fails 'trace:3: .*overflows' table
    prints a,5,2000,1,0,0,0,0,0,18446744073709551615,120
    trace '1 0 switch i 0 R a 5' '1 1 switch i 0 R b 6' '7000001 0 switch a 5 S i 0' '7000001 1 switch b 6 S i 0'
    sed -i 's/ 7\.000001:/ 10000000000.000001:/' trace
    fails 'trace:4: .*overflows' table
    prints a,5,10000000000000000000,1,0,0,0,0,0,,120
}

@test "thousands of tasks are kept apart" {
    awk 'BEGIN { for (t = 1; t <= 9000; t++) print t, 0, "switch job", t * 65536, t % 3 ? "S" : "Z", "job", (t + 1) * 65536 }' |
        dialect perf >trace
    passes table
    [ "$(cut -d, -f3,4 out | uniq -c | xargs)" = '8999 1000,1' ]
}

@test "--by-name makes one row of the tasks that end with one name" {
    trace '1 0 waking sh 5' '4 0 switch i 0 R sh 5' '5 0 stat_runtime cc 5 7' '6 0 switch cc 5 Z i 0' '7 0 waking cc 6' '10 0 switch i 0 R cc 6' \
        '11 0 stat_runtime cc 6 2' '12 0 switch cc 6 S b 7' '13 0 switch b 7 S a 8' '14 0 switch a 8 S i 0'
    passes table --by-name
    prints cc,,4000,2,2,6000,3000,1000,3000,9, a,,1000,1,0,0,0,0,0,0, b,,1000,1,0,0,0,0,0,0,
    passes sched-summary --by-name --no-header trace
    grep -q '^  cc  *|  *0.004 ms' out
}

@test "--by-name keeps memory flat over short-lived tasks" {
    needs_limits
    awk 'BEGIN { for (t = 1; t <= 300000; t++) { print t, 0, "wakeup_new job", t + 1; print t, 0, "switch job", t, "Z job", t + 1 } }' |
        dialect perf | passes confined sched-summary --by-name --csv --no-header
    columns 1,4,5 job,299999,300000
}

@test "charges count by their time under --from and --to" {
    trace '1 0 switch i 0 R a 5' '2 0 stat_runtime a 5 1' '3 0 stat_runtime a 5 20'
    passes table --from 0.000003
    columns 10 20
}

@test "with several files, each report is headed by its file's name, and starts afresh" {
    trace '1 0 switch a 5 R i 0' '3 0 switch i 0 R a 5' '4 0 switch a 5 S i 0'
    cp trace $'a\e'
    for program in sched-summary sched-blame; do
        passes $program trace $'a\e'
        { echo '==> trace <==' && $program trace && lines '' '==> a\x1b <==' && $program trace; } | diff - out
    done
}
