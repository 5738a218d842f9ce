#!/usr/bin/env bats
# Results that other tools must agree with.

load ../helpers

# The timeline of a perf.data equals that of its text, as perf prints it.
same_as_perf_script() {
    perf script -f -i "$1" --ns --show-lost-events >text
    exits 0 sched-timeline text
    [ "$(wc -l <out)" -gt 100 ]
    sched-timeline "$1" | diff out -
    diff <(sched-summary --csv text) <(sched-summary --csv "$1")
}

@test "a real perf.data reads as perf script prints it" {
    same_as_perf_script "$DATA/perf.data"
}

@test "so does each layout of samples, with rounds out of order and a loss" {
    for words in '' pipe located callchain id read 'group callchain'; do
        read -ra variant <<<"$words"
        schedule seed=3 steps=900 | awk 'NR == 700 { print $1 - 1, 1, "lost" } 1' | in_rounds 200 |
            perf-data "${variant[@]}" >made.data
        same_as_perf_script made.data
    done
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

@test "colstats agrees with datamash on decimals of either sign, in groups of many sizes" {
    awk 'BEGIN { for (n = 2; n < 300; n += 7) for (i = 0; i < n; i++)
        printf "%d\t%.4f\n", n, (seed = (seed + 1) * 16807 % 2147483647) / 1e4 - 1e5 }' >rows
    agrees rows
}

# well_formed FILE: if pika-expand takes it, xmllint takes the result. Counts those in TAKEN.
well_formed() {
    pika-expand "$1" >expanded 2>err || return 0
    xmllint --noout expanded
    TAKEN=$((TAKEN + 1))
}

@test "xmllint accepts what pika-expand writes for a log that is cut anywhere" {
    TAKEN=0
    for ((size = 100; size < 30000; size += 149)); do
        head -c $size "$DATA/crashed.log" >cut.log
        well_formed cut.log
    done
    [ $TAKEN = 201 ]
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
