#!/usr/bin/env bats
# The script's text. t/tools/pictures.bats has gnuplot draw.

load helpers

# block NUMBER ROW ...: that curve's data is exactly these rows.
block() { diff -u <(lines "${@:2}") <(sed -n "/^\$curve$1 <</,/^EOD/{ /^[-0-9]/p; }" out); }
has() { for text; do grep -aqF -- "$text" out || { echo "lacks: $text" && return 1; }; done; }

@test "-x and -y draw a line for each column, in order of x, and leave empty cells out" {
    lines t,a,b 2,20,5 1,10, 3,-1.5,7 | passes colplot -x t -y a,b
    block 1 '1 10' '2 20' '3 -1.5'
    block 2 '2 5' '3 7'
    has "set xlabel 't'" "set ylabel 'a, b'" 'with linespoints'
}

@test "columns may be numbers, in a table with no header" {
    lines '1 5' '2 6' | passes colplot -x 1 -y 2
    block 1 '1 5' '2 6'
    has "'column 1'"
}

@test "a time is shown in the unit that suits its range, and the data stays as it was" {
    for pair in 900=ns 1000=$'\xc2\xb5s' 2000000=ms 3000000000=s; do
        lines x,wait_nsec "1,${pair%=*}" | passes colplot -x x -y wait_nsec
        has "set ylabel 'wait'.' (${pair#*=})'"
    done
    lines time_usec,a_nsec,b_usec 2000000,5000000,7000 | passes colplot -x time_usec -y a_nsec,b_usec
    block 2 '2000000 7000'
    # shellcheck disable=SC2016
    has "'time'.' (s)'" '$curve1 using ($1/1e+06):($2/1e+06)' '$curve2 using ($1/1e+06):($2/1000)'
}

@test "a CDF becomes the fraction at or above each value, so the maximum is on the logarithmic axis" {
    lines 1 1 2 9 | colstats --cdf 1 | passes colplot
    block 1 '1 1' '2 0.5' '9 0.25'
    has 'set logscale y' 'max 9'
}

@test "a tail keeps its last value where the fraction before it is printed as 1" {
    lines value,fraction 1,0.999999 2,1 900,1 | passes colplot
    block 1 '1 1' '2 1e-06' '900 5e-07'
}

@test "a histogram becomes bars with a logarithmic count, from its table or its report" {
    for style in --csv --tsv --strict; do
        lines 0 0 7 | colstats --hist $style 1 | passes colplot
        block 1 '0.416666666667 2 0.6' '5 1 10'
        has 'set logscale x' 'set logscale y' "add ('0' 0.5)" boxxy
    done
    lines -3 12 | colstats --hist --bin 10 --csv 1 | passes colplot
    block 1 '-10 1 0' '10 1 20'
}

@test "cpuseries becomes steps, and sched-cycles points" {
    cpuseries "$DATA/dtrace.csv" | passes colplot
    has 'with steps' "'CPU time'.' (" "'time'.' ("
    sched-timeline "$DATA/perf.data" | cpuseries --rate --by cpu | passes colplot
    has 'tasks, on average' "title '3'"
    sched-cycles --name control "$DATA/loop.data" | passes colplot
    has 'with points' "'control'.': '.'response'" "'control'.': '.'latency'"
}

@test "groups make a curve each, in order of their names" {
    lines g,h,x,y a,1,1,5 b,2,1,9 a,1,2,6 | passes colplot -x x -y y --by g,h
    block 1 '1 5' '2 6'
    block 2 '1 9'
    has "title 'b, 2'" "title 'a, 1'"
    lines g,h,x a,1,5 b,2,9 | colstats --cdf --by g,h x | passes colplot
    has "title 'b, 2'"
}

@test "past 12 groups, those with the greatest maximum are drawn, and a message says so" {
    { echo g,x,y && seq 13 | sed 's/.*/g&,1,&/'; } | warns 'of 13 groups, only the 12' colplot --strict -x x -y y --by g
    has "'g13'" "'g2'" "set title 'of 13 groups, only the 12"
    [ "$(grep -c "'g1'" out)" = 0 ]
}

@test "--from and --to clip what crosses an edge" {
    lines x,y 0,0 10,100 20,0 | passes colplot -x x -y y --from 5 --to 12
    block 1 '5 50' '10 100' '12 80'
    has 'set xrange [5:12]'
    lines wall,cpus 0.0,1 1.0,3 2.0,0 | passes colplot --from 0.5 --to 1500ms
    block 1 '0.5 1' '1 3' '1.5 3'
    lines low,high,count 0,10,4 10,20,2 20,30,1 | passes colplot --from 5 --to 15
    block 1 '5 4 10' '10 2 15'
    lines value,fraction 1,0.5 5,0.75 9,1 | passes colplot --from 2 --to 7
    block 1 '2 0.5' '5 0.5' '7 0.25'
}

@test "--from and --to are seconds on a trace's clock, and else in the column's unit" {
    lines start_nsec,duration_nsec 1000000000,1 2000000000,2 3000000000,3 >table
    passes colplot -x start_nsec -y duration_nsec --from 2 table
    block 1 '2000000000 2' '3000000000 3'
    passes colplot -x duration_nsec -y start_nsec --from 3 table
    block 1 '3 3000000000'
    lines x,y 1,1 | misused 'no unit' colplot -x x -y y --from 1ms
    misused 'must be below' colplot -x 1 -y 2 --from 2 --to 1 table
}

@test "no row to draw is status 1" {
    lines x,y | fails 'no row to draw$' colplot -x x -y y
    lines x,y 1,1 | fails 'no row to draw between' colplot -x x -y y --from 5
    prints
}

@test "any other table is refused with its columns and the way round" {
    sched-summary --csv "$DATA/perf.data" | fails '"task,tid,runtime_nsec,.*-x and -y' colplot
    sched-timeline "$DATA/perf.data" | fails 'duration_nsec.*sched-lanes' colplot
    lines x,y 1,1 | fails 'no column "z" in "x,y"' colplot -x x -y z
    lines x,y 1,1 2,oops | warns oops colplot -x x -y y
}

@test "options are checked" {
    misused 'go together' colplot -x a
    misused 'from 1 to 8' colplot -x a -y 1,2,3,4,5,6,7,8,9
    misused 'svg, png, pdf or text' colplot -T gif
    misused 'takes a number' colplot --to x
}

@test "-T chooses the terminal" {
    for pair in svg=svg png=pngcairo pdf=pdfcairo text=dumb; do
        lines x,y 1,1 | passes colplot -x x -y y -T "${pair%=*}"
        has "set terminal ${pair#*=} "
    done
}

@test "text stands only in single quotes, with ? for what a picture cannot hold" {
    lines x,y 1,1 >table
    passes colplot -x x -y y --title $'it\'s `a` \\ @b\nEOD ]]> \xc3\xa9 \xc3 \xed\xa0\x80 \xef\xbf\xbe \xc0\x80\x7f' table
    has $'set title \'it\'."\'".\'s `a` \\ @b?EOD ]]? \xc3\xa9 ? ??? ??? ???\''
    passes colplot -x x -y y -T text --title $'\xc3\xa9' table
    has "set title '?'"
    { echo g,x,y && echo "$(repeated 100 a),1,1"; } | passes colplot -x x -y y --by g
    has "title '$(repeated 37 a)...'"
}

@test "thinning keeps the least and the greatest of every stretch, in any order of the rows" {
    for stride in 1 77777; do
        awk -v stride=$stride 'BEGIN { print "x,y"; for (n = 0; n < 100000; n++) { i = n * stride % 100000
            print i "," (i % 1000 == 500 ? 1000 + i : i % 1000 == 501 ? -i : i * 7 % 100) } }' | passes colplot -x x -y y
        [ "$(wc -l <out)" -lt 3300 ]
        [ "$(awk '$1 % 1000 == 500 && $2 == 1000 + $1 || $1 % 1000 == 501 && $2 == -$1' out | wc -l)" = 200 ]
        [ "$(grep -cx -e '0 0' -e '99999 93' out)" = 2 ]
    done
}

@test "the worst value of a long tail and of a wide histogram is drawn" {
    { seq 30000 && echo 987654; } >values
    colstats --cdf 1 values | passes colplot
    grep -q '^987654 3.3' out
    colstats --hist --bin 10 --csv 1 values | passes colplot
    grep -q '^987650 1 987660$' out
}

@test "memory and the script stay small with thousands of groups, and a late maximum is drawn" {
    needs_limits
    for groups in 12 3000 30000; do
        awk -v groups=$groups 'BEGIN { print "g,x,y"; for (i = 0; i < 2e6; i++) print i % groups "," i "," i * 7919 % 1000; print "5,7,987654" }' |
            (ulimit -v 65536 && exits 0 colplot -x x -y y --by g)
        grep -qx '7 987654' out
        [ "$(wc -c <out)" -lt 2000000 ]
    done
    says 'of 30000 groups'
}

@test "a column that is not there is named, whichever option gave it" {
    for options in '-x no -y a' '-x t -y no' '-x t -y a --by no'; do
        read -ra words <<<"$options"
        lines t,a 1,2 | fails '"no"' colplot "${words[@]}"
        prints
    done
}

@test "a group with no value in one column gets no curve for it" {
    lines t,a,b,g 1,1,,p 2,2,,p 1,3,4,q 2,5,6,q | passes colplot -x t -y a,b --by g
    [ "$(sed -n "s/.* title '\(.\)'.*'\(.\)',.*/\1\2/p" out | xargs)" = 'pa qa qb' ]
}

@test "--from must be below --to, and not equal to it" {
    lines t,a 1,2 | misused 'must be below' colplot -x t -y a --from 1 --to 1
}

@test "a group that comes late is drawn whole, from the temporary file" {
    awk 'BEGIN { print "g,x,y"; for (i = 0; i < 100000; i++) print "g" i % 20 "," i "," (i == 19 ? 900 : i == 99999 ? 5000 : 1) }' >table
    warns 'of 20 groups' colplot -x x -y y --by g table
    has '19 900' '99999 5000'
    TMPDIR=absent passes colplot -x x -y y table
    awk -F, -v OFS=, '{ print; print; print }' table | TMPDIR=absent fails 'temporary file.*absent' colplot -x x -y y --by g
}

@test "the bars of several groups each span their bin, in panels of their own" {
    lines g,v a,9062 b,9062 b,30000 | colstats --hist --csv --by g v | passes colplot
    block 1 '5000 1 10000'
    block 2 '5000 1 10000' '20000 1 50000'
    has 'multiplot layout 2,1'
}

@test "in text, several curves stand one below the other" {
    lines t,a,b 1,1,2 | passes colplot -x t -y a,b -T text
    has 'multiplot layout 2,1'
    [ "$(grep -c '^plot' out)" = 2 ]
}

@test "a rate by group is stacked, with the rest as others" {
    { lines wall,cpus,group 0.0,1,a 0.5,2,a 1.0,0,a 0.5,4,b 1.0,1,b && seq 10 21 | sed 's/.*/1.0,0.&,c&/'; } | warns 'of 14 groups' colplot
    block 1 '0 1' '0.5 2' '1 0' '1.5 0'
    block 2 '0 1' '0.5 6' '1 1' '1.5 1'
    block 13 '0 1' '0.5 6' '1 2.86' '1.5 2.86'
    has fillsteps "title 'others'"
}

@test "a long stack is thinned to the mean of each column" {
    awk 'BEGIN { print "wall,cpus,group"; for (i = 0; i < 9000; i++) print i "," (i % 10 == 3) ",a" }' | passes colplot
    [ "$(sed -n '/^.curve1/,/^EOD/{ /^[0-9]/p; }' out | cut -d' ' -f2 | uniq -c | xargs)" = '901 0.1' ]
}

@test "threads that share a name are told apart by their tids" {
    lines due_nsec,response_nsec,latency_nsec,tid,task 1,5,1,7,a 1,5,1,8,a 1,5,1,9,b | passes colplot
    has "'a:7'" "'a:8'" "'b'"
    st2csv "$DATA/schedule.bin" | passes colplot
    has "'rtspin:101'" "set ylabel 'response'"
}

@test "cycles that span over two decades get a logarithmic axis, on which 0 is at the edge" {
    lines due_nsec,response_nsec,latency_nsec 1,1000,10 | passes colplot
    [ "$(grep -c logscale out)" = 0 ]
    lines due_nsec,response_nsec,latency_nsec 1,1501,15 2,20,0 | passes colplot
    has 'set logscale y'
    block 2 '1 15' '2 10.1'
}

@test "a label names an axis, and gives a tail its unit" {
    lines 5 1290788 | colstats --cdf 1 >table
    passes colplot --xlabel 'a_cost' --ylabel share table
    has "set xlabel 'a_cost'" "set ylabel 'share'" 'max 1.29M'
    passes colplot --xlabel latency_nsec table
    has "set xlabel 'latency'.' (ms)'" 'max 1.29 ms'
}

@test "--limit draws a line on the axis of the values, which reaches that far" {
    lines t,a_usec 1,500 >table
    for limit in 2000 2ms; do
        passes colplot -x t -y a_usec --limit $limit table
        has 'from graph 0, first 2 to' "'limit 2 ms'" 'set yrange [0:2.08]'
    done
    seq 9 | colstats --cdf 1 >table
    passes colplot --limit 90 table
    has 'from first 90, graph 0'
    misused 'not known to be a time' colplot --limit 1ms table
}

@test "large numbers get a letter on their axis" {
    lines t,bytes 1,0 2,150000000 | passes colplot -x t -y bytes
    has "set format y '%.0fM'" "set ylabel 'bytes'"
}

@test "a stack keeps the interval that --from cuts" {
    lines wall,cpus,group 0,1,a 1,2,a 2,3,a | passes colplot --from 1.5
    block 1 '1 2' '2 3' '3 3'
}
