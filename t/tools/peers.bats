#!/usr/bin/env bats
# Results that other tools must agree with.

load ../helpers

# The timeline of a perf.data equals that of its text, as perf prints it.
same_as_perf_script() {
    perf script -f -i "$1" --ns --show-lost-events >text
    exits 0 sched-timeline text
    [ "$(wc -l <out)" -gt 50 ]
    sched-timeline "$1" | diff out -
    diff <(sched-summary --csv text) <(sched-summary --csv "$1")
}

@test "a real perf.data reads as perf script prints it" {
    same_as_perf_script "$DATA/perf.data"
}

@test "each layout of samples reads as perf script prints it, with rounds out of order and a loss" {
    for words in '' pipe located callchain id read 'group callchain'; do
        read -ra variant <<<"$words"
        schedule seed=3 steps=900 | awk 'NR == 700 { print $1 - 1, 1, "lost" } 1' | in_rounds 200 |
            perf-data "${variant[@]}" >made.data
        same_as_perf_script made.data
    done
}

@test "a compressed perf.data and sched-record's stream read as perf script prints them" {
    same_as_perf_script "$DATA/perf-z.data"
    same_as_perf_script "$DATA/recording-1.data"
}

@test "real trace.dat files read as trace-cmd report -t prints them" {
    for file in "$DATA"/*.dat; do
        trace-cmd report -t -i "$file" >text
        exits 0 sched-timeline text
        [ "$(wc -l <out)" -gt 100 ]
        sched-timeline "$file" 2>/dev/null | diff out -
        diff <(sched-summary --csv text 2>/dev/null) <(sched-summary --csv "$file" 2>/dev/null)
    done
}

@test "every form of trace-cmd report gives the timeline of the plain one" {
    trace-cmd report -i "$DATA/x86-zstd.dat" | passes sched-timeline
    for options in -w -l --ts-diff -R '-R -l' '-R -l --ts-diff'; do
        read -ra words <<<"$options"
        trace-cmd report "${words[@]}" -i "$DATA/x86-zstd.dat" | sched-timeline --strict | diff out -
    done
}

@test "sched-blame names the same holders from a trace.dat and from its text" {
    exits 0 sched-blame --over 0 --tsv "$DATA/arm.dat"
    trace-cmd report -t -R -l -i "$DATA/arm.dat" | sched-blame --over 0 --tsv | diff out -
}

# agrees FILE: colstats and datamash differ by no more than the rounding of the last digit shown.
agrees() {
    passes colstats --tsv --no-header --by 1 2 "$1"
    datamash -s -g 1 count 2 min 2 mean 2 sstdev 2 median 2 perc:95 2 perc:99 2 max 2 <"$1" >theirs
    [ "$(wc -l <theirs)" -gt 1 ]
    cut -f 1-8,10 out | paste - theirs | awk '{
        for (i = 1; i <= 9; i++)
            if (($i - $(i + 9)) ^ 2 > 0.00051 ^ 2 || NF != 18) { print; exit 1 } }'
}

@test "colstats agrees with datamash on real delays" {
    sched-timeline --state delayed --no-header "$DATA/ftrace.txt" | awk '{ print $4 "\t" $2 }' >rows
    agrees rows
}

@test "small groups have the same exact figures, whether their values are kept or counted" {
    for format in %d %.1f %.4f %.6e; do
        awk -v format="$format" 'BEGIN { for (i = 0; i < 60000; i++)
            printf "%d\t" format "\t1\n", i / (1 + i % 3) / 4, ((seed = (seed + 1) * 16807 % 2147483647) % 4001 - 500) * 2 ^ (int(i / 40) % 30 - 9) }' >rows
        for scale in 1 1e-6 0.7; do
            passes colstats --tsv --by 1 --scale $scale --stats min,sum,mean,p50,p99.9,max 2 rows
            colstats --tsv --by 1 --scale $scale --stats min,sum,mean,p50,p99.9,max --weight 3 2 rows | cmp - out
        done
    done
}

@test "colstats agrees with datamash on decimals of either sign, in groups of many sizes" {
    awk 'BEGIN { for (n = 2; n < 300; n += 7) for (i = 0; i < n; i++)
        printf "%d\t%.4f\n", n, (seed = (seed + 1) * 16807 % 2147483647) / 1e4 - 1e5 }' >rows
    agrees rows
}

# well_formed FILE: if pika-expand takes it, xmllint takes the result. Counts those in TAKEN.
well_formed() {
    local status=0
    pika-expand "$1" >expanded 2>err || status=$?
    [ $status = 0 ] || { [ $status = 1 ] && says '^pika-expand: '; return; }
    xmllint --noout expanded
    TAKEN=$((TAKEN + 1))
}

@test "xmllint accepts what pika-expand writes for a log that is cut anywhere" {
    TAKEN=0
    for ((size = 100; size < 30000; size += 149)); do
        head -c $size "$DATA/crashed.log" >cut.log
        well_formed cut.log
    done
    [ $TAKEN -gt 150 ]
}

@test "xmllint accepts what pika-expand writes for a log with any byte changed" {
    TAKEN=0
    lines '<x-performance-log><info a="one two">some text</info><samples><marker id="1">more text' \
        '</marker><sample id="0"><vars><v>12345</v></vars></sample></samples></x-performance-log>' >log
    for ((byte = 0; byte < 256; byte++)); do
        for place in 30 40 80 $((byte * 37 % 170)); do
            cp log changed.log
            patch_bytes changed.log "$place" "\\x$(printf %02x $byte)"
            well_formed changed.log
        done
    done
    [ $TAKEN -gt 750 ]
}
