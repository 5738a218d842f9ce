#!/usr/bin/env bats
# Recordings of some tasks, some CPUs or some time, in which nothing marks what is missing.

load helpers

delays() { intervals --state delayed "$@"; }
# c's delay ends before anything goes wrong.
SOUND=('1 0 switch c 7 R+ i 0' '2 0 switch i 0 R c 7' '2 0 switch c 7 S i 0' '2 1 switch i 0 R i 0')
# busy COUNT: b and c take turns on CPU 0, a microsecond each.
busy() { awk -v n="$1" 'BEGIN { for (i = 0; i < n; i++) print 10 + i, 0, "switch", i % 2 ? "b 6 R+ c 7" : "c 7 R+ b 6" }'; }

@test "a mismatch withdraws the delays and sleeps since its CPU's last switch, and forgets the open ones" {
    trace "${SOUND[@]}" '3 0 switch i 0 R a 5' '4 0 switch a 5 R+ b 6' '9 0 switch b 6 R+ a 5' '9 0 waking c 7' '10 1 switch x 9 S i 0' '11 0 switch a 5 S b 6'
    warns 'trace:9: switches are missing on CPU 1,.*longest, 0.005 ms.*perf record -a.*no filter.*--pinned.*exec' intervals
    prints '1 1 PREEMPTED 0 7' '2 0 RUNNING 0 7' '3 1 RUNNING 0 5' '4 5 RUNNING 0 6' '9 2 RUNNING 0 5'
}

@test "the task that was left running across a mismatch loses that interval" {
    trace "${SOUND[@]}" '3 0 switch i 0 R b 6' '5 0 switch x 9 S i 0' '6 0 waking b 6' '8 0 switch i 0 R b 6'
    warns missing intervals --tid 6
    prints '6 2 WOKEN 0 6'
}

@test "a task that is woken twice ran unseen where the new sched_waking says, or else where it waited" {
    for pair in 'waking a 5 1=CPU 1' 'wakeup a 5 1=CPU 2'; do
        trace "${SOUND[@]}" '2 2 switch i 0 R i 0' '3 0 waking a 5 0' '3 0 wakeup a 5 2' "4 0 ${pair%=*}" '5 0 waking b 6' '900 0 switch i 0 R b 6'
        warns "missing on ${pair#*=}," delays
        prints '1 1 PREEMPTED 0 7'
    done
}

@test "a task that is woken twice is noticed by a program that asks for no delays" {
    trace "${SOUND[@]}" '3 0 waking a 5 1' '4 0 waking a 5 1' '5 0 waking b 6' '900 0 switch i 0 R b 6'
    warns 'missing on CPU 1,' intervals --state running
}

@test "a known task whose wakes name no CPU is taken to wait on the waker's" {
    trace "${SOUND[@]}" '3 1 waking c 7 0' '4 1 waking c 7 0' '5 0 waking b 6' '900 0 switch i 0 R b 6'
    sed -i '/comm=c /s/target_cpu=000/target_cpu=?/' trace
    warns 'missing on CPU 1,' delays
}

@test "a CPU is silent until its next switch, and what begins after that stands" {
    trace "${SOUND[@]}" '3 0 waking a 5 1' '4 0 waking a 5 1' '5 0 waking b 6' '7 1 switch i 0 R a 5' '8 0 switch i 0 R b 6' \
        '9 0 switch b 6 R+ i 0' '10 0 switch i 0 R b 6'
    warns missing delays
    prints '1 1 PREEMPTED 0 7' '9 1 PREEMPTED 0 6'
}

@test "a silence that ends in a loss counts only as that" {
    trace "${SOUND[@]}" '3 0 waking a 5 1' '4 0 waking a 5 1' '5 0 waking b 6' '8 0 switch i 0 R b 6' '9 1 lost' \
        '9 0 switch b 6 R+ i 0' '10 0 switch i 0 R b 6'
    warns 'lost.*longest, 0.003 ms' delays
    never_says missing
    prints '1 1 PREEMPTED 0 7' '9 1 PREEMPTED 0 6'
}

@test "if every delay is withdrawn the result is printed and the status is 1, whatever the filters" {
    trace '1 0 waking a 5 3' '2 0 waking a 5 3' '3 0 switch b 6 R+ i 0' '9 0 switch i 0 R b 6'
    for program in sched-summary sched-timeline sched-blame; do
        fails 'missing on CPU 3, so every delay was withdrawn.*--pinned' $program --csv --tid 5 trace
        [ "$(wc -l <out)" = 1 ]
    done
}

@test "under --pinned only a CPU that has switched can be silent" {
    trace '1 0 wakeup a 5 3' '2 0 waking a 5 3' '3 0 switch b 6 R+ i 0' '9 0 switch i 0 R b 6' '9 0 switch b 6 S a 5'
    passes delays --pinned --tid 6
    prints '3 6 PREEMPTED 0 6'
    trace '1 3 switch i 0 R i 0' '1 0 waking a 5 3' '2 0 waking a 5 3' '3 0 switch b 6 R+ i 0' '9 0 switch i 0 R b 6'
    fails missing delays --pinned
}

# Only a's switches are recorded, and the first mismatch shows that.
FOLLOWED=('1 0 switch a 5 R+ x 9' '2 0 switch y 8 S a 5')

@test "a followed task is spared by hidden gaps, but not by a loss" {
    trace "${FOLLOWED[@]}" '3 0 switch a 5 R+ x 9' '3 1 waking z 7 1' '4 1 waking z 7 1' '9 0 switch y 8 S a 5'
    warns missing delays
    prints '3 6 PREEMPTED 0 5'
    lines '10 2 lost' | dialect tracefs >>trace
    exits 0 delays
    prints
}

@test "a task stops being followed when it ran unseen, or was left running across a mismatch" {
    for sign in '3 0 switch y 8 S i 0' $'3 0 switch a 5 S i 0\n3 0 waking a 5\n3 0 waking a 5'; do
        trace "${SOUND[@]}" "${FOLLOWED[@]/#? /2 }" "$sign" '4 1 switch a 5 R+ i 0' '5 0 switch y 8 S i 0' '9 1 switch i 0 R a 5'
        warns missing delays --tid 5
        prints
    done
}

@test "output that comes at the end spares followed tasks too, however long ago the gap began" {
    { lines "${FOLLOWED[@]}" '2 1 switch i 0 R i 0' '3 0 switch a 5 R+ c 7' '4 2 switch i 0 R a 5' && busy 40000 &&
        echo '50000 1 switch x 9 S i 0'; } | dialect tracefs >trace
    warns missing sched-summary --csv --no-header --tid 5,6 trace
    columns 1,5 a,1 b,0
    warns missing sched-blame --top 1 --csv --no-header trace
    columns 2,6 1000,a
}

@test "a silence that changes little is no warning, unless it costs the longest wait" {
    { echo '1 0 switch b 6 R+ c 7' && busy 300 && lines '309 1 switch i 0 R i 0' '310 0 waking a 5 1' '310 0 waking a 5 1' '310 0 switch c 7 S b 6'; } >events
    dialect tracefs <events >trace
    passes delays --strict
    [ "$(wc -l <out)" = 300 ]
    sed '$s/^310/330/' events | dialect tracefs >trace
    warns 'missing.*longest, 0.021 ms' delays
    sed '1a5 0 waking w 8 0' events | dialect tracefs >trace
    warns missing delays
    sed '/^309 1/d; /^300 0/a300 1 switch i 0 R i 0' events | dialect tracefs >trace
    warns missing delays
}

@test "a gap that reaches rows that were written says that they may be false" {
    { echo '5 1 switch i 0 R i 0' && busy 110000 && echo '200000 1 switch x 9 S i 0'; } | dialect tracefs >trace
    fails 'missing on CPU 1.*between 0.000005 s and 0.200000 s may be false' intervals
}

@test "no row is written that a silent CPU is sure to withdraw, and memory stays flat" {
    needs_limits
    { busy 10 && lines '19 0 waking a 5 3' '19 0 waking a 5 3' && busy 900000 | tail -n +11; } | dialect tracefs >trace
    fails missing confined sched-timeline trace
    never_says 'may be false'
    [ "$(cut -f3 out | sort -u | xargs)" = 'RUNNING state' ]
    fails missing confined sched-summary --by-name trace
}

@test "--by-name keeps memory flat over short-lived tasks while a CPU does not switch" {
    needs_limits
    awk 'BEGIN { print 1, 1, "switch i 0 R i 0"; for (t = 1; t <= 300000; t++) { print t, 0, "wakeup_new job", t + 1; print t, 0, "switch job", t, "Z job", t + 1 } }' |
        dialect perf | passes confined sched-summary --by-name --csv --no-header
    columns 1,5 job,300000
}

@test "a CPU that never switches is missing if a sched_wakeup names it, which withdraws nothing" {
    for wake in wakeup wakeup_new; do
        trace "${SOUND[@]}" "3 0 $wake a 5 3" '1004 0 switch i 0 R a 5'
        warns 'missing on CPU 3, so the delays of tasks that move may be too long' delays
        prints '1 1 PREEMPTED 0 7' '3 1001 WOKEN 0 5'
        passes delays --pinned
    done
}

@test "a CPU that never switches is missing, though the task that was put there was seen before" {
    trace "${SOUND[@]}" '3 0 wakeup c 7 3' '1004 0 switch i 0 R c 7'
    warns 'missing on CPU 3,' delays
}

@test "a CPU is not missing for a sched_waking, or if its task arrives elsewhere or the trace ends within a millisecond" {
    for rest in $'3 0 wakeup a 5 3\n1003 0 switch i 0 R a 5\n9000 0 switch a 5 S i 0' $'3 0 wakeup a 5 3\n1003 0 switch i 0 R b 6' \
        $'3 0 waking a 5 3\n9000 0 switch i 0 R a 5'; do
        trace "${SOUND[@]}" "$rest"
        exits 0 delays
        never_says missing
    done
}

@test "a wake that names an idle CPU hides no starved task" {
    trace '1 0 switch i 0 R hog 5' '2 0 wakeup ctl 6 1' '3 0 switch hog 5 R+ ctl 6' '900000 0 wakeup log 7 0'
    warns 'hog:5 was still waiting' delays
    never_says missing
}

@test "the warning lists the first eight CPUs" {
    for cpu in $(seq 9); do lines "1 $cpu switch i 0 R a$cpu $cpu" "2 $cpu switch x 99 S i 0"; done | sort -s -n | dialect tracefs >trace
    warns 'missing on CPUs 1, 2, 3, 4, 5, 6, 7, 8 and more, so' delays
}

# runtimes FROM TO: each task's RUNNING time within those nanoseconds, from a timeline.
runtimes() {
    awk -v from="$1" -v to="$2" '$3 == "RUNNING" { start = $1 > from ? $1 : from; end = $1 + $2 < to ? $1 + $2 : to
        if (end > start) sum[$5] += end - start } END { for (tid in sum) printf "%s %.0f\n", tid, sum[tid] }' | sort
}

# bats test_tags=slow
@test "a window's runtimes are never above the truth, and equal it where every CPU switches" {
    for seed in $(seq 24); do
        schedule seed="$seed" steps=200 | grep -v other >events
        dialect tracefs <events | sched-timeline --no-header 2>/dev/null >whole
        tail -n +$((100 + seed * 7)) events | head -n $((seed % 2 ? 4 + seed : 100)) >window
        from=$(sed -n '1s/ .*/000/p' window) to=$(sed -n '$s/ .*/000/p' window)
        runtimes "$from" "$to" <whole >truth
        dialect tracefs <window | sched-timeline --no-header 2>/dev/null | runtimes 0 1e18 >seen
        [ -s seen ]
        awk 'NR == FNR { truth[$1] = $2; next } $2 > truth[$1] { exit 1 }' truth seen
        if [ "$(awk '$3 == "switch" { print $2 }' window | sort -u | wc -l)" = 4 ]; then diff truth seen && echo "$seed" >>equal; fi
        [ $((seed % 2)) = 1 ] || grep -qx "$seed" equal
    done
}

# part SEED: the events of some pids, of one CPU, of all but one, or less one CPU's tail.
part() {
    awk -v seed="$1" 'BEGIN { cpu = int(seed / 4) % 4; kind = seed % 4 }
        kind == 0 { for (i = 5; i <= 8; i += 3) if ($i + 0 == 100 + seed % 12 || $i + 0 == 100 + seed % 7) { print; next } }
        (kind == 1 && $2 == cpu) || (kind == 2 && $2 != cpu) || (kind == 3 && ($2 != cpu || NR < 300 + seed * 11))'
}

# bats test_tags=slow
@test "the longest delay of a partial recording is false in under one round of twelve" {
    false_rounds=0
    for seed in $(seq 120); do
        # As the kernel does, a sched_waking names the CPU on which the task last ran.
        schedule seed="$seed" steps=500 exits=0 | awk '$3 == "switch" { last[$8] = $2 } $3 == "waking" && $5 in last { $6 = last[$5] } 1' >events
        dialect tracefs <events | sched-timeline --state delayed --no-header 2>/dev/null >whole
        part "$seed" <events | dialect tracefs | { sched-timeline --state delayed --no-header 2>/dev/null || :; } | sort -k2,2n | tail -n 1 >longest
        no_false_delay whole longest || false_rounds=$((false_rounds + 1))
        cat longest >>all
    done
    [ "$false_rounds" -lt 10 ]
    [ "$(wc -l <all)" -ge 50 ]
}

@test "a long recording counts each delay once, whether its task is followed or not" {
    { lines '1 0 switch b 6 S x 9' '2 0 switch y 4 S c 7' && busy 60000; } | dialect tracefs >trace
    warns missing sched-summary --csv --no-header --name b,c trace
    [ "$(cut -d, -f1,5 out | sort | xargs)" = 'b,29999 c,30000' ]
}
