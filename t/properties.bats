#!/usr/bin/env bats
# What must hold for any input, tried on seeded ones.

load helpers

line_ends() { awk '{ print size += length($0) + 1 }' "$1"; }
# Passes if no cut gives a wrong result, and some give a right one.
cut_anywhere() { passes "$ROOT/t/properties/cut-anywhere.sh" sample ends "$@" && [ "$(cat out)" -gt 0 ]; }

@test "where the input is split into reads changes nothing" {
    for program in $PROGRAMS; do
        use_program "$program"
        "${COMMAND[@]}" <"$SAMPLE" >wanted
        for most in 20 3000; do
            dribble 1 $most "${COMMAND[@]}" <"$SAMPLE" | cmp - wanted
        done
    done
    schedule seed=1 steps=50 | perf-data pipe callchain >perf.data
    sched-timeline perf.data >wanted
    dribble 1 20 sched-timeline <perf.data | cmp - wanted
}

@test "one schedule gives one result in every dialect" {
    for seed in 1 2 3; do
        schedule seed=$seed steps=200 >events
        perf-data pipe <events | exits 0 sched-timeline
        [ "$(wc -l <out)" -gt 100 ]
        for name in perf perf-ns perf-plugin tracefs tgid no-flags latency report report-l report-R; do
            dialect $name <events | sched-timeline --strict | cmp - out
        done
    done
}

@test "the timeline's rows add up to the summary" {
    for seed in 4 5 6; do
        schedule seed=$seed steps=400 | dialect perf >trace
        sched-timeline --no-header trace | awk -F'\t' '
            $3 == "RUNNING" { seen[$5]; runtime[$5] += $2; switches[$5]++ }
            $3 ~ /WOKEN|PREEMPTED/ { seen[$5]; delays[$5]++; sum[$5] += $2; if ($2 > max[$5]) max[$5] = $2 }
            END { for (t in seen) printf "%d %d %d %d %d %d\n", t, runtime[t], switches[t], delays[t], sum[t], max[t] }' |
            sort >wanted
        [ "$(wc -l <wanted)" -gt 10 ]
        exits 0 sched-summary --tsv --no-header trace
        awk -F'\t' '$4 + $5 > 0 { print $2, $3, $4, $5, $6, $7 }' out | sort | diff - wanted
    done
}

@test "any text survives the table writer and reader" {
    # Names of awkward bytes, in which only control bytes and the backslash are escaped.
    awk 'BEGIN {
        count = split("\\x00|\\x09|\\x0a|\\x0d| |\"|\047|+|,|-|1|;|=|@|\\\\|n|t|x|\\x7f|\357|\377", bytes, "|")
        print "g\tx"
        for (seed = row = 1; row <= 3000; row++) {
            for (i = 0; i < row % 6; i++)
                printf "%s", bytes[int((seed = seed * 16807 % 2147483647) / 16) % count + 1]
            print "\t1"
        }
    }' >names
    colstats --tsv --by g x names | cut -f1 >wanted
    [ "$(wc -l <wanted)" = "$(sort -u names | wc -l)" ]
    for style in --csv --tsv; do
        colstats $style --by g x names | colstats $style --by g min | passes colstats --tsv --by g min
        cut -f1 out | cmp - wanted
    done
}

@test "expanding an expanded log keeps its samples" {
    for log in performance crashed; do
        exits 0 pika-expand "$DATA/$log.log"
        pika-expand --strict out >again
        cmp out again
    done
}

@test "a Feather-Trace file may be cut anywhere" {
    lines '1 105' '10 104' '25 105' '30 104' '300 105' | ft-records >sample
    seq 16 16 80 >ends
    cut_anywhere ft2csv -q CXS
}

@test "a text trace may be cut anywhere" {
    lines '1 0 switch a 5 R i 0' '2 0 stat_runtime a 5 123' '3 0 switch i 0 R a 5/105' | dialect report-R | tr -s ' ' >sample
    line_ends sample >ends
    SLACK=1 cut_anywhere sched-summary --csv
}

# bats test_tags=slow
@test "a perf.data may be cut anywhere" {
    lines '1 0 switch a 5 R i 0' '3 0 switch i 0 R a 5' | perf-data pipe >sample
    size=$(wc -c <sample)
    # Within the last sample, which has 128 bytes and is followed by the end of its round.
    for ((cut = size - 135; cut < size - 8; cut++)); do
        head -c $cut sample | fails 'cut short' sched-timeline --no-header
        prints
    done
}

@test "a table may be cut anywhere" {
    lines wall_nsec,op,cpu_nsec,execname 1000,SCHED,123,a 2000,SCHED,456,a >sample
    line_ends sample >ends
    SLACK=9 cut_anywhere cpuseries
    # A cut in a last cell that is used cannot be told from a missing newline, so that is a warning.
    lines g,x a,123 a,456 >sample
    line_ends sample >ends
    SLACK=1 cut_anywhere colstats --strict x
}

@test "a kstats log may be cut anywhere" {
    lines 'Process KSTATS:' 'thread_measured: 200 totc, 123 self,' 'emit: 150 totc, 2 num, 145 self,' >sample
    line_ends sample >ends
    SLACK=1 cut_anywhere kstats-sort
}

@test "a performance log may be cut anywhere" {
    printf %s '<l><var-defs><var name="a"/></var-defs><samples>' >sample
    wc -c <sample >ends
    for record in '<sample t="10"><vars><a>123</a></vars></sample>' '<marker>note</marker>' '<sample t="20"/>'; do
        printf %s "$record" >>sample
        wc -c <sample >>ends
    done
    cut_anywhere pika-expand
}
