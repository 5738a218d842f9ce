#!/usr/bin/env bats

load helpers

# The parts of ./trace, with times in microseconds: PART CAUSE VIA CPU HOLDER, and - for an empty cell.
parts() {
    set -o pipefail
    sched-chain --tsv --no-header "$@" trace |
        awk -F'\t' 'function cell(i) { return $i == "" ? "-" : $i } { print $6 / 1000, $7, cell(8), cell(9), cell(12) }'
}
as_trace() { dialect tracefs >trace; }

# Task a, of priority $1, sleeps from 10 to 100. b, which wakes it, waits from 20 to 70 for hog, of priority $2.
locked() {
    lines "1 0 switch i 0 R a 5/$1" '1 1 switch i 0 R b 6' "10 0 switch a 5/$1 S i 0" "20 1 switch b 6 R+ hog 7/$2" \
        "70 1 switch hog 7/$2 S b 6" "100 1 waking a 5/$1 0"
}

@test "a sleep is split into what its waker did meanwhile" {
    locked 120 120 | as_trace
    passes sched-chain --csv trace
    prints start_nsec,duration_nsec,tid,prio,task,part_nsec,cause,via,cpu,holder_tid,holder_prio,holder \
        10000,90000,5,120,a,50000,waited,b:6,1,7,120,hog 10000,90000,5,120,a,40000,ran,b:6,1,6,120,b
}

@test "a wait is an inversion if a real-time task's waker waits for a less urgent one" {
    for case in '9 10 inversion' '9 9 waited' '99 120 inversion' '100 120 waited'; do
        read -r prio hog cause <<<"$case"
        locked "$prio" "$hog" | as_trace
        passes parts
        prints "50 $cause b:6 1 hog" '40 ran b:6 1 b'
    done
}

@test "the report names the task, the chain and the culprit" {
    locked 9 50 | as_trace
    passes sched-chain trace
    prints 'a:5 (prio 9, rt 90) slept 0.090 ms from 0.000010 s' \
        '     0.050 ms  55.6%  b:6 waited for hog:7 (prio 50, rt 49): inversion' '     0.040 ms  44.4%  b:6 ran'
}

@test "--folded writes a stack for each row, in which a name stays one frame" {
    locked 9 50 | sed 's/hog/h;g\x1b/; s/ b / b;~c /' | as_trace
    passes sched-chain --folded trace
    prints 'a;b: c;inversion h:g\x1b 50000' 'a;b: c;ran 40000'
    misused 'does not go' sched-chain --folded --csv trace
}

@test "a sleep that an interrupt ends is slept, and an interrupt on a running waker holds its CPU" {
    lines '1 1h irq_handler_exit' '1 0 switch i 0 R a 5' '1 1 switch i 0 R b 6' '10 0 switch a 5 S i 0' '20 1 switch b 6 D i 0' \
        '50 1h irq_handler_entry disk' '50 1h waking b 6' '51 1h irq_handler_exit' '55 1 switch i 0 R b 6' \
        '60 1h irq_handler_entry net' '62 1h irq_handler_exit' '100 1 waking a 5' | as_trace
    passes parts --name a
    prints '53 ran b:6 1 b' '30 slept b:6 - hardirq:disk' '4 waited b:6 1 idle' '2 ran b:6 1 hardirq:net' '1 waited b:6 1 hardirq:disk'
}

@test "a waker's sleep on its timer is slept until its slack is over, and then late" {
    lines '1 0 switch i 0 R a 5' '1 1 switch i 0 R b 6' '10 0 switch a 5 S i 0' '10 1 hrtimer_start 1 50000 40000' '10 1 switch b 6 S off 7' \
        '80 1h hrtimer_expire_entry 1 80000' '80 1h waking b 6' '80 1 switch off 7 S b 6' '100 1 waking a 5' | as_trace
    passes parts
    prints '40 slept b:6 - timer' '30 late b:6 1 off' '20 ran b:6 1 b'
    passes sched-chain trace
    grep -q '44.4%  b:6 slept on its timer$' out
}

@test "a waker that is over its budget is throttled" {
    lines '1 0 switch i 0 R a 5/9' '1 1 switch i 0 R b 6' '10 0 switch a 5/9 S i 0' '20 1 switch b 6 R+ i 0' '5020 1 switch i 0 R b 6' '5100 1 waking a 5/9' | as_trace
    passes parts
    prints '5000 throttled b:6 1 idle' '90 ran b:6 1 b'
}

@test "a waker that moves while it waits has a part for each CPU" {
    lines '1 0 switch i 0 R a 5' '1 1 switch i 0 R b 6' '10 0 switch a 5 S c 8' '20 1 switch b 6 R+ hog 7' '50 1 migrate_task b 6 0' \
        '70 0 switch c 8 S b 6' '71 0 waking a 5' | as_trace
    passes parts
    prints '30 waited b:6 1 hog' '20 waited b:6 0 c' '10 ran b:6 1 b' '1 ran b:6 0 b'
}

@test "a chain goes on from a new task to its parent, which may have ended" {
    lines '1 0 switch i 0 R a 5' '10 0 switch a 5 S sh 6' '40 0 wakeup_new cc 7' '45 0 switch sh 6 Z cc 7' '100 0 waking a 5' | as_trace
    passes parts
    prints '55 ran cc:7 0 cc' '30 ran cc:7>sh:6 0 sh' '5 waited cc:7 0 sh'
}

@test "past 16 tasks a sleep is slept, with no holder" {
    awk 'BEGIN { for (t = 1; t <= 20; t++) print 1, 0, "switch t", t, "S t", t + 1
        for (t = 20; t >= 1; t--) { print 1000 - t, 0, "waking t", t; print 1000 - t, 0, "switch t", t + 1, "S t", t } }' | as_trace
    passes parts --tid 1
    [ "$(head -n 1 out)" = "982 slept $(seq -s'>' -f t:%g 2 17) - -" ]
    passes sched-chain --tid 1 trace
    [ "$(wc -L <out)" -le 80 ]
    grep -q '16 parts of under 1% each$' out
}

@test "what the trace does not show is unknown, and equal parts come in order of time" {
    lines '1 0 switch i 0 R a 5' '10 0 switch a 5 S i 0' '40 0h waking b 6' '70 0 switch i 0 R b 6' '100 0 waking a 5' | as_trace
    passes parts
    prints '30 unknown b:6 - -' '30 waited b:6 0 idle' '30 ran b:6 0 b'
}

@test "a cycle begins with overrun, slack and lateness" {
    lines '1 0 switch i 0 R a 5' '2 0 hrtimer_start 1 100000 100000' '3 0 switch a 5 S i 0' '100 0h hrtimer_expire_entry 1 100000' '100 0h waking a 5' \
        '100 0 switch i 0 R a 5' '240 0 hrtimer_start 1 270000 200000' '240 0 switch a 5 S off 7' '290 0h hrtimer_expire_entry 1 290000' \
        '290 0h waking a 5' '300 0 switch off 7 R+ a 5' '305 0 hrtimer_start 1 900000 900000' '305 0 switch a 5 S off 7' | as_trace
    passes parts --cycles --from 0.0002
    prints '40 overrun - 0 a' '30 slack - - -' '20 late - 0 off' '10 waited - 0 off' '5 ran - 0 a'
    warns 'no sleep to explain' sched-chain trace
}

@test "the cycles are those of sched-cycles, with timers or --waker" {
    loops seed=4 periods=50 cpus=3 | as_trace
    for options in --cycles '--waker interrupt'; do
        read -ra words <<<"$options"
        passes sched-chain --tsv --no-header --over 0 "${words[@]}" trace
        [ "$options" != --cycles ] || words=()
        awk '{ left[$1 " " $2 " " $3] += $6 } END { for (k in left) print k, left[k] }' out | sort |
            diff - <(sched-cycles --no-header "${words[@]}" trace | awk '{ print $1, $2, $9, $2 }' | sort)
    done
    misused 'do not go together' sched-chain --cycles --waker x
    fails 'no timer events' sched-chain --cycles "$DATA/perf.data"
}

@test "--top and --over choose as in sched-blame" {
    schedule seed=1 steps=300 | as_trace
    sched-timeline --no-header --state sleeping trace | awk '$2 > 0 { print $1, $2, $5 }' >sleeps
    explained() { sched-chain --tsv --no-header "$@" trace | cut -f1-3 | tr '\t' ' ' | uniq; }
    explained | diff - <(sort -s -k2,2nr sleeps | head)
    explained --top 3 | diff - <(sort -s -k2,2nr sleeps | head -n 3)
    explained --over 2ms | diff - <(awk '$2 >= 2e6' sleeps)
}

@test "--over passes over a shorter cycle" {
    loops seed=1 periods=30 cpus=3 | as_trace
    passes sched-chain --cycles --over 1500us --tsv --no-header trace
    [ -s out ]
    cut -f1,2 out | uniq | diff - <(sched-cycles --no-header trace | awk '$2 >= 1500000' | cut -f1,2)
}

@test "the parts stay right while tens of thousands of wakers come and go" {
    awk 'BEGIN { for (t = 1; t < 400000; t += 10) { b = t + 6; print t, "0 switch i 0 R a 5"; print t, "1 switch i 0 R b", b
        print t + 1, "0 switch a 5 S i 0"; print t + 8, "1 waking a 5 0"; print t + 9, "1 switch b", b, "X i 0" } }' | as_trace
    passes sched-chain --name a --over 0 --tsv --no-header trace
    [ "$(awk -F'\t' '$6 == 7000 && $7 == "ran" && $8 == "b:" $1 / 1000 + 5' out | wc -l) $(wc -l <out)" = '40000 40000' ]
}

# The parts of ./events are those of the slow computation.
is_as_computed() {
    awk '$3 != "lost" { $4 = "t" } $3 == "switch" { $7 = "t" } 1' events | as_trace
    exits 0 sched-timeline --no-header trace
    awk -f "$ROOT/t/gen/chains.awk" events out | sort >slow
    exits 0 sched-chain --tsv --no-header --over 0 trace
    awk -F'\t' '{ via = $8 == "" ? "" : ">" $8; gsub(/t:/, "", via); sub(/throttled|inversion/, "waited", $7)
        sums[$1 " " $3 " " $7 " " via] += $6 } END { for (part in sums) printf "%s %.0f\n", part, sums[part] }' out | sort | diff slow -
}

# bats test_tags=slow
@test "the parts are those of a slow computation, with forks, exits and losses" {
    for seed in 1 2 3 4; do
        schedule seed=$seed steps=600 cpus=2 exits=5 | awk -v seed=$seed '1; seed > 2 && NR % 500 == 0 { print $1, $2, "lost" }' >events
        is_as_computed
        cat slow >>all
    done
    for pattern in ' slept ' ' waited >[0-9]*>[0-9]*>'; do grep -q "$pattern" all; done
}

# bats test_tags=slow
@test "the parts are those of a slow computation where tasks wake each other in a ring, while many sleep through it" {
    awk 'BEGIN { for (t = 100; t < 130; t++) { print ++now, 1, "switch i 0 R s", t; print now, 1, "switch s", t, "S i 0" }
        print ++now, 0, "switch i 0 R r 1"
        for (i = 0; i < 1500; i++) { t = i % 3 + 1; n = t % 3 + 1; print now += 1 + i % 7, 0, "waking r", n
            if (i % 37 == 0 && i > 400) { print now, 0, "waking s", 100 + s, 1; print now, 1, "switch i 0 R s", 100 + s; print now, 1, "switch s", 100 + s++ % 30, "S i 0"; s %= 30 }
            print now += 2, 0, "switch r", t, "S r", n } }' >events
    is_as_computed
    [ "$(wc -l <slow)" -gt 3000 ]
}

# bats test_tags=slow
@test "the parts are those of a slow computation where many reach one busy task, each through a waker of its own" {
    awk 'BEGIN { for (t = 100; t < 120; t++) { print ++now, 1, "switch i 0 R s", t; print now, 1, "switch s", t, "S i 0" }
        print ++now, 0, "switch i 0 R r 1"
        for (i = 0; i < 900; i++) { t = i % 2 + 1; print now += 1 + i % 7, 0, "waking r", 3 - t; print now += 2, 0, "switch r", t, "S r", 3 - t }
        for (t = 100; t < 120; t += 2) { print ++now, 0, "waking s", t, 1; print ++now, 1, "switch i 0 R s", t
            print ++now, 1, "waking s", t + 1; print ++now, 1, "switch s", t, "S i 0" } }' >events
    is_as_computed
    grep -q ' 119 ran >118>1>2 ' slow
}

@test "a waker's run that a stray time ended is unknown" {
    lines '1 0 switch i 0 R a 5' '1 1 switch i 0 R b 6' '10 0 switch a 5 S i 0' '5000000 1 switch b 6 R+ c 7' \
        '50 1 switch c 7 S d 8' '60 1 switch d 8 S b 6' '100 1 waking a 5' | as_trace
    warns backwards parts
    prints '50 unknown b:6 - -' '40 ran b:6 1 b'
}

@test "the parts add up to the duration, whatever was lost" {
    for seed in 1 2 3; do
        schedule seed=$seed steps=1500 causes=1 | awk -v seed=$seed '(seed = seed * 16807 % 2147483647) % 900' | as_trace
        exits 0 sched-chain --tsv --no-header --over 0 trace
        awk -F'\t' '{ sum[$1, $3] += $6; whole[$1, $3] = $2 } END { for (k in sum) bad += sum[k] != whole[k]; exit bad || NR < 200 }' out
    done
}

@test "text without flags is a warning" {
    locked 9 50 | dialect no-flags >trace
    warns 'no flags.*binary recording' parts
    prints '90 slept - - -'
}

@test "only the last 500,000 intervals are kept, and memory is flat" {
    needs_limits
    confined() { (ulimit -v 65536 && "$@"); }
    awk 'BEGIN { print "1 0 switch i 0 R a 5\n1 0 switch a 5 S b 6"
        for (i = 1; i < 800000; i += 2) print i + 1, 0, "switch b 6 R+ c 7\n" i + 2, 0, "switch c 7 R+ b 6"
        print "800002 0 waking a 5" }' | trace-dat >trace
    passes confined parts --top 1
    read -r usec cause _ <out
    [ "$cause" = unknown ]
    [ "$usec" -le 550001 ]
    [ "$usec" -gt 545000 ]
}

@test "a real priority inversion is named" {
    passes sched-chain --cycles --name control --top 1 "$DATA/inversion.data"
    sed -n 2p out | grep -E 'logger:[0-9]+ waited for hog:[0-9]+ \(prio 79, rt 20\): inversion$'
}

# Task b runs and waits for hog in turn on CPU 1, from $1 to $2, often enough for its sums to be remembered.
takes_turns() { for time in $(seq "$1" 2 "$2"); do lines "$time 1 switch b 6 R+ hog 7/50" "$((time + 1)) 1 switch hog 7/50 R+ b 6"; done; }
two_sleep() { lines "1 0 switch i 0 R a 5/$1" '1 1 switch i 0 R b 6' "2 0 switch a 5/$1 S c 8" '3 0 switch c 8 S i 0'; }

@test "what is an inversion for one sleeper is a plain wait for another behind the same waker" {
    { two_sleep 9 && takes_turns 10 408 && lines '410 1 waking a 5/9 0' '410 1 waking c 8 0'; } | as_trace
    passes parts --name a,c
    prints '208 ran b:6 1 b' '200 inversion b:6 1 hog' '207 ran b:6 1 b' '200 waited b:6 1 hog'
}

@test "what a gap has withdrawn is unknown, though an earlier chain went through it" {
    { two_sleep 120 && echo '4 2 switch i 0 R d 9' && takes_turns 10 108 && lines '110 1 switch b 6 S hog 7/50' '5000000 2h waking b 6 1' \
        '140 1 switch hog 7/50 R+ b 6' && takes_turns 142 340 &&
        lines '350 1 waking a 5 0' '351 2 switch d 9 S i 0' '352 1 waking c 8 0'; } | as_trace
    warns backwards parts --name a,c
    grep -x '30 unknown b:6 - -' out
}
