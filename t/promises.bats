#!/usr/bin/env bats
# What earlier releases did and wrote, which every later one must still do and read.

load helpers

# replay PATTERN: runs those commands of release 1.0.0's transcript, and compares output and status.
replay() {
    cp -r "$DATA"/. .
    awk -v pattern="$1" '/^\$ / { is_chosen = $0 ~ pattern } is_chosen' release-1.0.0/transcript >wanted
    [ -s wanted ]
    sed -n 's/^\$ //p' wanted | while IFS= read -r command; do
        printf '$ %s\n' "$command"
        status=0
        bash -c "$command" 2>/dev/null </dev/null || status=$?
        echo "[status $status]"
    done | diff -au wanted -
}

@test "the examples of the 1.0.0 manual give what they gave" {
    replay '^([^0]|0[^/])*$'
}

@test "the tables and logs that 1.0.0 wrote are read as it read them, odd task names included" {
    replay 'release-1.0.0/'
}

@test "version 1 of sched-record's recordings opens whole" {
    passes sched-blame --strict --top 1 --csv --no-header "$DATA/recording-1.data"
    columns 2,3,6,11,13 200050600,WOKEN,victim,hog,hog 200050600,WOKEN,victim,softirq:SCHED,hog 200050600,WOKEN,victim,softirq:TIMER,hog
    passes sched-timeline --strict --no-header "$DATA/recording-1.data"
    [ "$(wc -l <out)" = 71 ]
}
