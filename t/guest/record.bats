#!/usr/bin/env bats
# sched-record on a real kernel. One guest runs record.sh, and these tests look at what it left.
# They count events, since time means little under emulation.

load ../helpers

setup_file() {
    export RESULTS=$BATS_FILE_TMPDIR/results
    sed -n 's,^    ssh root@board .\(.*\).$,\1,p' "$ROOT/README" | sed 's,/tmp/,,g' >"$BATS_FILE_TMPDIR/board-recipe"
    # The guest's kernel has every interrupt, so a copy of the recorder asks for two that it has not.
    sed 's/reschedule_e/not_a_name_e/g' "$(command -v sched-record)" | install /dev/stdin "$BATS_FILE_TMPDIR/lacking-record"
    mapfile -t programs < <(command -v sched-record sched-summary sched-blame sched-catch sched-cycles colcompare tracefilters workload)
    "$ROOT/t/guest/boot" "$ROOT/t/guest/record.sh" "$RESULTS" "${programs[@]}" "$BATS_FILE_TMPDIR"/{board-recipe,lacking-record}
}

# ended NAME STATUS: that run had the status, and left tracefs as it was. Its messages are in ./err.
ended() {
    cp "$RESULTS/$1.err" err
    [ "$(cat "$RESULTS/$1.status")" = "$2" ] || { cat err && false; }
    diff "$RESULTS/before.state" "$RESULTS/$1.state"
}

switches() { colstats --csv --no-header --stats sum switches "$@"; }
switches_of() { sched-summary --strict --csv --proc "$1" "$RESULTS/$2.out" | switches; }

@test "a planted real-time hog is named, and the delay agrees with the victim's own clock" {
    ended spike 0
    read -r woken waited <err
    passes sched-blame --top 1 --proc victim --csv --no-header "$RESULTS/spike.out"
    IFS=, read -r start delay _ _ _ _ held _ _ prio holder _ waker <out
    [ "$holder $prio $waker" = 'hog 79 hog' ]
    # The victim's own figure has the two system calls around the delay too.
    [ "$start" -ge "$woken" ]
    [ $((start + delay)) -le $((woken + waited)) ]
    [ $((2 * delay)) -gt "$waited" ]
    [ $((2 * held)) -gt "$delay" ]
    sched-blame --over 0 "$RESULTS/spike.out" | grep -q softirq:
}

@test "--irq records x86's own interrupts, so the tick is seen to interrupt the hog" {
    passes sched-blame --interrupted --over 0 --name hog --csv "$RESULTS/spike.out"
    [ "$(grep -c ',INTERRUPTED,.*,hardirq:local_timer,' out)" -gt 10 ]
}

@test "a kernel that lacks some of those interrupts records the rest" {
    ended lacking 0
    passes sched-cut "$RESULTS/lacking.out"
    grep -q local_timer_entry out
    [ "$(grep -c reschedule_ out)" = 0 ]
}

@test "with --timers, the cycles of a loop under a hog agree with its own log" {
    ended loop 0
    mv err log
    passes sched-cycles --no-header --name control "$RESULTS/loop.out"
    agrees_with_log log out
}

@test "sched-catch keeps the cycle that the hog made late, and sched-chain finds the hog in that file" {
    ended caught 0
    cp "$RESULTS"/incident-*.txt .
    diff <(sort "$RESULTS/caught.out") <(ls incident-*)
    exits 0 sched-chain --cycles --name control --over 50ms --csv incident-*
    awk -F, '$7 == "waited" && $12 == "hog" && 2 * $6 > $2 { found = 1 } END { exit !found }' out
}

@test "a loop with naps that hangs leaves an incident's file, and fails a plain pipe into colcompare" {
    ended hung 0
    says 'ended in a cycle'
    warns naps sched-cycles --name control --no-header "$RESULTS/$(cat "$RESULTS/hung.out")"
    awk '$2 > 1e9 { found = 1 } END { exit !found }' out
    ended gate 3
}

@test "--timers records the softirq of timers, and no other interrupt" {
    ended softirq 0
    [ "$(grep -c '^1' err) $(grep -c '^vec == 8' err)" = '2 2' ]
}

@test "five idle seconds hold at most 1,000 switches" {
    ended idle 0
    never_says .
    [ "$(switches "$RESULTS/idle.out")" -le 1000 ]
}

@test "five idle seconds hold few switches when trace_pipe is read, too" {
    ended text 0
    [ "$(switches "$RESULTS/text.out")" -le 1000 ]
}

@test "the README's line for a board works" {
    ended readme 0
    grep -q ' waited ' "$RESULTS/readme.out"
}

@test "a row reaches the end of a pipeline while the machine is idle" {
    ended live 0
    grep -q $'\tvictim\t.*\thog\t' "$RESULTS/live.out"
}

@test "two tasks that switch as fast as they can lose no event" {
    ended busy 0
    [ "$(switches_of ping busy)" -ge 30000 ]
    [ "$(switches_of pong busy)" -ge 30000 ]
}

@test "with a tiny buffer or a stalled reader, every loss is marked and no false delay follows" {
    for run in tiny stalled; do
        ended $run 0
        passes sched-timeline --state delayed --no-header "$RESULTS/$run.out"
        mv out whole
        warns 'events were lost' sched-timeline --state delayed --no-header "$RESULTS/$run.part"
        never_says 'missing|may be false'
        [ -s out ]
        # Each recorder stamps an event itself, so a delay is true if one of the whole has nearly all of it.
        awk 'NR == FNR { starts[$5, ++count[$5]] = $1; ends[$5, count[$5]] = $1 + $2; next }
            { most = 0
              for (i = 1; i <= count[$5]; i++) {
                  shared = (ends[$5, i] < $1 + $2 ? ends[$5, i] : $1 + $2) - (starts[$5, i] > $1 ? starts[$5, i] : $1)
                  inside += starts[$5, i] > $1 && ends[$5, i] < $1 + $2 && ends[$5, i + 1] < $1 + $2 && i < count[$5]
                  most = shared > most ? shared : most
              }
              if (inside > 0 || ($2 > 5e7 && most < $2 / 2)) { print "false:", $0; exit 1 } }' whole out
    done
}

@test "perf script reads the stream, and gives the same timeline" {
    for file in busy.out spike.out stalled.part; do
        exits 0 sched-timeline "$RESULTS/$file"
        perf script --ns --show-lost-events -i - <"$RESULTS/$file" 2>/dev/null | sched-timeline 2>/dev/null | cmp - out
    done
}

@test "events go on after a CPU was offline, also from the start" {
    for run in offline late; do
        ended $run 0
        exits 0 sched-timeline -C 1 --state running --proc sleep --no-header "$RESULTS/$run.out"
        [ -s out ]
        # The recorder has not spun on the CPU's error meanwhile.
        [ "$(wc -c <"$RESULTS/$run.out")" -lt 500000 ]
    done
}

@test "the first run does not leave the top-level buffer at its size for boot" {
    [ "$(cat "$RESULTS/first.size")" -ge "$(cat "$RESULTS/promised.size")" ]
}

@test "the time ends it, and the command too" {
    ended time 0
    passes sched-summary "$RESULTS/time.out"
    [ ! -s "$RESULTS/time.left" ]
}

@test "a command that fails or cannot start is status 1, and the recording is whole" {
    ended failing 1
    says '^hello$'
    says 'sh: the command ended with status 7'
    passes sched-summary "$RESULTS/failing.out"
    ended absent 1
    says 'no-such-command: the command cannot start: No such file'
}

@test "each signal ends it, with what was left drained" {
    for signal in 1 2 15; do
        ended signal$signal $((128 + signal))
        [ "$(switches_of ping signal$signal)" -ge 100 ]
    done
}

@test "a closed pipe ends it silently, and a full disk with a message" {
    ended closed 0
    [ "$(cat err)" = 141 ]
    ended full 1
    says 'standard output: No space left'
}

@test "recorders that start and end together all work, and leave no instance" {
    ended together 0
    [ "$(grep -c recorded "$RESULTS/together.out")" = 9 ]
    [ "$(grep -c 'instances' err)" = 0 ]
}

@test "after SIGKILL tracing has stopped, and the next run tidies up but spares a live recorder" {
    ended killed 143
    diff <(lines 'tracing_on 0' 'left other pin1 pin2 sched-record-survivor') "$RESULTS/killed.out"
    [ "$(switches_of ping survivor)" -ge 100 ]
}

@test "no permission, and no tracefs, each give their message; tracefs under debugfs will do" {
    ended denied 1
    says 'Permission denied; run it as root'
    [ "$(cat "$RESULTS/unmounted.status")" = 1 ]
    grep -q 'not mounted; use mount -t tracefs' "$RESULTS/unmounted.err"
    exits 0 sched-summary "$RESULTS/debugfs.out"
}

@test "sched-record records every wake, the moves and the inherited priorities" {
    ended events 0
    diff <(lines sched:sched_{migrate_task,pi_setprio,switch,wakeup,wakeup_new,waking}) <(sort err)
}

@test "the time ends the command's whole process group, and what outlives that is a warning" {
    ended group 0
    never_says .
    [ ! -s "$RESULTS/group.left" ]
    ended stubborn 0
    says 'still runs a second after SIGTERM'
}

@test "the time stops tracing and the command while the reader is stalled" {
    ended stalled_past_time 0
    says '^0$'
    says '^sleeps 0$'
    exits 0 sched-timeline --no-header "$RESULTS/stalled_past_time.out"
    awk 'NR == 1 || $1 < first { first = $1 } $1 + $2 > last { last = $1 + $2 } END { exit !(NR > 1000 && last - first < 2e9) }' out
}

@test "two recorders with one pid, in two containers, each get an instance" {
    ended containers 0
    never_says sched-record
    [ "$(switches_of ping containers)" -ge 100 ]
    [ "$(switches_of ping container)" -ge 100 ]
}

@test "in a time namespace a pass still drains the rings, and still ends" {
    ended behind 0
    [ "$(switches_of ping behind)" -ge 30000 ]
    ended ahead 0
    never_says sched-record
}

@test "kernel lockdown is named" {
    [ "$(cat "$RESULTS/lockdown.status")" = 1 ]
    grep -q 'kernel lockdown forbids tracing' "$RESULTS/lockdown.err"
}
