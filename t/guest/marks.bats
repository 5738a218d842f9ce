#!/usr/bin/env bats
# sched-record --marks on a real kernel. One guest runs marks.sh, and these tests look at what it left.

load ../helpers

setup_file() {
    export RESULTS=$BATS_FILE_TMPDIR/results
    cd "$BATS_FILE_TMPDIR" || return
    displays <"$ROOT/bin/sched-marks.7" >displayed
    sed '/^}/q' displayed | cc -Wall -Werror -static -x c -o from-manual -
    grep '^e[xc]' displayed >from-manual.sh
    "$ROOT/t/guest/boot" "$ROOT/t/guest/marks.sh" "$RESULTS" "$(command -v sched-record)" "$(command -v workload)" from-manual from-manual.sh
}

# ended NAME STATE: that run succeeded, and left tracefs in the state that it had before.
ended() {
    [ "$(cat "$RESULTS/$1.status")" = 0 ] || { cat "$RESULTS/$1.err" && false; }
    diff "$RESULTS/$2.state" "$RESULTS/$1.state"
}

frames() { sched-cycles --no-header --mark frame "$RESULTS/$1.out"; }

@test "the manual's lines of C and of shell give their cycles, and every setting is put back" {
    ended c unusual
    diff "$RESULTS"/{before,after}.sizes
    passes frames c
    awk '$2 < 2e6 { exit 1 } END { exit NR != 20 }' out
    ended shell unusual
    passes frames shell
    awk '$2 < 1e8 { exit 1 } END { exit NR != 1 }' out
    diff "$RESULTS"/{unusual,signal}.state
}

@test "a program that is already running is recorded, but not its marks from before the start" {
    ended running before
    exits 0 sched-cycles --no-header --mark early "$RESULTS/running.out"
    [ "$(wc -l <out)" -ge 3 ]
    sched-cut "$RESULTS/running.out" | awk '/stale/ || (/mark_write/ && !first) { exit 1 } /sched_/ { first = 1 }'
}

@test "a top-level buffer in use is status 1, and nothing is changed" {
    for run in tracer events; do
        [ "$(cat "$RESULTS/$run.out")" = 'status 1' ]
        grep 'is in use' "$RESULTS/$run.err"
    done
}

@test "a second recorder of marks is status 1, and the first goes on" {
    ended second unusual
    grep -A1 'another sched-record' "$RESULTS/second.err" | grep -x 'status 1'
    [ "$(frames second | wc -l)" = 20 ]
}

@test "the chain of a pipeline's slowest frame leads to its slow stage" {
    ended pipeline before
    passes sched-chain --mark frame --over 40ms --csv --no-header "$RESULTS/pipeline.out"
    awk -F, '$7 == "ran" && $8 ~ /^filter:[0-9]+$/ && $6 > 3e7 { found = 1 } END { exit !found }' out
}

@test "a mark with newlines stays one mark" {
    passes sched-cut "$RESULTS/forged.out"
    grep -F 'tracing_mark_write: a?CPU:0 [LOST 5 EVENTS]??[2J' out
}

@test "lost marks are a loss, and no cycle is joined to another" {
    ended lost before
    warns 'events were lost' frames lost
    [ "$(wc -l <out)" = 20 ]
    sched-cut "$RESULTS/lost.out" | awk '/B\|.*flood/ { sub(/:$/, "", $4); printf "%.0f\n", $4 * 1e9 }' >starts
    warns 'events were lost' sched-cycles --no-header --mark flood "$RESULTS/lost.out"
    [ "$(wc -l <out)" -gt 100 ]
    [ "$(wc -l <starts)" -lt 8000 ]
    awk 'NR == FNR { next_start[last] = $1; last = $1; next } $1 in next_start && $1 + $2 > next_start[$1] { exit 1 }' starts out
}

@test "after SIGKILL programs can still write marks, and the next recorder works" {
    [ "$(cat "$RESULTS/killed.status")" = 0 ]
    [ "$(frames revived | wc -l)" = 20 ]
}

@test "perf script reads a recording with marks, and gives the same cycles" {
    perf script --ns -i - <"$RESULTS/c.out" >text
    passes sched-cycles --no-header --mark frame text
    frames c | diff - out
}
