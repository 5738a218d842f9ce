#!/usr/bin/env bats
# Perfetto traces, from the generator, and byte by byte.

load helpers

delays() { intervals --state delayed "$@"; }
# The events of ./trace: each one's time in microseconds, or its loss.
times() { sched-cut trace | sed -E '1d; s/.* 0\.([0-9]{6})000: .*/\1/; s/^0+//; s/ \[LOST.*//' | xargs; }
# CPU $1 switches between a and b at each of the other times.
turns() { for time in "${@:2}"; do echo "$time $1 switch t$1 $((5 + $1)) R+ t$1 $((5 + $1))"; done; }
rounds() { awk -v every="$1" '1; NR % every == 0 { print "round" }'; }

# Protobuf as escapes: varint VALUE, number FIELD VALUE, and message FIELD PART ...
varint() {
    local value=$1
    for (( ; value > 127; value >>= 7)); do printf '\\x%02x' $((value & 127 | 128)); done
    printf '\\x%02x' "$value"
}
number() { varint $(($1 << 3)) && varint "$2"; }
message() {
    local IFS='' bytes
    bytes="${*:2}"
    varint $(($1 << 3 | 2)) && varint "$(printf '%b' "$bytes" | wc -c)" && printf %s "$bytes"
}
packet() { printf '%b' "$(message 1 "$@")"; }
bundle() { packet "$(message 1 "$@")"; }
# Task a, 5, arrives at 1,000 ns and leaves for the idle task at 2,000. An argument replaces its array.
compact() {
    message 4 "$(message 5 a)" "$(message 1 '\xe8\x07\xe8\x07')" "$(message 2 '\x00\x01')" "$(message 3 "${1:-\x05\x00}")" \
        "$(message 4 xx)" "$(message 6 "${2:-\x00\x00}")"
}

@test "every field of every event is read, and one schedule gives the rows of its text" {
    lines '1 2 switch a 5/7 D b 6' '3 2 waking a 5/7 1' '4 2 wakeup a 5/-1 1' '5 2 wakeup_new c 8 0' '6 2 migrate_task a 5/7 3' '6 2 pi_setprio a 5/7 2' \
        '7 2 irq_handler_entry my~card' '8 2 irq_handler_exit' '9 2 softirq_entry 3' '5000009 2 softirq_exit 3' >events.txt
    perfetto plain <events.txt >trace
    passes events trace
    trace-dat <events.txt | events - | diff - out
    { schedule seed=1 steps=400 causes=1 && for cpu in 0 1 2 3; do echo "2000000 $cpu other x 1 1"; done; } | grep -v stat_runtime >events.txt
    rounds 50 <events.txt | perfetto plain | exits 0 sched-blame --over 0 --tsv
    [ "$(wc -l <out)" -gt 200 ]
    dialect no-flags <events.txt | sched-blame --over 0 --tsv 2>/dev/null | cmp - out
}

@test "a compact switch takes its leaving task from the one before, and the first has none" {
    lines '1 0 other x 1 1' '2 0 switch x 9 R+ a 5/7' '5 0 switch a 5 R+ b 6' '9 0 switch b 6 S x 9' '12 0 switch x 9 S a 5' | perfetto >trace
    passes sched-timeline --csv --no-header trace
    prints 2000,3000,RUNNING,0,5,7,a 5000,4000,RUNNING,0,6,120,b 9000,3000,RUNNING,0,9,120,x 5000,7000,PREEMPTED,0,5,120,a
    passes sched-cut trace
    grep -q 'prev_pid=4194304 prev_prio=0 prev_state=X ==> next_comm=a' out
}

@test "an unknown leaving task is in no row and holds no CPU, in a cut too" {
    lines '1 1 switch i 0 R c 7' '2 1 wakeup_new a 5 0' '6 0 switch x 9 R+ a 5' '6 1 switch c 7 S i 0' | perfetto >trace
    sched-cut trace >text
    for file in trace text; do
        passes sched-blame --csv --no-header $file
        columns 1,2,9,11 2000,4000,,
        passes sched-summary --csv --no-header $file
        columns 1 a c
    done
}

@test "of equal times a compact switch is last, and CPUs go by number" {
    lines '1 1 switch i 0 R b 6' '1 0 switch i 0 R a 5' '2 0 switch a 5 S c 7' '2 0 waking b 6 1' '2 0 softirq_exit 1' '2 1 softirq_exit 2' | perfetto | events - | cut -d' ' -f1,3 >out
    prints 'sched_switch 0' 'sched_switch 1' 'softirq_exit 0' 'sched_waking 0' 'sched_switch 0' 'softirq_exit 1'
}

@test "fields come in any order, and absent ones are 0" {
    bundle "$(message 2 "$(message 4 "$(number 6 7)" "$(message 5 b)" "$(number 2 5)")" "$(number 1 9)")" | passes events -
    prints 'sched_switch 1 0 9 prev_comm= prev_pid=5 prev_prio=0 prev_state=0 next_comm=b next_pid=7 next_prio=0'
}

@test "a rename gives the leaving task its name" {
        for pair in 0:a 0:b 5:b 6:a; do
        bundle "$(compact)" "$(message 2 "$(number 1 1500)" "$(message 236 "$(number 1 "${pair%:*}")" "$(message 2 "${pair#*:}")" "$(message 3 new)")")" |
            sched-summary --csv --no-header | cut -d, -f1
    done >out
    prints new a new a
}

@test "a wake is ignored where its task may be the one that runs unknown" {
    lines '1 0 switch i 0 R a 5' '2 0 switch a 5 S i 0' '3 0 waking a 5 1' '3 0 waking b 6 1' '3 0 wakeup_new c 7 1' '5 1 switch b 6 S a 5' \
        '6 1 switch a 5 S b 6' '7 1 switch b 6 S c 7' '7 0 other x 1 1' | perfetto >trace
    passes delays
    prints '3 2 WOKEN 1 5' '3 4 WOKEN 1 7'
}

@test "after a loss, any task may be that one again" {
    lines '1 0 switch i 0 R a 5' '2 0 switch a 5 S i 0' '2 1 switch i 0 R b 6' round '3 1 lost' '4 1 other x 1 1' '5 0 waking a 5 1' \
        '6 1 switch a 5 S b 6' '8 1 switch b 6 S a 5' '9 0 other x 1 1' '9 1 other x 1 1' | perfetto >trace
    warns lost delays
    prints
}

@test "a compact waking has its flags" {
    lines '1 0 switch i 0 R a 5' '2 0h waking b 6' '3 0 waking c 7' '4 0 switch a 5 S b 6' '5 0 switch b 6 S c 7' | perfetto | passes sched-blame --over 0 --csv --no-header
    columns 6,13 b,interrupt c,a c,a
}

@test "state 64 ends a task only before Linux 4.14" {
    lines '1 0 switch a 5 64 i 0' '2 0 waking a 5' >events.txt
    perfetto plain <events.txt >trace
    passes intervals
    prints '1 1 SLEEPING 0 5'
    perfetto plain old-states <events.txt >trace
    passes intervals
    prints
    for case in '4.13.9 0' '4.14.0 1'; do
        { perfetto plain old-states <events.txt && packet "$(message 45 "$(message 1 "$(message 3 "${case% *}")")")"; } >trace
        passes intervals
        [ "$(wc -l <out)" = "${case#* }" ]
    done
}

@test "lost events put a loss before the bundle, and a parse error before its last event" {
    { turns 0 1 2 && lines round '3 0 lost' && turns 0 5 6; } | perfetto >trace
    [ "$(times)" = '1 2 CPU:0 5 6' ]
    sched-cut trace | grep -A 1 LOST | grep -q prev_pid=4194304
    turns 0 1 2 3 | perfetto errors >trace
    [ "$(times)" = '1 2 CPU:0 3' ]
}

@test "a dropped bundle is a loss on its CPU, or in an old file on every CPU" {
    { turns 0 1 && turns 1 2 && echo round && turns 0 3 && turns 1 4 && echo round && turns 0 5 7 && turns 1 6 7; } >events.txt
    perfetto omit=3 <events.txt >trace
    [ "$(times)" = '1 2 4 CPU:0 5 6 7 7' ]
    perfetto old omit=3 <events.txt >trace
    [ "$(times)" = '1 2 CPU:1 4 CPU:0 5 6 7 7' ]
    perfetto old omit=5 <events.txt >trace
    [ "$(times)" = '1 2 3 4 CPU:1 6 7 CPU:0' ]
}

@test "a trace that has wrapped begins where every CPU is whole, with no warning" {
    { turns 0 1 && turns 1 2 && echo round && turns 0 5 && turns 1 3 6 && echo round && turns 0 7 9 && turns 1 8 9; } >events.txt
    perfetto wrap=3 <events.txt >trace
    [ "$(times)" = '6 7 8 9 9' ]
    passes sched-summary trace
    perfetto old wrap=3 <events.txt >trace
    [ "$(times)" = '8 9 9' ]
    passes sched-summary trace
}

@test "events from before tracing started are dropped, on the boot clock, unless they were kept" {
    started() { packet "$(number 8 1000)" "$(message 69 "$(number 2 1)")"; }
    { bundle "$(compact)" && started; } >trace
    [ "$(times)" = 2 ]
    { bundle "$(compact)" "$(number 5 4)" && started; } >trace
    [ "$(times)" = '1 2' ]
    { bundle "$(compact)" && started && packet "$(message 34 "$(number 8 1)")"; } >trace
    [ "$(times)" = '1 2' ]
}

# CPU 1 is quiet after the first of three rounds.
three_rounds() { turns 0 1 && turns 1 2 && turns 2 4 && echo round && turns 0 3 5 9 && turns 2 6 && echo round && turns 0 10 && turns 2 8; }

@test "a whole trace is read to its end, however early a CPU falls quiet" {
    three_rounds | perfetto started >trace
    [ "$(times)" = '1 2 3 4 5 6 8 9 10' ]
}

@test "a cut trace loses its last round, and ends with the CPU that ends first in the round before" {
    three_rounds | perfetto started | head -c -16 >trace
    fails 'cut short.*read up to 0.000006000 s' sched-cut trace
    [ "$(times)" = '1 2 3 4 5 6' ]
    { turns 0 1 && turns 1 2; } | perfetto started | head -c -16 | fails 'no round' sched-summary
}

@test "a cut trace that lacks its first packet may have wrapped, though its figures are gone" {
    { turns 0 1 && turns 1 2 && echo round && turns 0 3 5 9 && turns 1 4 6 && echo round && turns 0 10; } | perfetto started old wrap=1 | head -c -16 >trace
    [ "$(times)" = '4 5 6' ]
}

@test "a trace whose buffer was full ends as a cut one does, with no warning" {
    three_rounds | perfetto full >trace
    warns 'buffer was full.*up to 0.000006000 s' sched-cut --strict trace
    [ "$(times)" = '1 2 3 4 5 6' ]
}

@test "traces that were joined are refused" {
    three_rounds | perfetto started >one
    cat one one | fails joined sched-timeline
    prints
}

@test "bundles of one CPU that overlap are merged, equal times in the order of the file" {
    lines '1 0 switch a 5 S b 6' '5 0 softirq_entry 1' '9 0 switch b 6 S a 5' round '2 0 softirq_entry 3' '5 0 softirq_exit 3' | perfetto plain old >trace
    sched-cut trace | awk 'NR > 1 { print $3 * 1e6, $4 }' >out
    prints '1 sched_switch:' '2 softirq_entry:' '5 softirq_entry:' '5 softirq_exit:' '9 sched_switch:'
}

@test "a bundle may hold a CPU's whole run" {
    seq 60000 | sed 's/$/ 0 switch a 5 R+ a 5/' | perfetto plain >trace
    [ "$(wc -c <trace)" -gt 1100000 ]
    [ "$(sched-cut trace | grep -c sched_switch)" = 60000 ]
}

# bats test_tags=slow
@test "a trace that is cut at any packet has no delay that the whole lacks" {
    # Prints where each packet ends: it is a key, its length as a varint, and so many bytes.
    packet_ends() { od -An -v -tu1 -w1 "$1" | awk 'NR == end + 1 { size = 0; unit = 1; next }
        unit { size += $1 % 128 * unit; unit = $1 < 128 ? 0 : unit * 128; if (!unit) print end = NR + size }'; }
    schedule seed=3 steps=600 exits=0 | rounds 60 | perfetto started >made
    for whole in made "$DATA/compact.pftrace"; do
        sched-timeline --no-header --state delayed "$whole" >true-delays 2>/dev/null
        for size in $(packet_ends "$whole"); do
            head -c "$size" "$whole" | sched-timeline --no-header --state delayed >out 2>err || echo "$size" >>refused
            no_false_delay true-delays out
            cat out >>all
        done
    done
    [ "$(wc -l <refused)" -gt 40 ]
    [ "$(wc -l <all)" -gt 2000 ]
}

@test "a bundle may start long before an earlier one ends, past any number of others" {
    { turns 1 1 && for time in $(seq 2 400); do turns 0 "$time" && turns 2 "$time" && echo round; done && turns 1 3 400; } | perfetto >trace
    [ "$(times)" = "1 2 2 3 3 3 $(seq 4 400 | sed p | xargs) 400" ]
}

@test "only the host's first writer of switches is read" {
    schedule seed=2 steps=50 | rounds 20 >events.txt
    perfetto foreign <events.txt | warns 'other machines' sched-cut
    perfetto <events.txt | sched-cut | cmp - out
}

@test "no delay of a damaged trace is absent from the whole one" {
    for seed in 1 2; do
        schedule seed=$seed steps=500 exits=0 | rounds 60 >events.txt
        grep -v round events.txt | dialect perf | sched-timeline --no-header --state delayed >whole 2>/dev/null
        for words in '' omit=9 omit=22 'old omit=14' wrap=6 'old wrap=11' 'plain omit=30'; do
            read -ra variant <<<"$words"
            perfetto "${variant[@]}" <events.txt | exits 0 sched-timeline --no-header --state delayed
            [ "$(wc -l <out)" -gt 50 ]
            no_false_delay whole out
        done
    done
}

# bats test_tags=slow
@test "a trace that is cut at any byte is refused, or is true" {
    lines '1 0 switch i 0 R a 5' '2 1 switch i 0 R c 7' '3 0 switch a 5 R+ b 6' '3 1 switch c 7 S i 0' round \
        '4 1 switch i 0 R a 5' '5 1 switch a 5 R+ i 0' '9 0 switch b 6 S a 5' '9 1 other x 1 1' round '10 0 other x 1 1' | perfetto started >whole
    sched-timeline --no-header --state delayed whole >true-delays
    [ "$(wc -l <true-delays)" = 2 ]
    for ((size = 1; size < $(wc -c <whole); size++)); do
        head -c $size whole >trace
        sched-timeline --no-header --state delayed trace >out 2>err || says 'cut short|no sched_switch'
        no_false_delay true-delays out
    done
    says 'byte [0-9]+: .*cut short'
    cmp true-delays out
}

@test "damage gets a message with its offset, and what came before is kept" {
    damaged() {
        { packet "$(message 1 "$(number 1 1)" "$(compact)")" "$(number 87 1)" && bundle "$(number 1 0)" && cat; } >trace
        fails "byte [34][0-9]: .*$1" sched-timeline --no-header --csv trace
        columns 3,7 RUNNING,a
    }
    bundle "$(compact '\x05')" | damaged 'differ in length'
    bundle "$(compact '' '\x00\x01')" | sed 's/\xe8\x07/\xe8\x17/' >bad && fails 'byte 4: .*index is out of range' sched-summary bad
    packet '\x0a\x7f\x08' | damaged 'packet is damaged'
    packet '\x0b' | damaged 'packet is damaged'
    printf '\x12\x00' | damaged 'packet is damaged'
    bundle '\x12\x7f' | damaged 'bundle of events is damaged'
    bundle "$(number 1 65536)" | damaged 65,535
    bundle "$(message 4 "$(message 5 "$(repeated 49 a)")")" | damaged '48 bytes'
}

@test "a damaged event is status 1, as is a name, a CPU or a bundle past its limit" {
    event() { bundle "$(message 2 "$(number 1 1500)" "$@")"; }
    waking() { bundle "$(message 4 "$(message 5 a)" "$(message 7 '\x01')" "$(message 8 '\x05')" "$(message 9 "$1")" "$(message 10 x)" "$(message 11 '\x00')")"; }
    damaged() { { bundle "$(compact)" && cat && bundle "$(message 2 "$(number 1 3000)")"; } | fails "byte [0-9]*: .*$1" sched-timeline; }
    event '\x22\x7f' | damaged 'bundle of events is damaged'
    event "$(message 4 '\x0a\x7f')" | damaged 'bundle of events is damaged'
    event "$(message 4 "$(message 1 "$(repeated 49 a)")")" | damaged '48 bytes'
    event "$(message 20 "$(number 5 65536)")" | damaged 65,535
    bundle "$(message 4 '\x0a\x7f')" | damaged 'bundle of events is damaged'
    waking "$(varint 65536)" | damaged 65,535
    { bundle "$(compact)" && printf '\x0a\x87\x80\x80\x80\x01\x0a\x81\x80\x80\x80\x01'; } >large
    truncate -s 300M large
    fails '256 MiB' sched-timeline large
}

@test "compressed packets and an unknown clock are refused" {
    for field in 50 133; do
        { bundle "$(compact)" && packet "$(message $field x)"; } | fails decompress_packets sched-timeline
        prints
    done
    bundle "$(compact)" "$(number 5 1)" | fails 'clock' sched-summary
    packet "$(number 10 1)" | fails 'no sched_switch event in this Perfetto trace' sched-summary
}

@test "unknown fields of any type and size are skipped, and lengths may be padded" {
    { bundle "$(compact)" '\xf9\x0112345678\xfd\x011234' && printf '\x0a\x85\x80\x80\x01\x62\x80\x80\x80\x01' && head -c 2097152 /dev/zero; } >trace
    [ "$(times)" = '1 2' ]
    passes sched-summary trace
}

@test "text that starts with a newline is no Perfetto trace" {
    { echo && lines '1 0 switch a 5 R+ b 6' | dialect tracefs | sed 's/^/                                  /'; } | passes sched-summary
}

@test "what needs timers names --waker" {
    fails 'Perfetto.*--waker' sched-cycles "$DATA/compact.pftrace"
}

@test "a real trace is read from a file or a pipe, and its cut gives the same" {
    passes sched-blame --over 0 --tsv "$DATA/compact.pftrace"
    [ "$(wc -l <out)" -gt 1000 ]
    sched-blame --over 0 --tsv < <(cat "$DATA/compact.pftrace") | cmp - out
    sched-cut "$DATA/compact.pftrace" | sched-blame --over 0 --tsv | cmp - out
}

@test "memory follows the count of bundles, not the size of the file" {
    needs_limits
    awk 'BEGIN { for (t = 1; t < 1200000; t++) print t, t % 2, "switch a", 5 + t % 2, "R+ a", 5 + t % 2 (t % 20 ? "" : "\nround") }' | perfetto plain >trace
    [ "$(wc -c <trace)" -gt 30000000 ]
    passes confined sched-summary trace
}
