#!/usr/bin/env bats
# What earlier releases did and wrote, which every later one must still do and read.

load helpers

# replay PATTERN [EXCEPT]: runs those commands of a release's transcript, and compares output and status.
# If MASK is set, that sed script first takes out of both what has since been corrected.
replay() {
    cp -r "$DATA"/. .
    awk -v pattern="$1" -v except="${2:-^$}" '/^\$ / { is_chosen = $0 ~ pattern && $0 !~ except } is_chosen' "release-${RELEASE:-1.0.0}/transcript" >wanted
    [ -s wanted ]
    sed -n 's/^\$ //p' wanted | while IFS= read -r command; do
        printf '$ %s\n' "$command"
        status=0
        bash -c "$command" 2>/dev/null </dev/null || status=$?
        echo "[status $status]"
    done | sed -E "${MASK:-}" | diff -au <(sed -E "${MASK:-}" wanted) -
}

# Release 1.0.0 left out the CPU time at the two ends of a trace, which these commands show.
TIMELINES='^. sched-timeline (--csv )?[a-z]'

@test "the examples of the 1.0.0 manual give what they gave" {
    replay '^([^0]|0[^/])*$' "$TIMELINES|^. sched-summary"
}

@test "release 1.0.0's timelines are as they were, but for the RUNNING intervals at the two ends" {
    mkdir bin
    cat >bin/sched-timeline <<SCRIPT
#!/bin/sh
"$(command -v sched-timeline)" "\$@" | awk -F'[,\t]' '{ row[NR] = \$0; runs[NR] = \$3 == "RUNNING"; start[NR] = \$1; end[NR] = \$1 + \$2; cpu[NR] = \$4 }
    NR > 1 && (!first || \$1 < first) { first = \$1 }
    END { for (last = NR; runs[last] && end[last] == end[NR] && (last == NR || cpu[last] < cpu[last + 1]); last--) ;
          for (i = 1; i <= last; i++) if (!runs[i] || start[i] != first) print row[i] }'
SCRIPT
    chmod +x bin/sched-timeline
    PATH=$PWD/bin:$PATH replay "$TIMELINES"
}

@test "release 1.0.0's summaries have the counts and maxima of delays that they had, and no less CPU time" {
    sed -n '/^\$ sched-summary --tsv --no-header ftrace.txt/,/^\[/p' "$DATA/release-1.0.0/transcript" | grep $'\t' >old
    passes sched-summary --tsv --no-header "$DATA/ftrace.txt"
    awk -F'\t' '{ runtime = $3; $3 = $4 = $6 = "" } NR == FNR { now[$0] = runtime; next }
        { rows++ } !($0 in now) || now[$0] < runtime { exit rows = 0 } END { exit rows < 40 }' out old
    sed -n '/^\$ sched-summary perf.data/,/^\[/p' "$DATA/release-1.0.0/transcript" | sed '1d; $d' | cut -c1-25,52- >old
    passes sched-summary "$DATA/perf.data"
    grep -v shortjob:486 out | cut -c1-25,52- | diff old -
}

@test "the tables and logs that 1.0.0 wrote are read as it read them, odd task names included" {
    replay 'release-1.0.0/'
}

# Release 1.1.0 left out that CPU time too.
CPU_TIMES='^. sched-summary (arm|--proc)|cpuseries --rate'

# A report now gives a real-time priority as chrt does too, and so may break its line earlier.
RT_PRIORITIES='/ s,$/{ N; s/\n +/ /; }; s/, rt [0-9]+\)/)/g'

@test "the examples of the 1.1.0 manual give what they gave" {
    RELEASE=1.1.0 MASK=$RT_PRIORITIES replay '^' "$CPU_TIMES|release-1.1.0/"
}

@test "the old examples that show CPU time print what they did, but for that time" {
    RELEASE=1.1.0 MASK='s/\| +[0-9.]+ ms \| +[0-9]+ \|/|/; s/^(rt-[^,]*,[0-9]+),[0-9]+,[0-9]+/\1/' replay '^. sched-summary (arm|--proc)'
    # Only the intervals after a CPU's last switch, and before its first, differ.
    RELEASE=1.1.0 MASK='/^(-0.05|0.00|0.3[05]|0.[45][05]),/d' replay 'cpuseries --rate'
}

@test "the tables that 1.1.0 wrote are read as it read them" {
    RELEASE=1.1.0 replay 'release-1.1.0/'
}

@test "version 1 of sched-record's recordings opens whole" {
    passes sched-blame --strict --top 1 --csv --no-header "$DATA/recording-1.data"
    columns 2,3,6,11,13 200050600,WOKEN,victim,hog,hog 200050600,WOKEN,victim,softirq:SCHED,hog 200050600,WOKEN,victim,softirq:TIMER,hog
    passes sched-timeline --strict --no-header "$DATA/recording-1.data"
    [ "$(wc -l <out)" = 73 ]
}

# The report of a chain now sums up the parts under 1% in one line.
SMALL_PARTS='/^ +[0-9.]+ ms   0\.[0-9]%|parts of under 1%/d'

@test "the examples of the 1.2.0 manual give what they gave" {
    RELEASE=1.2.0 MASK="$RT_PRIORITIES; $SMALL_PARTS" replay '^' release-1.2.0/
}

@test "the incident files, cuts and tables that 1.2.0 wrote are read as it read them" {
    RELEASE=1.2.0 replay release-1.2.0/
}
