#!/usr/bin/env bats
# What scripts that run many programs at once rely on.

load helpers

# Many rows of each kind of writer, some longer than a page.
long_rows() { awk 'BEGIN { for (i = 0; i < 30000; i++) { printf "%d", i; if (i % 9000 == 1) printf "%09000d", 0; print "," i } }'; }

# whole_copies COUNT: the lines on standard input are those of ./one, each that often.
whole_copies() { sort | diff -q - <(for _ in $(seq "$1"); do cat one; done | sort); }

@test "rows stay whole when programs share a pipe" {
    yes "$GSN_EDF" | head -n 200 >names
    ft2csv --all -q --no-header "$GSN_EDF" >one
    xargs -a names -P4 -n25 ft2csv --all -q --no-header | whole_copies 200
}

@test "rows stay whole when programs append to one file" {
    long_rows >table
    colstats --csv --no-header --by 1 2 table >one
    for _ in 1 2 3 4; do colstats --csv --no-header --by 1 2 table >>all & done
    wait
    whole_copies 4 <all
}

@test "each write ends a line, and fits a pipe's atomic size unless it is one line" {
    long_rows >table
    for style in --csv --no-header; do
        writes colstats $style --by 1 2 table >sizes
        [ "$(awk '{ sum += $1 } END { print sum }' sizes)" = "$(colstats $style --by 1 2 table | wc -c)" ]
        awk '$3 != "whole" || ($1 > 4096 && $2 > 1) { print; exit 1 }' sizes
    done
}

@test "each write of the programs that read a trace or draw ends a line" {
    loops seed=1 periods=400 cpus=3 | dialect tracefs >trace
    sched-timeline trace >table
    for command in sched-{timeline,cycles,cut}' trace' sched-{blame,chain}' --over 0 trace' 'sched-lanes table' 'colplot -x 1 -y 2 table'; do
        read -ra words <<<"$command"
        writes "${words[@]}" >sizes
        awk '$3 != "whole" || $1 > 4096 { print; exit 1 } END { exit NR < 3 }' sizes
    done
    writes sched-catch --over 0 --around 0 -m 3 trace >sizes
    [ "$(cut -d' ' -f2,3 sizes | xargs)" = '1 whole 1 whole 1 whole' ]
}

@test "a row longer than the buffer comes out as it is" {
    lines "$(repeated 200000 a),1" b,2 >table
    passes colstats --csv --no-header --stats max --by 1 2 table
    cmp table out
}

@test "a file that shrinks while it is read is status 1" {
    { echo '<l><samples>' && seq -f '<sample id="%g"/>' 200000 && echo '</samples></l>'; } >log
    # The program cannot get to the end before its first samples have been taken.
    { pika-expand log 2>err || echo $? >status; } | { head -c 1 && : >log && cat; } >out
    [ "$(cat status)" = 1 ]
    says 'log: the file shrank'
    [ "$(wc -l <out)" -gt 100 ]
}

ends_by_term() {
    local status=0
    kill "$1"
    wait "$1" || status=$?
    [ $status = 143 ]
}

@test "after a signal, a write that makes no progress ends the program" {
    seq 100000 >table
    mkfifo pipe
    colstats --cdf 1 table >pipe 2>err 3>&- &
    exec 5<pipe
    read -r -u 5 _
    ends_by_term $!
    never_says .
}

@test "after a signal, a zstd that makes no progress ends with the program" {
    mkdir bin
    mkfifo started alive
    lines '#!/bin/sh' 'exec 7>alive' 'echo >started' 'exec sleep 1000' >bin/zstd
    chmod +x bin/zstd
    PATH=$PWD/bin:$PATH sched-summary "$DATA/perf-z.data" >out 2>err 3>&- &
    exec 5<alive
    read -r _ <started
    ends_by_term $!
    # The FIFO ends once its writer has.
    timeout 60 cat <&5
}

@test "a file of another of these programs is pointed to it" {
    for program in 'sched-summary' 'ft2csv CXS' 'colstats x' cpuseries pika-expand kstats-sort; do
        read -ra words <<<"$program"
        [ "$program" = kstats-sort ] || fails 'kstats log; give it to kstats-sort' "${words[@]}" "$DATA/kstats/before.log"
        [ "$program" = pika-expand ] || fails 'GIMP log; give it to pika-expand' "${words[@]}" "$DATA/performance.log"
        [[ $program == c* ]] || fails 'DTrace table; give it to cpuseries' "${words[@]}" "$DATA/dtrace.csv"
    done
    fails 'no column "x" in "wall_nsec' colstats x "$DATA/dtrace.csv"
}
