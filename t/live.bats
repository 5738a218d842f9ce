#!/usr/bin/env bats
# Input that pauses, and signals. Each step waits for the one before it.

load helpers

# Starts a command on the FIFO ./in, which descriptor 5 then writes. Its id is in PID.
# A shell has its background jobs ignore SIGINT, and nohup SIGHUP. env undoes both.
start() {
    mkfifo in
    env --default-signal=INT,HUP "$@" <in >out 2>err 3>&- &
    PID=$!
    exec 5>in
}

# The same, with the output coming back on descriptor 6.
start_talking() {
    mkfifo out
    start "$@"
    exec 6<out
}

hears() {
    IFS= read -r -t 60 -u 6 line && [ "$line" = "$1" ]
}

# A write of more than a pipe and a read can hold returns only once all before it has been taken in.
wait_until_read() { yes "$(repeated 99 ' ')" | head -n 3000 >&5; }

dies_by() {
    local status=0
    wait "$PID" || status=$?
    [ $status = $((128 + $(kill -l "$1"))) ]
}

two_switches() { lines '1 0 switch i 0 R a 5' '3 0 switch a 5 R i 0' | dialect tracefs; }
one_more() { lines '7 0 switch i 0 R a 5' | dialect tracefs; }
pairs() { { echo '1 105' && seq 10 20 $((20 * $1)) | awk '{ print $1, 104; print $1 + 15, 105 }'; } | ft-records; }

@test "sched-timeline writes its rows while the input pauses" {
    start_talking sched-timeline --csv --no-header
    two_switches >&5
    hears 1000,2000,RUNNING,0,5,120,a
    one_more >&5
    hears 3000,4000,PREEMPTED,0,5,120,a
    exec 5>&-
    wait "$PID"
}

@test "sched-timeline writes its rows live from a perf.data in pipe mode, two rounds behind" {
    start_talking sched-timeline --csv --no-header
    lines '1 0 switch i 0 R a 5' '3 0 switch a 5 R i 0' round | perf-data pipe >&5
    hears 1000,2000,RUNNING,0,5,120,a
    kill -TERM "$PID"
    dies_by TERM
    never_says sched-timeline
}

@test "ft2csv writes its rows before 1,024 records have come" {
    start_talking ft2csv -q CXS
    pairs 10 >&5
    hears '10, 25, 15'
    exec 5>&-
    wait "$PID"
}

@test "pika-expand and pika2csv write their samples while the input pauses" {
    start_talking sh -c 'pika-expand | pika2csv --no-header'
    echo '<l><samples><sample id="1" t="5"/><sample id="2" t="6"/>' >&5
    hears 1,5,
    exec 5>&-
    wait "$PID"
}

@test "SIGTERM ends the input: the result is written, without the half line, and the program dies by it" {
    start sched-summary --csv --no-header
    two_switches >&5
    wait_until_read
    one_more | head -c -2 >&5
    kill -TERM "$PID"
    dies_by TERM
    columns 1-5 a,5,2000,1,0
    never_says sched-summary
}

@test "SIGTERM gives the result of every program that reads lines" {
    for program in $LINE_PROGRAMS; do
        use_program "$program"
        rm -f in
        start "${COMMAND[@]}"
        cat "$SAMPLE" >&5
        wait_until_read
        kill -TERM "$PID"
        dies_by TERM
        "${COMMAND[@]}" <"$SAMPLE" | cmp - out
    done
}

@test "SIGTERM within a record of a perf.data is no damage" {
    start_talking sched-timeline --csv --no-header
    lines '1 0 switch i 0 R a 5' '3 0 switch a 5 R i 0' round round '7 0 switch i 0 R a 5' | perf-data pipe | head -c -20 >&5
    hears 1000,2000,RUNNING,0,5,120,a
    kill -TERM "$PID"
    dies_by TERM
    never_says sched-timeline
}

@test "SIGTERM closes the document of pika-expand" {
    start pika-expand
    echo '<l><samples><marker/><sample>' >&5
    wait_until_read
    kill -TERM "$PID"
    dies_by TERM
    prints_bytes '<l><samples><marker /></samples></l>'
}

@test "on SIGINT a pipe is read to its end" {
    start sched-summary --csv --no-header
    two_switches >&5
    wait_until_read
    kill -INT "$PID"
    wait_until_read
    one_more >&5
    exec 5>&-
    dies_by INT
    columns 1-5 a,5,2000,1,1
}

@test "a signal that follows at once is the same request" {
    for second in INT TERM HUP; do
        rm -f in
        start sched-summary --csv --no-header
        two_switches >&5
        wait_until_read
        kill -INT "$PID"
        wait_until_read
        kill -$second "$PID"
        exec 5>&-
        dies_by INT
        columns 1-5 a,5,2000,1,0
    done
}

@test "a later signal ends the program at once" {
    start sched-summary
    two_switches >&5
    wait_until_read
    while kill -INT "$PID" 2>/dev/null; do sleep 0.2; done
    dies_by INT
    prints
}

@test "SIGHUP ends the input as SIGTERM does" {
    start sched-summary --csv --no-header
    two_switches >&5
    wait_until_read
    kill -HUP "$PID"
    dies_by HUP
    columns 1-5 a,5,2000,1,0
}

@test "a signal drops the round of a perf.data that was half read" {
    lines '1 0 switch a 5 R i 0' '3 0 switch i 0 R a 5' '4 0 switch a 5 R i 0' round round '28 0 switch i 0 R a 5' | perf-data pipe | head -c -8 >stream
    start sched-summary --csv --no-header
    # A hardware trace that is larger than a pipe shows when all before it has been read.
    { cat stream && printf '\107\0\0\0\0\0\20\0\0\0\10\0\0\0\0\0' && repeated 400000 x; } >&5
    kill -TERM "$PID"
    dies_by TERM
    columns 5,7 1,2000
    never_says sched-summary
}

@test "sched-blame --over writes its rows while the input pauses, though another CPU is silent" {
    start_talking sched-blame --over 0 --csv --no-header
    { lines '1 1 switch x 9 S i 0' | dialect tracefs && two_switches && one_more; } >&5
    hears 3000,4000,PREEMPTED,5,120,a,4000,0,0,,idle,,
    echo 'CPU:1 [LOST 1 EVENTS]' >&5
    exec 5>&-
    wait "$PID"
    says 'may be false'
}

@test "SIGINT ends the input of a device" {
    mkfifo err
    start ft2csv -l --byte-order little /dev/zero
    exec 6<err
    read -r -u 6
    kill -INT "$PID"
    dies_by INT
    prints 0
}

@test "Ctrl-C on a pipeline loses no row" {
    mkfifo between
    env --default-signal=INT colstats --csv --no-header 3 <between >result 3>&- &
    second=$!
    ln -s between out
    start ft2csv -q CXS
    pairs 60000 >&5
    kill -INT "$PID" $second
    exec 5>&-
    dies_by INT
    PID=$second dies_by INT
    [ "$(cut -d, -f1,2 result)" = 60000,15 ]
}

@test "after a signal no further file is opened" {
    lines x 100 >later
    start colstats --csv --no-header x - later
    lines x 7 >&5
    wait_until_read
    kill -TERM "$PID"
    dies_by TERM
    columns 1,2 1,7
}

@test "a SIGINT that was ignored stays ignored" {
    start env --ignore-signal=INT colstats --csv --no-header x
    lines x 7 >&5
    wait_until_read
    kill -INT "$PID"
    exec 5>&-
    wait "$PID"
    columns 1,2 1,7
}

@test "input and output that another program left non-blocking are waited for" {
    # dd sets the flag on the descriptors that it shares with the program.
    start_talking sh -c 'dd count=0 iflag=nonblock oflag=nonblock status=none && exec sched-timeline --csv --no-header'
    two_switches >&5
    hears 1000,2000,RUNNING,0,5,120,a
    seq 10 9999 | awk '{ print $1, 0, "switch", $1 % 2 ? "a 5 R i 0" : "i 0 R a 5" }' | dialect tracefs >&5 3>&- &
    exec 5>&-
    # The shell reads a byte at a time, so the pipe fills.
    [ "$(bash -c 'n=0; while read -r _; do n=$((n + 1)); done; echo $n' <&6)" = 9990 ]
    wait "$PID"
}

@test "sched-cycles writes its rows while the input pauses" {
    start_talking sched-cycles --csv --no-header
    loops seed=1 periods=4 cpus=1 truth=truth | dialect tracefs >&5
    for row in $(head -n 3 truth); do hears "$row"; done
    exec 5>&-
    hears "$(tail -n 1 truth)"
    wait "$PID"
}
