#!/usr/bin/env bats
# sched-timeline, and through it the rules of the state machine.

load helpers

@test "intervals are TSV rows, written as they end, the leaving task's first" {
    trace '1 0 switch i 0 R a 5' '2 0 waking b 6/9' '5 0 switch a 5 R b 6/9'
    passes sched-timeline trace
    prints $'start_nsec\tduration_nsec\tstate\tcpu\ttid\tprio\ttask' \
        $'1000\t4000\tRUNNING\t0\t5\t120\ta' $'2000\t3000\tWOKEN\t0\t6\t9\tb'
}

@test "sleeps that are open at either end are not reported, nor is the idle task" {
    trace '1 0 switch a 5 S i 0' '2 0 waking i 0' '3 0 stat_runtime i 0 5' '5 0 switch i 0 R b 6'
    passes sched-timeline --csv trace
    prints start_nsec,duration_nsec,state,cpu,tid,prio,task
}

@test "a task runs from the first event to its CPU's first switch, and from its last switch to the last event" {
    trace '1 2 stat_runtime a 5 1' '3 1 switch a 5 S b 6' '4 0 switch c 7 R+ d 8' '9 2 stat_runtime d 8 1' '20 2 softirq_exit 1'
    passes intervals --tid 5,6,8
    prints '1 2 RUNNING 1 5' '4 5 RUNNING 0 8' '3 6 RUNNING 1 6'
}

@test "the first and the last event may each be a wake" {
    trace '1 1 waking x 9' '3 0 switch a 5 S b 6' '8 1 waking a 5'
    exits 0 intervals --state running
    prints '1 2 RUNNING 0 5' '3 5 RUNNING 0 6'
}

@test "a wake gives a task that is known its new name and priority" {
    trace '1 0 switch a 5 S i 0' '4 0 waking b 5/9'
    passes sched-timeline --csv --no-header trace
    prints 1000,3000,SLEEPING,0,5,9,b
}

@test "a hog that never leaves its CPU has all of its time" {
    trace '0 0 switch i 0 R hog 5' '1 1 switch i 0 R b 6' '2 1 switch b 6 S i 0' '10000000 1 waking b 6'
    passes sched-summary --csv --no-header --tid 5 trace
    columns 1,3,4 hog,10000000000,1
}

@test "a task that was in a switch or a wake, or follows a loss or a seam, has not run since the first event" {
    for before in '2 1 waking a 5 0' '2 1 switch a 5 S i 0' '2 1 lost'; do
        trace '1 2 waking x 9' "$before" '3 0 switch a 5 S i 0'
        exits 0 intervals -C 0 --state running
        prints
    done
    trace '1 2 waking x 9' '3 0 switch a 5 S i 0'
    sed -i '1a** 1 printk messages dropped **' trace
    warns lost intervals
    prints
}

@test "the two ends count for nothing on a silent CPU, or after a mismatch or once time has run backwards" {
    for damage in '2 1 switch y 8 S i 0' '0 1 switch i 0 R i 0' $'2 2 waking z 7 0\n2 2 waking z 7 0'; do
        trace '1 1 switch i 0 R i 0' "$damage" '3 0 switch a 5 S b 6' "${damage//2 2/4 2}" '9 2 waking x 9'
        exits 0 intervals --state running
        prints
    done
}

@test "a wait has the CPU that ends it, and a sleep the one that began it" {
    trace '1 0 switch a 5 R i 0' '3 1 switch i 0 R a 5' '6 1 switch a 5 D i 0' '10 2 waking a 5' '15 2 switch i 0 R a 5'
    passes intervals
    prints '1 2 PREEMPTED 1 5' '3 3 RUNNING 1 5' '6 4 SLEEPING_UNINTERRUPTIBLY 1 5' '10 5 WOKEN 2 5'
}

@test "an event renames its task before it ends an interval" {
    trace '1 0 switch i 0 R old 5' '2 0 switch new 5/7 S i 0'
    passes sched-timeline --csv --no-header trace
    columns 6,7 7,new
}

@test "a task that arrives with no wake has slept until then" {
    trace '1 0 switch a 5 S i 0' '9 0 switch i 0 R a 5' '9 0 waking b 6'
    passes intervals
    prints '1 8 SLEEPING 0 5'
}

@test "a wake is ignored for a task that is running or preempted" {
    trace '1 0 switch i 0 R a 5' '2 0 wakeup a 5' '3 0 switch a 5 R+ b 6' '4 0 waking a 5' '9 0 switch b 6 S a 5'
    passes intervals --tid 5
    prints '1 2 RUNNING 0 5' '3 6 PREEMPTED 0 5'
}

@test "the first wakeup after a waking keeps the earlier time" {
    trace '1 0 waking a 5' '2 0 wakeup a 5' '9 0 switch i 0 R a 5'
    passes intervals
    prints '1 8 WOKEN 0 5'
}

@test "any other wake begins the wait anew" {
    for wakes in 'waking wakeup wakeup' 'waking waking waking' 'wakeup wakeup waking' 'wakeup wakeup_new wakeup'; do
        read -r first second third <<<"$wakes"
        trace "1 0 $first a 5" "2 0 $second a 5" "3 0 $third a 5" '9 0 switch i 0 R a 5'
        passes intervals --pinned
        prints '3 6 WOKEN 0 5'
    done
}

@test "a waking that comes before the task has left makes its sleep a wait" {
    trace '1 0 switch i 0 R a 5' '2 1 waking a 5' '3 0 switch a 5 S i 0' '9 1 switch i 0 R a 5'
    passes intervals --state delayed
    prints '3 6 WOKEN 1 5'
}

@test "an early waking counts for nothing once a wakeup has followed it while the task ran" {
    trace '1 0 switch i 0 R a 5' '2 0 waking a 5' '2 0 wakeup a 5' '3 0 switch a 5 S i 0' '9 0 switch i 0 R a 5'
    passes intervals
    prints '1 2 RUNNING 0 5' '3 6 SLEEPING 0 5'
}

@test "a wakeup after the task has left only confirms an early waking" {
    trace '1 0 switch i 0 R a 5' '2 0 waking a 5' '3 0 switch a 5 S i 0' '5 0 wakeup a 5' '9 0 switch i 0 R a 5'
    passes intervals
    prints '1 2 RUNNING 0 5' '3 6 WOKEN 0 5'
    sed -i s/sched_wakeup/sched_waking/ trace
    passes intervals
    prints '1 2 RUNNING 0 5' '3 2 SLEEPING 0 5' '5 4 WOKEN 0 5'
}

@test "a task that has ended does not sleep" {
    for state in X Z x 16 32; do
        trace "1 0 switch a 5 $state i 0" '7 0 waking b 5' '9 0 switch i 0 R b 5'
        passes intervals
        prints '7 2 WOKEN 0 5'
    done
}

@test "sched_wakeup_new begins a new task, whatever the old one was doing" {
    trace '1 0 switch a 5 R i 0' '7 0 wakeup_new b 5' '9 0 switch i 0 R b 5'
    passes intervals
    prints '7 2 WOKEN 0 5'
}

@test "a loss forgets every open interval, and who runs where" {
    trace '1 0 switch a 5 R b 6' '1 1 switch i 0 R c 7' '2 1 lost' '5 0 switch b 6 S a 5' '6 1 switch d 8 S i 0' \
        '8 0 switch a 5 S i 0'
    warns 'trace:3: events were lost' intervals
    prints '5 3 RUNNING 0 5'
    never_says missing
}

@test "a task that leaves without having arrived loses the wait that it had open" {
    trace '1 0 switch a 5 R i 0' '5 0 switch a 5 R i 0' '6 0 switch i 0 R a 5'
    warns missing intervals
    prints '5 1 PREEMPTED 0 5'
}

@test "a task that arrives while it runs elsewhere loses that interval only" {
    trace '1 0 switch i 0 R a 5' '4 1 switch i 0 R a 5' '5 0 switch b 6 S i 0' '6 1 switch a 5 S i 0'
    warns missing intervals
    prints '4 2 RUNNING 1 5'
}

@test "time running backwards drops the interval" {
    trace '5 1 waking a 5 0' '4 0 switch i 0 R a 5' '6 0 switch a 5 S i 0'
    warns 'trace:2: time runs backwards' intervals
    prints '4 2 RUNNING 0 5'
}

@test "an idle task that sleeps shows shifted states" {
    for state in S 1; do
        trace "1 0 switch i 0 $state a 5"
        warns unreliable intervals
    done
}

@test "--state keeps the states that it names" {
    trace '1 0 switch a 5 R i 0' '2 0 switch i 0 R a 5' '3 0 switch a 5 D i 0' '4 0 waking a 5' \
        '5 0 switch i 0 R a 5' '6 0 switch a 5 S i 0' '7 0 waking a 5'
    for choice in 'running 2 5' 'woken 4' 'preempted 1' 'Delayed 1 4' 'sleeping 3 6' 'sleeping_uninterruptibly 3'; do
        passes intervals --state "${choice%% *}"
        [ "$(cut -d' ' -f1 out | xargs)" = "${choice#* }" ]
    done
    misused 'takes running' sched-timeline --state awake
}

@test "-C keeps one CPU, 0 included" {
    trace '1 0 switch i 0 R a 5' '1 1 switch i 0 R b 6' '2 0 switch a 5 S i 0' '3 1 switch b 6 S i 0'
    passes intervals -C 0
    prints '1 1 RUNNING 0 5'
    misused 'whole number' sched-timeline -C one
}

@test "--proc matches name:tid at the interval's end, and --tid keeps a task whole" {
    trace '1 0 switch i 0 R sh 5' '2 0 switch sh 5 R b 55' '4 0 switch b 55 S make 5'
    passes intervals --proc ke:5
    prints '2 2 PREEMPTED 0 5'
    passes intervals --tid 5
    prints '1 1 RUNNING 0 5' '2 2 PREEMPTED 0 5'
}

@test "tasks that have ended are forgotten" {
    needs_limits
    awk 'BEGIN { for (t = 1; t <= 200000; t++) print t, 0, "switch job", t, "Z job", t + 1 }' | dialect perf >trace
    passes confined sched-timeline --no-header trace
    [ "$(wc -l <out)" = 199999 ]
}

@test "tasks that end do not disturb the thousands that live" {
    awk 'BEGIN {
        for (i = 1; i <= 4000; i++) print 1, 0, "waking job", i * i + 1
        for (i = 1; i <= 4000; i++) {
            print 2 * i, 0, "switch i 0 R job", i * i + 1
            print 2 * i + 1, 0, "switch job", i * i + 1, "Z i 0"
        } }' | dialect tracefs >trace
    passes intervals --state woken
    awk 'BEGIN { for (i = 1; i <= 4000; i++) print 1, 2 * i - 1, "WOKEN", 0, i * i + 1 }' | diff - out
}

@test "an early waking counts for nothing if the task was not seen to run where it leaves" {
    trace '1 0 waking a 5' '3 0 switch a 5 S i 0' '9 0 switch i 0 R a 5'
    passes intervals
    prints '3 6 SLEEPING 0 5'
}

three_tasks() {
    trace '1 0 switch i 0 R a 5' '2 1 switch i 0 R b 6' '3 2 switch i 0 R c 7' '4 0 switch a 5 S i 0' '5 1 switch b 6 S i 0' '6 2 switch c 7 S i 0'
}

@test "a list keeps what any of its values would, and of an option given twice the last counts" {
    three_tasks
    for options in '-C 0,2' '--tid 7,5' '--tid 6 --tid 5,7' '--state woken -C 1 -C 2,0 --state sleeping,running'; do
        read -ra words <<<"$options"
        passes intervals "${words[@]}"
        prints '1 3 RUNNING 0 5' '3 3 RUNNING 2 7'
    done
    misused 'whole number' sched-timeline --tid 5,,6
}

@test "a value that matches nothing is named, which is no warning" {
    three_tasks
    warns 'proc "typo" matches nothing' intervals --strict --proc typo
    warns 'tid 9 matches nothing' intervals --strict --tid 5,9 -C 1,4
    says 'C 4 matches nothing'
    [ "$(wc -l <err)" = 2 ]
    warns 'nothing starts between --from and --to' intervals --strict --from 5
}

@test "--from and --to keep what starts at or after the one and before the other" {
    three_tasks
    passes intervals --from 0.000002 --to 3e-6
    prints '2 3 RUNNING 1 6'
    misused 'earlier than' sched-timeline --from 2 --to 1
    misused 'takes seconds' sched-timeline --to 1x
}

@test "each file is a trace of its own, under one header with a last column for its name" {
    trace '1 0 switch i 0 R a 5' '3 0 switch a 5 R i 0'
    cp trace '=b,c'
    fails 'absent: No such' sched-timeline --csv trace absent '=b,c'
    prints start_nsec,duration_nsec,state,cpu,tid,prio,task,file 1000,2000,RUNNING,0,5,120,a,trace "1000,2000,RUNNING,0,5,120,a,\"'=b,c\""
    passes sched-timeline -H --no-header <trace
    [ "$(cut -f8 out)" = - ]
}

three_runners() { trace '1 0 switch i 0 R ab 5/99' '1 1 switch i 0 R a 6/100' '1 8 switch i 0 R b 9/-1' '3600000001 2 waking x 20'; }
kept() { intervals "$@" | cut -d' ' -f5; }

@test "--name keeps whole names, and says which match nothing" {
    three_runners
    warns '--name nobody matches nothing' kept --name a,b,nobody
    prints 6 9
    never_says 'name [ab] '
}

@test "--rt keeps the priorities below 100" {
    three_runners
    passes kept --rt
    prints 5 9
    trace '1 0 switch i 0 R a 5' '2 0 switch a 5 S i 0'
    warns '--rt matches nothing' kept --rt --strict
}

@test "lists of CPUs and of tids take ranges" {
    three_runners
    passes kept -C 1-3,8
    prints 6 9
    warns '--tid 10-19 matches nothing' kept --tid 5-6,10-19
    prints 5 6
    misused 'lower end first' sched-timeline -C 3-1
    for bad in 1- -1 1-2-3 ''; do misused 'whole number' sched-timeline -C "$bad"; done
}

@test "--from and --to may have a unit, and times take m, h and d" {
    three_runners
    passes kept --from 1us --to 0.5m
    prints 5 6 9
    trace '1 0 switch a 5 R+ b 6' '5400000001 0 switch b 6 S a 5'
    for pair in 90m=1 1.5h=1 0.0625d=1 91m=0 1.6h=0 1d=0; do
        [ "$(sched-blame --csv --no-header --over "${pair%=*}" trace | wc -l)" = "${pair#*=}" ]
    done
}
