#!/usr/bin/env bats
# The recipes of tracefilters(7), taken out of the page and run as printed on the samples.

load ../helpers

PATH=$PATH:/usr/share/perl5/Devel/NYTProf

# recipe TITLE: runs the commands under the heading that starts so.
recipe() {
    cp -r "$DATA"/. .
    sed -n "/^\.Ss $1/,/^\.Ed/p" "$ROOT/bin/tracefilters.7" | displays >recipe.sh
    [ -s recipe.sh ]
    exits 0 sh -e recipe.sh
    if grep -v '^parallel: Warning: --transfer ignored' err; then false; fi
}

# plot FILE TEXT ...: the picture is well-formed, and has each text.
plot() {
    xmllint --nonet --noout "$1"
    for text in "${@:2}"; do grep -qF -- ">$text<" "$1"; done
}

# drawn FILE COUNT: the plot has that many curves of ten points or more.
drawn() {
    [ "$(awk '/<g id="gnuplot_plot_/ { n++ } n { points[n] += gsub(/ L[0-9]/, "") }
        END { for (i in points) curves += points[i] >= 10; print curves }' "$1")" = "$2" ]
}

all_in_one_table() { ft2csv --all -q overheads/*.bin | cmp - all.csv; }

@test "the 99.9th percentile of wake-up delay, per task" {
    recipe 'The 99.9th'
    sched-timeline --state woken --tid 584 ftrace.txt | datamash --header-in perc:99 2 max 2 >bounds
    [ "$(head -n 1 out | cut -f2)" = 1234 ]
    head -n 1 out | paste - bounds | awk '{ exit !($3 < 1000 * $1 && 1000 * $1 < $4) }'
    sort -c -nr out
}

@test "context-switch cost under two schedulers" {
    recipe 'Context-switch'
    grep ',1$' cdf.csv >out
    prints GSN-EDF,76.92,1 PSN-EDF,9062.4,1
    plot cdf.svg GSN-EDF PSN-EDF 'context switch (microseconds)' 'fraction of switches'
    drawn cdf.svg 2
}

@test "CPU use of the busiest tasks" {
    recipe 'CPU use'
    plot use.svg hog-a:554 workload:551 rt-control:553 'time (s)' 'CPUs kept busy'
    drawn use.svg 3
    [ "$(awk '$3 == 554 { sum += $2 } END { printf "%.0f", sum * 100 }' use.tsv)" = 467 ]
}

@test "who ran on that CPU during the worst delay" {
    recipe 'Who ran'
    [ "$(head -n 1 out | cut -f1,2,4,5)" = $'116108254000\t329845000\t2\t584' ]
    # Once the CPU has left idle, the rows follow one another up to the delay's end.
    [ "$(sed -n 3p out | cut -f1,7)" = $'116111805000\tio:worker:3' ]
    sed 1,2d out | awk 'NR > 1 && $1 != end || $4 != 2 { exit 1 } { end = $1 + $2 }'
    [ "$(awk 'END { printf "%.0f", $1 + $2 }' out)" = $((116108254000 + 329845000)) ]
}

@test "memory use and flame graph of a PIKA log" {
    recipe 'Memory use'
    plot memory.svg memory-used cache-occupied 'time (s)' 'memory (MB)'
    drawn memory.svg 2
    plot flame.svg "all ($(pika-fold expanded.log | awk '{ sum += $2 } END { print sum }') samples, 100%)"
}

@test "which DynamoRIO timers grew between two runs" {
    recipe 'Which DynamoRIO'
    grep -x "$((15208700 - 9254128))"$'\tbb_decoding' out
    sort -c -nr out
}

@test "a folder of traces as one table, with xargs" {
    recipe 'A folder'
    all_in_one_table
}

@test "a folder of traces as one table, with GNU parallel" {
    recipe 'The same with'
    all_in_one_table
}

@test "a folder of traces as one table, on the machines of --sshlogin" {
    recipe 'The same on'
    all_in_one_table
}

@test "the page has no other recipe" {
    [ "$(grep -c '^\.Bd.*-offset 2n' "$ROOT/bin/tracefilters.7")" = 9 ]
}
