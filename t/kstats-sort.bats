#!/usr/bin/env bats

load helpers

# node NAME TOTAL SELF [MIN MAX]
node() {
    printf '%20s:%10s totc,%8s num,%10s minc,%10s avg,%10s maxc,%10s self,%10s sub,\n' "$1" "$2" 2 "${4:-1}" 5 "${5:-9}" "$3" 3
    printf '%30s ms,%10s ms out,in %s, really \n' 4 "${OUTLIERS:-3}" "$1"
}
process() { echo 'Process KSTATS:' && node thread_measured "$@"; }
thread() { echo "Thread $1 KSTATS {" && node thread_measured "${@:2}" && echo '} KSTATS'; }
table() { kstats-sort --csv --no-header "$@"; }
row() { printf '%50s %16s %11s' "$@"; }

@test "the report ranks by self time and by total time" {
    { process 200 10 && node emit 50 50; } >log
    passes kstats-sort log
    prints 'Kstats from logfile log' '(All times are in cycles)' '' 'Sorted by self time' \
        "$(row Node Time %-age)" "$(row ==== ==== =====)" "$(row emit 50 25.00)" "$(row thread_measured 10 5.00)" \
        '' 'Sorted by total time' \
        "$(row Node Time %-age)" "$(row ==== ==== =====)" "$(row thread_measured 200 100.00)" "$(row emit 50 25.00)"
}

@test "--no-header leaves the report's column headings out" {
    process 200 10 | passes kstats-sort --no-header
    [ "$(sed -n 5p out)" = "$(row thread_measured 10 5.00)" ]
}

@test "the table has every figure" {
    process 200 10 >log
    passes kstats-sort --csv log
    prints file,node,self_cycles,total_cycles,sub_cycles,count,min_cycles,max_cycles,self_percent,total_percent,total_msec,outlier_msec,description \
        'log,thread_measured,10,200,3,2,1,9,5.00,100.00,4,3,"in thread_measured, really"'
}

@test "a real log gives the figures that it is known to" {
    passes table <"$DATA/kstats/before.log"
    [ "$(head -n 1 out)" = "'-,emit,25685764,25685764,0,4376,1222,353184,57.24,57.24,9,12,in emit" ]
}

@test "ties keep the order of first appearance" {
    { process 9 1 && node z 1 1 && node a 1 1; } | passes table
    columns 2 thread_measured z a
}

@test "long names and numbers are exact, and percentages may pass 100" {
    { process 3 2 && node a_name_that_is_longer_than_its_column 18446744073709551615 9007199254740993; } | passes table
    columns 3,4,9,10 9007199254740993,18446744073709551615,300239975158033100.00,614891469123651720500.00 2,3,66.67,100.00
}

@test "percentages are rounded half up, whatever the size of the base" {
    { process 16000000000000000000 800000000000000 && node a 15999999999999999999 799999999999999; } | passes table
    columns 9,10 0.01,100.00 0.00,100.00
}

@test "pasted and quoted lines work, with or without a heading or the second line" {
    lines '> thread_measured: 8 totc, n/a, 2 self,' '>' '>>  3 ms, 4 ms out,quoted' 'b:4 totc,1 self,' '' other |
        passes table
    columns 2- thread_measured,2,8,,,,,25.00,100.00,3,4,quoted b,1,4,,,,,12.50,50.00,,,
}

@test "without thread_measured the percentages are 0.00, with a warning" {
    node a 5 5 | warns 'no thread_measured' table
    columns 9,10 0.00,0.00
}

@test "only each thread's last snapshot counts" {
    { echo 'Thread 1 KSTATS {' && node gone 5 5 && echo '} KSTATS' && thread 2 20 2 && thread 1 300 30; } | passes table
    columns 2-4 thread_measured,32,320
}

@test "blocks add up by node, with the least minimum and the greatest maximum" {
    { thread 1 10 1 3 50 && thread 2 20 2 2 70 && thread 3 30 3 4 60; } | passes table
    columns 3-8,11,12 6,60,9,6,2,70,12,9
}

@test "a process block leaves the thread blocks out" {
    { thread 1 10 1 && process 500 50 && thread 2 20 2; } | passes table
    columns 3,4 50,500
}

@test "blocks are found among other output, and lines of any length are passed over" {
    { echo 'built with -DKSTATS; a totcount; Thread 5 has no KSTATS' && repeated 3000000 x && echo && seq 99999 &&
        thread 1 10 1 && echo 'bad: 1 totc,' && repeated 2000000 y; } | warns '^kstats-sort: stdin:100006: ' table
    columns 3,4 1,10
}

@test "a real debug log gives its last snapshot" {
    exits 0 table "$DATA/kstats/debug-thread.log"
    [ "$(wc -l <out)" = 28 ]
}

@test "a node that cannot be read is a warning" {
    for line in 'a: 5 totc, 2 num,' 'a: 18446744073709551616 totc, 1 self,' ': 5 totc, 1 self,' $'a: 5\xc2\xa0totc, 1 self,' 'a: 5 totc'; do
        { process 9 1 && echo "$line"; } | warns 'stdin:4: .*cannot be read' table
        columns 2 thread_measured
    done
    lines 'thread_measured: 5 totc, 1 self,' '? ms, 3 ms out,x' | warns 'stdin:2: .*cannot be read' table
}

@test "a thread block that is never closed is a warning, and an empty one replaces nothing" {
    { thread 1 10 1 && echo 'Thread 1 KSTATS {'; } | warns 'stdin:5: this block is cut short' table
    columns 3,4 1,10
}

@test "a node that is repeated with no heading between is added up, with a warning" {
    { node thread_measured 10 1 && node thread_measured 20 2; } | warns 'stdin:3: .*repeated' table
    columns 3,4 3,30
}

@test "each file gets its own report, with a blank line between" {
    process 10 1 >one
    process 20 2 >two
    passes kstats-sort one two
    { kstats-sort one && echo && kstats-sort two; } | diff - out
    passes kstats-sort --csv one two
    columns 1,4 file,total_cycles one,10 two,20
}

@test "a file with no node is status 1, and the others are still read" {
    process 10 1 >log
    fails 'null: no kstats node: the input is empty' table /dev/null log
    columns 1 log
}

@test "--merge adds one run's threads up to its process" {
    passes table --merge "$DATA"/kstats/after-thread*.log
    cut -d, -f1-8 out | sort >threads
    passes table --merge "$DATA"/kstats/after*.log
    cut -d, -f1-8 out | sort | diff - threads
    grep -q '^merged,thread_measured,279968,78329657,' threads
}

@test "--merge adds up the processes of several runs" {
    process 10 1 >log
    passes table --merge log log
    columns 3,4 2,20
}

@test "under --merge a file with no node is a warning, unless all are so" {
    process 10 1 >log
    warns 'null: no kstats node' table --merge /dev/null log
    fails 'no kstats node in any file' table --merge /dev/null
}

@test "a sum that would overflow is an error" {
    { thread 1 18446744073709551615 1 && thread 2 1 1; } | fails overflows table
    prints
}

@test "a line that only resembles a heading or a node is passed over" {
    { lines 'Thread x KSTATS {' 'Thread 5 KSTATS' 'totc is a word' 'so is 5totc' && process 200 10; } >log
    passes table log
    columns 2,3 thread_measured,10
}

@test "a node has the first description that any thread gives" {
    {
        thread 1 200 10 | grep -v 'ms out'
        for tid in $(seq 2 60); do thread "$tid" 200 10 | sed "s/out,.*/out,from $tid/"; done
    } >log
    # Threads are added up in an order that differs from file to file.
    passes table log log log log
    columns 13 'from 2' 'from 2' 'from 2' 'from 2'
}

@test "--merge warns if the thread blocks that it leaves out measure more than the processes" {
    process 200 10 >process.log
    { thread 1 150 1 && thread 2 50 1; } >threads.log
    passes table --merge process.log threads.log
    thread 3 1 1 >other.log
    warns 'thread blocks were left out.*another run' table --merge process.log threads.log other.log
    columns 4 200
}

@test "a thread's time that falls from one block to the next is a warning" {
    { thread 1 150 1 && thread 1 149 1; } >one.log
    warns "thread's time falls.*one.log" table one.log
    { thread 1 149 1 && thread 1 150 1; } >one.log
    passes table one.log
}

@test "--merge adds up threads of the same id in different files" {
    thread 1 150 1 >one.log
    { thread 1 7 1 && thread 1 149 1; } >two.log
    passes table --merge one.log two.log
    columns 4 299
}

@test "a snapshot that the file's end cuts short counts only if its thread has no other" {
    { thread 1 100 1 && thread 1 150 1 | head -n 3; } | warns 'stdin:5: .*earlier one counts' table
    columns 4 100
    { thread 2 100 1 && thread 1 150 1 | head -n 3; } | warns 'nodes may be missing' table
    columns 4 250
}

@test "a minimum of 0 stands for none" {
    { thread 1 9 1 0 && thread 2 9 1 5 && thread 3 9 1 0 && thread 4 9 1 7; } | passes table
    columns 7 5
    { thread 1 9 1 0 && thread 2 9 1 0; } | passes table
    columns 7 0
}

@test "outliers above any counted time are named beside the report, which is no warning" {
    { process 9 1 && OUTLIERS=5 node a 1 1 && OUTLIERS=2034 node b 1 1; } >log
    warns 'log: b had 2034 ms of outliers' kstats-sort --strict log
    passes table log
    OUTLIERS=4 process 9 1 | passes kstats-sort
}
