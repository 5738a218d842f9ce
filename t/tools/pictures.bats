#!/usr/bin/env bats
# gnuplot draws every kind of picture, in every format, with no complaint.

load ../helpers

# draws TEXT COMMAND ...: its picture of ./table is sound in each format, and as SVG has the text.
draws() {
    for format in png pdf text svg; do
        "${@:2}" -T $format table >script 2>/dev/null
        passes gnuplot script
        case $format in
        png) [ "$(head -c 4 out | tail -c 3)" = PNG ] ;;
        pdf) [ "$(head -c 4 out)" = %PDF ] ;;
        text) awk 'length > 80 { exit 1 } END { exit NR < 8 }' out ;;
        svg) xmllint --nonet --xpath 'string(/)' out | grep -qF -- "$1" ;;
        esac
    done
}

@test "a Feather-Trace histogram, with one group and with several" {
    ft2csv -q CXS "$GSN_EDF" | colstats --hist 3 >table
    draws count colplot
    ft2csv --all -q "$GSN_EDF" | colstats --hist --csv --by event duration_cycles >table
    draws SCHED2 colplot
}

@test "a latency tail, with over twelve groups" {
    sched-timeline --state delayed "$DATA/ftrace.txt" | colstats --cdf --by task duration_nsec >table
    draws "max $(sched-summary --csv --no-header "$DATA/ftrace.txt" | awk -F, '{ printf "%.3g", $7 / 1e6; exit }') ms" colplot --xlabel delay_nsec --limit 1ms
    draws 'of 54 groups' colplot --title Delays
}

@test "a CPU series, a loop's cycles and a log's variables" {
    cpuseries --rate --by execname "$DATA/dtrace.csv" >table
    draws python2.7 colplot
    sched-cycles "$DATA/loop.data" >table
    draws 'control: response' colplot
    st2csv "$DATA/schedule.bin" >table
    draws 'limit 10 ms' colplot --limit 10ms
    pika-expand "$DATA/performance.log" | pika2csv >table
    draws cache-occupied colplot -x time_usec -y memory-used,cache-occupied
}

@test "a timeline, whole and in part" {
    sched-timeline "$DATA/arm.dat" >table
    draws consumer:492 sched-lanes
    draws pi-med sched-lanes --from 102.95 --to 103.03
}

@test "one row, equal values, zeros, negative and extreme numbers" {
    for values in 7 '0 0' '0 0 3 70000' '-5 -1' '1e-30 1e18' '1519300000000000000 1519300000000000001'; do
        for view in --cdf --hist; do
            xargs -n 1 <<<"$values" | colstats --csv $view 1 >table
            draws value colplot --limit 0
        done
        { echo x,y && xargs -n 1 <<<"$values" | sed 's/.*/&,&/'; } >table
        draws y colplot -x x -y y
    done
    for row in 5,0,RUNNING 5,1,WOKEN 1519300000000000000,1000,SLEEPING; do
        lines start_nsec,duration_nsec,state,cpu,tid,task $row,0,5,a >table
        draws a:5 sched-lanes
    done
}

@test "names and titles stay text, whatever they hold" {
    # shellcheck disable=SC2016
    for text in '`>a`' '"`>b`' "'.system('>c').'" "''" "a'" EOD 'a%d %s' '<b>&amp;' '@x_1^2' "a\\" '#;{/Bold}' '$curve1'; do
        { printf 'g\tx\ty\n' && printf '%s\t1\t2\n' "${text//\\/\\\\}"; } >table
        draws "$text" colplot -x x -y y --by g
        lines x,y 1,2 >table
        draws "$text" colplot -x x -y y --title "$text"$'\n`>d`\n]]>\xc3'
        draws "$text" colplot -x x -y y --xlabel "$text" --ylabel "$text"$'\n`>e`' --limit 1
        { printf 'start_nsec\tduration_nsec\tstate\tcpu\ttid\ttask\n' && printf '1\t9\tRUNNING\t0\t5\t%s\n' "${text//\\/\\\\}"; } >table
        draws "${text:0:12}" sched-lanes
    done
    [ "$(echo *)" = 'err out script table' ]
}
