#!/usr/bin/env bats
# Recordings that are compressed inside. These need zstd.

load ../helpers

rows() { sched-timeline --csv --no-header "$@"; }
# Puts a zstd of these lines first on the PATH.
fake_zstd() { mkdir -p fake && lines '#!/bin/sh' "$@" >fake/zstd && chmod +x fake/zstd && PATH=$PWD/fake:$PATH; }

@test "a compressed trace.dat gives the result of the text, through many batches" {
    schedule seed=1 steps=110000 cpus=5 >events
    dialect tracefs <events | rows - >wanted
    for words in '' 'big 32 large split'; do
        read -ra variant <<<"$words"
        trace-dat zstd "${variant[@]}" <events >trace.dat
        [ "$(wc -c <trace.dat)" -gt 9000000 ]
        passes rows trace.dat
        cmp wanted out
    done
}

@test "a compressed perf.data gives the result of the text, in both forms and modes" {
    schedule seed=2 steps=300 | awk 'NR == 300 { print $1 - 1, 1, "lost" } 1' >events
    dialect perf <events | rows - >wanted 2>/dev/null
    for words in zstd 'zstd pipe big' sized-zstd 'sized-zstd pipe'; do
        read -ra variant <<<"$words"
        in_rounds 100 <events | perf-data "${variant[@]}" >perf.data
        warns lost rows perf.data
        cmp wanted out
    done
}

@test "a compressed stream that is cut within a round keeps the rounds before" {
    lines '1 0 switch a 5 R i 0' '3 0 switch i 0 R a 5' round '9 0 switch a 5 R i 0' | perf-data pipe zstd >stream
    head -c -8 stream | warns 'cut short within a round' rows
    columns 2 2000
    head -c -30 stream | fails 'cut short in a record' rows
    columns 2 2000
}

@test "a damaged record in a compressed perf.data is called so, whenever zstd gives it" {
    lines '1 0 switch a 5 R i 0' '3 0 waking b 6 70000' round | perf-data pipe zstd >stream
    fails 'before byte [0-9]+: .* is damaged in a compressed record, where a CPU.* 65,535; copy' sched-summary stream
}

@test "damage inside the compressed data keeps the rounds that it keeps in plain data" {
    schedule seed=2 steps=300 | in_rounds 100 | awk 'NR == 550 { print $1, $2, "waking b 6 70000" } 1' >events
    perf-data pipe <events >stream
    fails damaged rows stream
    mv out wanted
    [ "$(wc -l <wanted)" -gt 100 ]
    perf-data pipe zstd <events >stream
    fails damaged rows stream
    cmp wanted out
}

@test "damage outside the compressed data keeps the rounds before it" {
    lines '1 0 switch a 5 R i 0' '3 0 switch i 0 R a 5' round '9 0 switch a 5 R i 0' round | perf-data pipe sized-zstd >sound
    last=$(grep -aboP 'S\x00{3}\x01\x00' sound | tail -n 1 | cut -d: -f1)
    # The record's type, and the size of its payload.
    for patch in '0 \0' '9 \377'; do
        cp sound stream
        patch_bytes stream $((last + ${patch% *})) "${patch#* }"
        fails "byte $last: .*damaged in a record" rows stream
        columns 2 2000
    done
}

@test "a zstd that fails midway leaves the delays of the rounds before, and no false one" {
    schedule seed=3 steps=1000 | in_rounds 100 | perf-data zstd >perf.data
    sched-timeline --state delayed --no-header perf.data >whole
    # shellcheck disable=SC2016
    fake_zstd "$(command -v zstd)"' "$@" | head -c "$SIZE"' 'exit 1'
    for size in $(seq 1000 3001 100000); do
        SIZE=$size fails 'zstd failed' sched-timeline --state delayed --no-header perf.data
        no_false_delay whole out
    done
    [ "$(wc -l <out)" -gt 100 ]
}

@test "a recording that stops within a block keeps its whole blocks, and no delay that the lost part may spoil" {
    lines '1 0 switch a 5 R+ i 0' '3 0 switch i 0 R a 5' '3 1 switch i 0 R i 0' round '4 0 switch a 5 R+ i 0' '9 0 switch i 0 R a 5' '3 1 switch i 0 R i 0' round \
        '5 1 switch i 0 R a 5' '8 1 switch a 5 R+ i 0' | perf-data pipe zstd half-block >stream
    warns 'cut short within a block' rows --state delayed stream
    columns 1,2 1000,2000
}

# Counts the starts of zstd in ./starts.
count_starts() { fake_zstd "echo >>$PWD/starts" "exec $(command -v zstd)"' "$@"'; }

@test "hundreds of CPUs with large pages are unpacked under TMPDIR, in little memory" {
    schedule seed=1 steps=3000 cpus=416 tasks=500 >events
    dialect tracefs <events | rows - >wanted
    trace-dat zstd huge <events >trace.dat
    mkdir tmp
    TMPDIR=$PWD/tmp exits 0 rows trace.dat
    cmp wanted out
    [ "$(measure sched-summary trace.dat | cut -d' ' -f2)" -lt 20000 ]
    rmdir tmp
    TMPDIR=$PWD/tmp fails 'set TMPDIR to a folder with room, or use trace-cmd convert' rows trace.dat
}

@test "zstd is started a few times only, though the load moves from CPU to CPU" {
    awk 'BEGIN { for (t = 0; t < 600000; t++) print t + 1, int(t / 4000), "switch", t % 2 ? "a 5 R+ i 0" : "i 0 R a 5" }' >events
    trace-dat zstd <events >trace.dat
    count_starts
    passes sched-summary --csv --no-header trace.dat
    columns 4,5 300000,299999
    [ "$(wc -l <starts)" -lt 40 ]
}

@test "a zstd that fails is status 1, with the way round" {
    fake_zstd 'exit 1'
    fails 'zstd failed.*trace-cmd convert' rows "$DATA/x86-zstd.dat"
    fails 'zstd failed.*without -z' rows "$DATA/perf-z.data"
    prints
}

@test "a zstd that lacks --no-asyncio will do" {
    schedule seed=1 steps=9000 | trace-dat zstd >trace.dat
    exits 0 rows trace.dat
    mv out wanted
    # shellcheck disable=SC2016
    fake_zstd 'case $* in *asyncio*) echo bad option >&2 && exit 1 ;; esac' "exec $(command -v zstd)"' "$@"'
    passes rows trace.dat
    cmp wanted out
}

@test "no more is unpacked than the file states, and no less" {
    lines '1 0 switch a 5 R i 0' | trace-dat zstd small >sound.dat
    frames=$(grep -aboP '\x28\xb5\x2f\xfd' sound.dat | cut -d: -f1)
    for frame in $frames; do
        for size in '\1\0\0\0' '\0\0\1\0' '\377\377\377\177'; do
            cp sound.dat trace.dat
            patch_bytes trace.dat $((frame - 4)) "$size"
            # Only a program that reads marks unpacks the section of their format.
            fails 'byte [0-9]+: .*damaged' sched-cut trace.dat
        done
    done
    [ "$(wc -w <<<"$frames")" = 4 ]
    fake_zstd 'exec cat /dev/zero'
    fails damaged rows sound.dat
}

@test "no file is made for an ordinary recording" {
    mkdir tmp
    TMPDIR=$PWD/absent passes rows "$DATA/x86-zstd.dat"
    (cd tmp && ulimit -f 0 && sched-summary "$DATA/perf-z.data" | grep -q control)
}

# true_at_every_cut FILE: each piece is refused with a message, or has only delays that the whole has.
true_at_every_cut() {
    sched-timeline --state delayed --no-header "$1" >whole 2>/dev/null
    [ -s whole ]
    # shellcheck disable=SC2016
    bash -c 'whole=$(wc -c <"$0")
        for ((size = 0; size < whole; size++)); do
            head -c $size "$0" >piece
            sched-timeline --state delayed --no-header piece 2>err
            status=$?
            [ $status = 0 ] || { [ $status = 1 ] && [ -s err ]; } || exit 1
        done' "$1" >pieces
    no_false_delay whole pieces
}

# Without CPU 1, a would seem to wait from 2 to 9.
two_cpus() {
    lines round '2 0 switch a 5 R+ i 0' '9 0 switch i 0 R a 5' '3 1 switch i 0 R a 5' '8 1 switch a 5 R+ i 0' round '10 0 switch a 5 R+ i 0' \
        '19 0 switch i 0 R a 5' '11 1 switch i 0 R a 5' '18 1 switch a 5 R+ i 0'
}

@test "a trace.dat that is cut at any byte is refused, or is true" {
    for version in 6 7 zstd; do
        two_cpus | trace-dat small $version >trace.dat
        true_at_every_cut trace.dat
    done
}

@test "a stream that is cut at any byte is refused, or is true" {
    for packing in plain zstd; do
        two_cpus | perf-data pipe $packing >stream
        true_at_every_cut stream
    done
}
