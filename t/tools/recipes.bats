#!/usr/bin/env bats
# The recipes of tracefilters(7), taken out of the page and run as printed on the samples.

load ../helpers

PATH=$PATH:/usr/share/perl5/Devel/NYTProf

# recipe TITLE [STATUS]: runs the commands under the heading that starts so.
recipe() {
    cp -r "$DATA"/. .
    sed -n "/^\.Ss $1/,/^\.Ed/p" "$ROOT/bin/tracefilters.7" | displays >recipe.sh
    [ -s recipe.sh ]
    exits "${2:-0}" sh -e recipe.sh
    if grep -v -e '^parallel: Warning: ' -e 'groups, only the 12' err; then false; fi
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

@test "which tasks cost the others the most waiting" {
    recipe 'Which tasks cost'
    [ "$(head -n 1 out | cut -f1)" = pi-med ]
    sched-blame --over 0 --tsv arm.dat | awk -F'\t' -v name=pi-med '$11 == name { sum += $7 } END { printf "%s\t%.3f\n", name, sum / 1e6 }' |
        diff - <(head -n 1 out)
}

@test "a nightly gate passes, fails on a rise, and fails on a mistyped name" {
    recipe 'A nightly gate'
    [ "$(grep -c ' same  *p[59][09]$' out)" = 2 ]
    # Tonight every cycle is a tenth of a second longer.
    # shellcheck disable=SC2016
    sed 's/ >tonight/ | awk -v OFS="\\t" "NR > 1 { \\$2 += 1e8 } 1"&/' recipe.sh >worse.sh
    exits 3 sh -e worse.sh
    sed s/control/contrl/ recipe.sh >typo.sh
    fails 'no cycle' sh -e typo.sh
}

@test "the guide's pictures show the miss and the deadline" {
    cp "$DATA/inversion.data" .
    sed -n '/^\.Ss Look at it/,/^\.Ed/p' "$ROOT/bin/deadlines.7" | displays | passes sh -e
    plot miss.svg control:92 logger:94 hog
    plot cycles.svg 'limit 10 ms'
}

@test "a gate on cyclictest passes, and fails on a late value, a loop that hung or an overflow" {
    recipe 'A gate on cyclictest'
    grep ' within$' out
    sed 's/^000301 000000/000301 000001/' "$DATA/cyclictest.txt" >cyclictest.txt
    exits 3 sh -e recipe.sh
    sed '/^0000/d' "$DATA/cyclictest.txt" >cyclictest.txt
    exits 3 sh -e recipe.sh
    sed 's/Overflows: 00000/Overflows: 00001/' "$DATA/cyclictest.txt" >cyclictest.txt
    fails overflow sh -e recipe.sh
}

@test "a weekend's incidents on a small board" {
    recipe 'A weekend.s incidents'
    [ "$(cat incidents.list)" = incident-3.682963.txt ]
    grep -q 'waited for hog:93 .*: inversion' out
    plot incident.svg logger:94 hog
}

@test "a weekend's distribution on a small board" {
    recipe 'A weekend.s distribution'
    [ "$(tail -n 1 weekend.csv)" = "$(sched-timeline --state woken recording-1.data | colstats --csv --no-header --scale 1e-3 --stats max duration_nsec),1" ]
    plot weekend.svg 'fraction at or above' "max $(awk -F, 'END { printf "%.3g", $1 / 1e3 }' weekend.csv) ms"
    drawn weekend.svg 1
}

@test "a distribution over many machines" {
    recipe 'The same over'
    sched-timeline --state woken recording-1.data | colstats --no-header --scale 1e-3 duration_nsec | paste - <(tail -n 1 out) |
        awk '{ for (i = 5; i <= 9; i++) if ($(i + 9) < $i || $(i + 9) > $i + 10) exit 1; exit $1 != $10 }'
}

@test "context-switch cost under two schedulers" {
    recipe 'Context-switch'
    plot cxs.svg $'GSN-EDF, max 76.9 \xc2\xb5s' 'PSN-EDF, max 9.06 ms' 'Context switch'
    drawn cxs.svg 2
}

@test "CPU use of the busiest tasks" {
    recipe 'CPU use'
    plot use.svg hog-a workload forker 'tasks, on average' others
}

@test "memory use and flame graph of a PIKA log" {
    recipe 'Memory use'
    plot memory.svg memory-used cache-occupied
    drawn memory.svg 2
    plot flame.svg "all ($(pika-fold expanded.log | awk '{ sum += $2 } END { print sum }') samples, 100%)"
}

@test "a picture without colplot" {
    recipe 'A picture without'
    plot ran.svg 'CPU time (ms)'
    drawn ran.svg 1
}

@test "every recipe of the page has a test" {
    sed -n '/^\.Sh RECIPES/,/^\.Sh/s/^\.Ss //p' "$ROOT/bin/tracefilters.7" | while IFS= read -r title; do
        sed -n "s/^    recipe '\([^']*\)'.*/\1/p" "$BATS_TEST_FILENAME" | grep -qf - <(echo "$title") || { echo "$title" && false; }
    done
}
