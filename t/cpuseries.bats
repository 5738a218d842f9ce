#!/usr/bin/env bats

load helpers

dtrace() { lines wall_nsec,op,cpu_nsec,execname "$@" >table; }
timeline() { lines start_nsec,duration_nsec,state,task "$@" >table; }
series() { cpuseries --no-header "$@" table; }

@test "each interval that has a slice gets the running total" {
    dtrace 0,START,,a 250000000,SCHED,7,a 349999999,SCHED,5,a 350000000,SCHED,1,a 900000000,SCHED,0,a
    passes cpuseries table
    prints wall,cpu 0.3,12.0 0.4,13.0 0.9,13.0
}

@test "the sample gives the series that it is known to" {
    passes cpuseries "$DATA/dtrace.csv"
    [ "$(head -n 3 out | xargs)" = 'wall,cpu 0.0,39985557.0 0.1,124552691.0' ]
}

@test "only SCHED rows are slices" {
    dtrace 0,START,,a 1,READ,,a 2,WRITE,,a 3,SCHED,7,a 4,EXIT,900,a
    passes series
    prints 0.0,7.0
}

@test "a row of an unknown kind is a warning" {
    dtrace 0,SCHED,7,a 1,SCHED.,5,a
    warns 'table:3: .*unknown kind.*SCHED\.' series
    prints 0.0,7.0
}

@test "a row with an empty kind is a warning too" {
    dtrace 0,SCHED,7,a 1,,5,a
    warns 'table:3: .*unknown kind' series
    prints 0.0,7.0
}

@test "a clock of 19 digits is exact" {
    dtrace 1519300491400000001,START,,a 1519300491450000000,SCHED,1,a 1519300491450000001,SCHED,2,a
    passes series
    prints 0.0,1.0 0.1,3.0
}

@test "a time that differs from the one before in any one digit is read whole" {
    local first=1111111111111111111 place
    for place in {0..18}; do
        dtrace "$first,START,,a" "${first:0:place}2${first:place+1},SCHED,1,a"
        passes series --interval 1ns
        [ "$((10#$(cut -d, -f1 out | tr -d .)))" = $((10 ** (18 - place))) ]
    done
    dtrace "${first:1},START,,a" "$first,SCHED,1,a"
    passes series
    prints 1000000000.0,1.0
}

@test "a bad time is passed over, however like the one before" {
    local time
    for time in 92233720368000000x0 9223372036x00000000 9223372036854775808; do
        dtrace 9223372036800000000,SCHED,1,a $time,SCHED,2,a $time,SCHED,4,a
        warns "table:3: .*cannot be read exactly.*$time" series
        prints 0.0,1.0
    done
}

@test "earlier rows get negative times, halves go away from zero, and there is no -0.0" {
    dtrace 1000000000,SCHED,1,a 950000000,SCHED,2,a 950000001,SCHED,4,a -2000000000,SCHED,8,a
    passes series
    prints -3.0,8.0 -0.1,10.0 0.0,15.0
}

@test "sched-timeline's running rows are slices that end after their duration" {
    timeline 0,100000000,WOKEN,a 100000000,200000000,RUNNING,a 0,900000000,SLEEPING_UNINTERRUPTIBLY,b
    passes series
    prints 0.2,200000000.0
}

@test "--origin sets time 0" {
    dtrace 5000000000,SCHED,1,a
    passes series --origin 0
    prints 5.0,1.0
    passes series --origin 7000000000
    prints -2.0,1.0
}

@test "--interval takes four units, and wall gets the decimals that it needs" {
    dtrace 0,START,,a 3000000000,SCHED,1,a
    for pair in 1s=3.0 2s=4.0 250ms=3.00 0.5s=3.0 10us=3.00000 7ns=3.000000003; do
        passes series --interval "${pair%=*}"
        prints "${pair#*=},1.0"
    done
    for bad in 100 0s -1s 1.5ns 1min 1e10s; do misused 'such as 250ms' cpuseries --interval $bad; done
}

@test "--rate shares a slice among its intervals, and idle ones get a row" {
    timeline 50,270,RUNNING,a 100,100,RUNNING,b 500,1,RUNNING,a 900,0,RUNNING,a
    passes cpuseries --rate --origin 0 --interval 100ns table
    prints wall,cpus 0.0000000,0.5000 0.0000001,2.0000 0.0000002,1.0000 0.0000003,0.2000 0.0000004,0.0000 0.0000005,0.0100
}

@test "--rate rounds half up, and reaches back before time 0" {
    dtrace 0,SCHED,5000,a 100000000,SCHED,4999,a
    passes series --rate
    prints -0.1,0.0001 0.0,0.0000
}

@test "--by makes a series for each value, sorted bytewise" {
    dtrace 0,SCHED,1,b 0,SCHED,2,a 100000000,SCHED,4,b 0,SCHED,8,B 0,EXIT,8,c
    passes cpuseries --by execname table
    prints wall,cpu,group 0.0,8.0,B 0.0,2.0,a 0.0,1.0,b 0.1,5.0,b
}

@test "20,000 series in no order get their own slices" {
    awk 'BEGIN {
        print "wall_nsec,op,cpu_nsec,pid"
        for (i = 0; i < 50000; i++) { pid = i * 7919 % 20000; print "0,SCHED," i "," pid; sum[pid] += i }
        for (pid in sum) print "0.0," sum[pid] ".0," pid >"sums" }' >table
    passes cpuseries --no-header --by pid table
    diff <(sort sums) <(sort out)
}

@test "--by with --rate has a zero row after each stretch" {
    timeline 0,2000000000,RUNNING,a 9000000000,500000000,RUNNING,a 0,0,RUNNING,b
    passes cpuseries --tsv --rate --by task --origin 0 --interval 1s table
    prints $'wall\tcpus\tgroup' $'0.0\t1.0000\ta' $'1.0\t1.0000\ta' $'2.0\t0.0000\ta' $'9.0\t0.5000\ta' $'10.0\t0.0000\ta'
}

@test "dtrace's messages are passed over, with the first line's number" {
    lines 'dtrace: system integrity protection is on, some features will not be available' '' \
        wall_nsec,op,cpu_nsec 0,SCHED,1 'dtrace: 12 drops on CPU 1' '' 'dtrace: 3 drops on CPU 0' 1,SCHED,2 >table
    warns 'table:5: .*2 times, first: "dtrace: 12 drops' series
    says 'table:1: a line above the header'
    prints 0.0,3.0
}

@test "a number that cannot be read exactly is named, and the good rows are kept" {
    for bad in 1.5193E+18 1.5 12.000 abc 9223372036854775808 1.00000000000000000000001; do
        dtrace 0,SCHED,1,a "$bad,SCHED,2,a" 2.0,SCHED,4,a
        warns 'table:3: ' series
        grep -qF "\"$bad\"" err
        prints 0.0,5.0
    done
}

@test "a duration that is missing, negative or past the clock's end is a bad row" {
    timeline 0,1,RUNNING,a 1,,RUNNING,a 1,-1,RUNNING,a 9223372036854775807,1,RUNNING,a
    warns '3 times' series
    prints 0.0,1.0
}

@test "a missing column is status 1, and is named" {
    lines wall_nsec,op | fails 'no column "cpu_nsec"' cpuseries
    prints
    lines duration_nsec,state | fails 'no column "start_nsec"' cpuseries
    lines wall_nsec,op,cpu_nsec | fails 'no column "task"' cpuseries --by task
}

@test "empty input gives the header alone" {
    warns empty cpuseries --strict /dev/null
    prints wall,cpu
}

@test "a stray time stamp costs nothing" {
    dtrace 0,SCHED,1,a 1519300491400000000,SCHED,2,a
    passes series
    prints 0.0,1.0 1519300491.4,3.0
    passes series --rate --by execname
    [ "$(wc -l <out)" = 4 ]
}

@test "a --rate of more than ten million rows is refused, naming the line" {
    dtrace 0,SCHED,1,a 1519300491400000000,SCHED,2,a
    fails 'table:3: .*ten million rows' series --rate
    timeline 0,6000000,RUNNING,a 0,6000001,RUNNING,b
    fails 'table:3: .*ten million rows' series --rate --by task --interval 1ns
    prints
}

@test "a total that would overflow, or a time out of reach, is an error that keeps the rest" {
    dtrace 0,SCHED,9223372036854775807,a 0,SCHED,9223372036854775807,a 0,SCHED,2,a
    fails 'table:4: .*overflows' series
    prints 0.0,18446744073709551614.0
    dtrace 0,SCHED,1,a 9000000000000000000,SCHED,1,a
    fails 'table:3: .*250 years' series
    prints 0.0,1.0
}

@test "--rate reaches back to a row that comes late, but not out of reach" {
    dtrace 1000000000,SCHED,50000000,a 900000000,SCHED,25000000,a 1000000000,SCHED,9000000000000000000,a
    fails 'table:4: .*250 years' series --rate
    prints -0.2,0.2500 -0.1,0.5000
}

@test "a --rate that many groups take past the limit gives the count and an interval that fits, and blames no line" {
    { echo start_nsec,duration_nsec,state,cpu && seq 512 | sed 's/^/0,2400000000000,RUNNING,/'; } >table
    fails '^cpuseries: table: --rate would write 12288512 rows.*use --interval 200ms$' series --rate --by cpu
    prints
}

@test "the interval that is offered counts each group's last row" {
    { echo start_nsec,duration_nsec,state,cpu && seq 1000 | sed 's/^/0,2000000000000,RUNNING,/'; } >table
    fails 'use --interval 500ms$' series --rate --by cpu --origin 0
}

@test "--state makes the rows of other states the slices" {
    lines start_nsec,duration_nsec,state 0,2000,WOKEN 0,1000,PREEMPTED 0,2000,RUNNING 0,500,SLEEPING_UNINTERRUPTIBLY >table
    passes cpuseries --no-header --rate --origin 0 --interval 1us --state delayed table
    prints 0.000000,2.0000 0.000001,1.0000
    passes cpuseries --no-header --rate --origin 0 --interval 1us --state Sleeping,running table
    prints 0.000000,1.5000 0.000001,1.0000
}

@test "--state takes the names of sched-timeline, and only its table" {
    misused 'state takes' cpuseries --state idle
    lines wall_nsec,op,cpu_nsec 0,READ,7 | fails 'has no states' cpuseries --state woken
}

@test "rows but no slice get a message that names the state wanted" {
    lines start_nsec,duration_nsec,state 0,2000,WOKEN | warns 'state is RUNNING.*--state' cpuseries --strict
    lines start_nsec,duration_nsec,state 0,2000,RUNNING | warns 'is WOKEN or PREEMPTED' cpuseries --state delayed
    lines start_nsec,duration_nsec,state | passes cpuseries
}

@test "--rate does not add up traces that overlap in time" {
    lines start_nsec,duration_nsec,state,cpu,file 0,10,RUNNING,0,a 50,10,RUNNING,0,c 20,10,RUNNING,0,a 29,10,RUNNING,0,b >table
    fails '"a" and "b" overlap.*--by file' cpuseries --rate table
    prints
    fails overlap cpuseries --rate --by cpu table
    passes cpuseries --rate --by FILE table
    passes cpuseries table
    sed -i s/^29/30/ table
    passes cpuseries --rate table
}
