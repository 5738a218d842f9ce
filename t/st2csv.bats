#!/usr/bin/env bats
# Records are TYPE CPU PID JOB A B: 3 is a release, 5 and 6 a switch to and away, and 7 a completion.

load helpers

# Task a, 5, has a period of 100, and its job 2 is released at 1,000.
records() { lines '1 0 5 0 a' '2 0 5 0 100' '3 0 5 2 1000 1100' "$@" | st-records >trace; }
rows() { st2csv --no-header "$@" trace; }

@test "a job has its response, lateness, CPU time and outcome" {
    records '5 0 5 2 1010' '7 0 5 2 1040 61'
    passes st2csv trace
    prints release_nsec,deadline_nsec,response_nsec,lateness_nsec,ran_nsec,preemptions,migrations,outcome,forced,job,period_nsec,pid,task \
        1000,1100,40,-60,30,0,0,met,1,2,100,5,a
}

@test "a job that ends at its deadline has met it, and one that does not end is unfinished" {
    for case in '7 0 5 2 1100 2=100,0,1,0,0,met,0' '7 0 5 2 1101 2=101,1,1,0,0,missed,0' '5 0 5 2 1100=,,,0,0,unfinished,'; do
        records "${case%=*}"
        passes rows
        columns 3-9 "${case#*=}"
    done
}

@test "preemptions and migrations count between the release and the end" {
    records '6 0 5 2 990' '5 0 5 2 1001' '6 0 5 2 1010' '5 0 5 2 1020' '5 1 5 2 1030' '6 0 5 2 1030' '7 1 5 2 1050 2' '6 1 5 2 1051' '5 1 5 2 1052'
    passes rows
    columns 6,7 2,1
}

@test "the files are one trace, in any order, and a release that is logged twice counts once" {
    records '3 1 5 2 1000 1100' '3 0 4 9 1000 1200' '3 0 6 1 900 1200'
    lines '7 1 5 2 1040 2' '1 1 4 0 b' | st-records >other
    touch empty
    passes rows other empty
    columns 1,3,11-13 900,,,6, 1000,,,4,b 1000,40,100,5,a
    cat trace other | st2csv --no-header | cmp - out
}

@test "a job that was already due has a row, though no release" {
    records '7 0 5 2 1250 2' '7 0 5 3 1260 2' '5 0 5 4 1270'
    passes rows
    columns 1-3,8,10 1000,1100,250,missed,2 1100,1200,160,missed,3 1200,1300,,unfinished,4
    records '7 0 5 2 1100 2' '7 0 5 3 1110 2'
    passes rows
    columns 3 100 10
}

@test "a completion that has no release is a warning" {
    records '7 0 5 2 1099 2' '7 0 5 3 1150 2' '7 0 6 3 1150 2'
    warns '\(2\); give all the files' rows
    columns 10 2
}

@test "a job whose task is switched after its deadline never completed" {
    records '5 0 5 2 1010' '6 0 5 2 1101'
    warns 'job 2 of pid 5 never completed' rows
}

@test "one stale CPU time empties that column throughout" {
    records '7 0 5 2 1040 80' '3 0 5 3 1100 1200' '7 0 5 3 1150 302'
    warns 'ran_nsec is empty' rows --strict
    columns 3,5 40, 50,
}

@test "generated jobs have the rows that their generator knows" {
    for seed in 1 2 3; do
        jobs_of seed=$seed jobs=700 tasks=3 longest=15000 truth=truth | sort -R --random-source="$GSN_EDF" | st-records >trace
        passes rows
        [ "$(grep -c missed out)" -gt 100 ]
        sort -t, -k1,1n -k12,12n truth | diff - out
    done
}

@test "--timeline has a row from each switch to a task until it leaves, in that job or the next" {
    records '5 0 5 2 1010' '6 0 5 3 1040' '6 0 5 3 1045' '5 1 5 3 1050' '6 1 6 3 1060' '5 1 5 3 1070' '6 1 5 5 1080'
    passes st2csv --timeline --tsv trace
    prints $'start_nsec\tduration_nsec\tstate\tcpu\ttid\tprio\ttask' $'1010\t30\tRUNNING\t0\t5\t\ta'
}

@test "a name of 16 bytes stays text" {
    records $'1 0 5 0 =a,"\e5678901234567'
    passes rows
    [ "$(cut -d, -f13- out)" = "\"'=a,\"\"\\x1b56789012345\"" ]
}

@test "a cut file keeps its whole records" {
    records '7 0 5 2 1040 2' '3 0 5 3 1100 1200'
    head -c -5 trace | warns 'stdin: byte 96: .*cut short' st2csv --no-header
    columns 3 40
}

@test "text, random bytes, an overhead trace, another byte order and no release are status 1" {
    echo hello | fails 'not a schedule trace: the input is text' st2csv
    gzip <"$GSN_EDF" | tail -c 4000 | fails 'not a schedule trace' st2csv
    fails 'not a schedule trace.*ft2csv' st2csv "$GSN_EDF"
    jobs_of seed=1 jobs=9 tasks=1 longest=100 | st-records big | fails big-endian st2csv
    lines '5 0 5 2 1010' | st-records | fails 'no job is released.*ft2csv' st2csv
    fails st2csv ft2csv CXS "$DATA/schedule.bin"
}

@test "a file that only begins as a schedule trace gives no rows, and the others do" {
    records
    lines '3 0 6 2 1000 1100' | st-records | cat - "$GSN_EDF" "$GSN_EDF" >mixed
    fails 'mixed: not a schedule trace' rows mixed
    columns 12 5
}
