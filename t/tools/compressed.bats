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
            fails 'byte [0-9]+: .*damaged' rows trace.dat
        done
    done
    [ "$(wc -w <<<"$frames")" = 3 ]
    fake_zstd 'exec cat /dev/zero'
    fails damaged rows sound.dat
}

@test "no file is made" {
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
