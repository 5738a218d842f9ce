#!/usr/bin/env bats
# Sizes and counts that pass 32 bits. These take minutes under an emulator.

load ../helpers

@test "a perf.data is read beyond 4 GiB" {
    schedule seed=1 steps=200 >events
    perf-data <events >near.data
    perf-data far <events >far.data
    [ "$(wc -c <far.data)" -gt $((1 << 32)) ]
    passes sched-timeline far.data
    [ "$(wc -l <out)" -gt 100 ]
    sched-timeline near.data | diff - out
}

@test "a text file is read beyond 4 GiB, and lines are counted beyond 2^32" {
    { yes '' | head -c $(((1 << 32) + 4)) && echo 'cut: 5 totc,' && cat "$DATA/kstats/before.log"; } |
        warns "^kstats-sort: stdin:$(((1 << 32) + 5)): a node's line cannot be read" kstats-sort --csv
    kstats-sort --csv <"$DATA/kstats/before.log" | diff - out
}

@test "records are counted beyond 2^32, in a file of 64 GiB" {
    { echo '1 105' && seq 10 20 20000 | awk '{ print $1, 104; print $1 + 15, 105 }'; } | ft-records >trace.bin
    truncate -s $((16 << 32)) trace.bin
    lines '20030 104' '20070 105' | ft-records >>trace.bin
    printf x >>trace.bin
    warns "^Total +: $(((1 << 32) + 2))\$" ft2csv CXS trace.bin
    says "byte $(((16 << 32) + 32)): the last record is partial"
    [ "$(wc -l <out) $(tail -n 1 out)" = '1001 20030, 20070, 40' ]
}
