#!/usr/bin/env bats

load helpers

# records RECORD ...: a current trace in ./trace. The ends that come first keep the rest from being skipped.
records() { lines '1 11' '1 31' '1 41' '1 101' '1 105' "$@" | ft-records >trace; }
classic() { lines '1 31' '1 101' '1 105' "$@" | ft-records classic >trace; }
counts() { says "^$1 *: +$2\$"; }

@test "a pair gives its start, end and duration" {
    records '100 104' '130 105'
    passes ft2csv -q CXS trace
    prints '100, 130, 30'
}

@test "a real recording gives the rows and counters that it is known to have" {
    exits 0 ft2csv CXS "$GSN_EDF"
    [ "$(head -n 1 out)" = '13832216788, 13832416780, 199992' ]
    counts Total 2400
    counts Complete "$(wc -l <out)"
}

@test "both layouts and both byte orders are told from the data" {
    for format in '' big classic 'classic big'; do
        read -ra words <<<"$format"
        lines '1 105' '5000000000 104 pid=7' '5000000030 105 pid=9' '77 208' | ft-records "${words[@]}" >trace
        passes ft2csv -q CXS trace
        prints '5000000000, 5000000030, 30'
        passes ft2csv -q RELEASE_LATENCY trace
        prints '0, 0, 77'
    done
}

@test "the irq flag and the task's type are read in either byte order" {
    lines '1 105' '10 104' '20 105 irq' '30 104 be' '40 105 be' '50 104' '60 105' | ft-records big >trace
    exits 0 ft2csv CXS trace
    prints '50, 60, 10'
    counts Interrupted 1
    counts 'Non RT' 1
}

@test "pids that vary make a trace current, but the top of a latency does not" {
    lines '1 105' "$((7 << 48 | 10)) 104" "$((7 << 48 | 30)) 105" | ft-records classic >trace
    passes ft2csv -q CXS trace
    prints '10, 30, 20'
    lines '1 105' "$((7 << 48)) 208" | ft-records classic >trace
    passes ft2csv -q 208 trace
    prints "0, 0, $((7 << 48))"
}

@test "only the first 1,024 records tell the layout" {
    { yes '1 105' | head -n 1024 && lines "$((1 << 48)) 104" "$((1 << 48 | 5)) 105"; } | ft-records classic >trace
    passes ft2csv -q CXS trace
    prints "$((1 << 48)), $((1 << 48 | 5)), 5"
}

@test "--layout overrides a guess, which a short trace warns of" {
    lines "$((7 << 48 | 1)) 105" "$((7 << 48 | 10)) 104" "$((7 << 48 | 30)) 105" | ft-records classic >trace
    warns 'give --layout' ft2csv -q CXS trace
    passes ft2csv -q --layout=current CXS trace
    prints '10, 30, 20'
    passes ft2csv -q --layout=classic CXS trace
    prints "$((7 << 48 | 10)), $((7 << 48 | 30)), 20"
}

@test "--byte-order settles a trace of one record, or of holes" {
    lines '77 208' | ft-records big >trace
    warns 'give --byte-order' ft2csv -q 208 trace
    passes ft2csv -q --byte-order=big 208 trace
    prints '0, 0, 77'
    lines '1 208' '2 208 hole' '3 208 hole' | ft-records >trace
    fails 'not a Feather-Trace overhead trace.*schedule trace' ft2csv 208 trace
    warns 'do not rise' ft2csv -q --byte-order=little 208 trace
    prints '0, 0, 1' '0, 0, 2' '0, 0, 3'
}

@test "a trace may begin with the bytes of gzip" {
    lines "$((0x8b1f)) 105" '50000 104' '50030 105' | ft-records >trace
    passes ft2csv -q CXS trace
    prints '50000, 50030, 30'
}

@test "an event is a name in any case, with or without _START, or a number" {
    records '100 104' '130 105'
    for event in cxs CXS_START Cxs_start 104; do
        passes ft2csv -q $event trace
        prints '100, 130, 30'
    done
}

@test "an end and an unknown event are usage errors that say what would do" {
    misused 'ask for CXS' ft2csv CXS_END
    misused '104abc.*such as SCHED' ft2csv 104abc
    misused 'up to 255' ft2csv 256
    misused 'name an EVENT' ft2csv
}

@test "options that do not fit are usage errors" {
    misused '"abc"' ft2csv -o abc CXS
    misused '0 to 255' ft2csv -a 256 CXS
    misused 'whole number' ft2csv -s -1 CXS
    misused 'little or big' ft2csv --byte-order=middle CXS
    misused 'go with --all' ft2csv --mhz 2600 CXS
    misused 'go with --all' ft2csv --tsv CXS
    misused 'above 0' ft2csv --all --mhz 0
    misused 'a clock' ft2csv --all --mhz 1e-12
    misused 'one EVENT' ft2csv --all -r
    misused 'do not go together' ft2csv -l --all
    misused 'do not go together' ft2csv --all -l
}

@test "every event has its name in its own layout" {
    both='100 SCHED 102 SCHED2 104 CXS 106 RELEASE 110 TICK 120 PLUGIN_SCHED 130 PLUGIN_TICK
        140 ENTER_NP 150 EXIT_NP 190 SEND_RESCHED'
    old='160 SRP_UP 162 SRP_DOWN 170 PI_UP 172 PI_DOWN 180 FIFO_UP 182 FIFO_DOWN 200 PCP_UP 202 PCP1_DOWN
        206 PCP2_DOWN 210 DPCP_INVOKE 212 DPCP_AGENT1 214 DPCP_AGENT2 220 MPCP_UP 222 MPCP_DOWN 240 SRPT'
    new='10 SYSCALL_IN 20 SYSCALL_OUT 30 LOCK 32 READ_LOCK 40 UNLOCK 42 READ_UNLOCK 108 XCALL
        112 QUANTUM_BOUNDARY 114 SCHED_TIMER 192 SEND_XCALL'
    for layout in classic current; do
        if [ $layout = classic ]; then echo "$both $old"; else echo "$both $new"; fi | xargs -n 2 >events
        awk '{ print 1, $1 }' events | ft-records $layout | passes ft2csv -l
        awk '{ print $2 "_START" }' events | diff - out
    done
}

@test "a name of the other layout is not present, whatever has its number" {
    records '5 200'
    warns 'PCP_UP is not present' ft2csv PCP_UP trace
    prints
    counts Skipped 6
}

@test "-l lists events in order of first appearance" {
    lines '1 101' '1 208' '1 38' '1 100' '1 101' '1 77' '1 209' '1 39' | ft-records | passes ft2csv -l
    prints SCHED_END RELEASE_LATENCY LOCK_SUSPEND SCHED_START 77 TIMER_LATENCY LOCK_RESUME
}

@test "records before the first end are skipped" {
    lines '1 100' '10 104' '20 105' '30 104' '40 105' | ft-records | exits 0 ft2csv CXS
    prints '30, 40, 10'
    counts Skipped 2
}

@test "a single skips nothing, and counts only if it is real-time, even with -b" {
    records '7 209' '8 209 be' '9 251'
    exits 0 ft2csv -b TIMER_LATENCY trace
    prints '0, 0, 7'
    counts Skipped 0
    counts 'Non RT' 1
    passes ft2csv -q 251 trace
    prints '0, 0, 9'
}

@test "-a avoids a CPU and -o takes only one" {
    records '10 104' '20 105' '30 104 cpu=1' '45 105 cpu=1' '6 208 cpu=1'
    exits 0 ft2csv -a 0 CXS trace
    prints '30, 45, 15'
    counts Avoided 1
    passes ft2csv -q -o 0 CXS trace
    prints '10, 20, 10'
    exits 0 ft2csv -o 0 208 trace
    counts Avoided 1
}

@test "rows come in the order of their starts" {
    records '10 104' '11 104 cpu=1' '12 104 cpu=2' '13 104 cpu=3' '14 105 cpu=3' '15 105 cpu=1' '16 104 cpu=2' '17 105'
    exits 0 ft2csv CXS trace
    prints '10, 17, 7' '11, 15, 4' '13, 14, 1'
    counts Incomplete 2
}

@test "rows behind a start that never ends come out at the end" {
    records '10 104 cpu=1' '20 104' '25 105'
    exits 0 ft2csv CXS trace
    prints '20, 25, 5'
    counts Incomplete 1
}

@test "a hole makes open starts incomplete, but not in a classic trace" {
    records '10 104' '20 105 hole' '30 30' '40 31 hole'
    exits 0 ft2csv CXS trace
    counts Incomplete 1
    exits 0 ft2csv LOCK trace
    counts Incomplete 1
    classic '10 104' '20 105 hole'
    passes ft2csv -q CXS trace
    prints '10, 20, 10'
}

@test "by CPU, other records are passed over and counted, unless -i is given" {
    records '10 104' '11 100' '12 100 cpu=1' '13 101' '20 105'
    exits 0 ft2csv CXS trace
    prints '10, 20, 10'
    counts Interleaved 2
    exits 0 ft2csv -i CXS trace
    counts Incomplete 1
    counts Interleaved 0
}

@test "by CPU, an irq on the way or on the end interrupts, unless -x is given" {
    records '10 104' '11 100 irq' '20 105' '30 104' '40 105 irq' '50 104 irq' '51 100 cpu=1 irq' '60 105'
    exits 0 ft2csv CXS trace
    prints '50, 60, 10'
    counts Interrupted 2
    passes ft2csv -q -x CXS trace
    prints '10, 20, 10' '30, 40, 10' '50, 60, 10'
}

@test "a second start makes the first incomplete, even with an irq" {
    records '10 104' '20 104 irq' '30 105'
    exits 0 ft2csv CXS trace
    prints '20, 30, 10'
    counts Incomplete 1
}

@test "one real-time record of the two is enough, and -b needs none" {
    records '10 104 be' '20 105' '30 104' '40 105 be' '50 104 be' '60 105 be'
    exits 0 ft2csv CXS trace
    prints '10, 20, 10' '30, 40, 10'
    counts 'Non RT' 1
    exits 0 ft2csv -b CXS trace
    counts Complete 3
}

@test "a current duration that is not positive is incomplete" {
    records '10 104' '10 105' '30 104' '20 105'
    exits 0 ft2csv CXS trace
    counts Incomplete 2
}

@test "a classic duration that is negative or above 2,700,000 is filtered" {
    classic '10 104' '10 105' '30 104' '20 105' '100 104' '2700100 105' '100 104' '2700101 105'
    exits 0 ft2csv CXS trace
    prints '10, 10, 0' '100, 2700100, 2700000'
    counts Filtered 2
    exits 0 ft2csv --max 0 CXS trace
    counts Filtered 1
}

@test "--max bounds a current trace, by CPU and by pid" {
    records '10 104' '20 105' '30 104' '41 105' '50 30' '61 31'
    exits 0 ft2csv --max 10 CXS trace
    prints '10, 20, 10'
    counts Filtered 1
    exits 0 ft2csv --max 10 LOCK trace
    counts Filtered 1
}

@test "events below 100 pair by pid, whatever the task's type" {
    records '10 30 pid=1 be' '11 30 pid=2' '20 31 pid=1 cpu=1 be' '25 31 pid=2'
    passes ft2csv -q -i LOCK trace
    prints '10, 20, 10' '11, 25, 14'
}

@test "-e pairs by CPU and -p by pid; classic traces always pair by CPU" {
    records '10 30 pid=1' '20 31 pid=2' '30 104 pid=3' '45 105 pid=3 cpu=1'
    passes ft2csv -q -e LOCK trace
    prints '10, 20, 10'
    passes ft2csv -q -p CXS trace
    prints '30, 45, 15'
    classic '10 30' '15 31 cpu=1' '20 31'
    passes ft2csv -q -p 30 trace
    prints '10, 20, 10'
}

@test "by pid, an irq on the task's CPU interrupts it, and one elsewhere does not" {
    records '10 30 pid=1' '11 100 pid=2 irq' '20 31 pid=1' '30 30 pid=1' '31 100 cpu=1 irq' '40 31 pid=1' \
        '50 30 pid=1' '60 31 pid=1 irq'
    exits 0 ft2csv LOCK trace
    prints '30, 40, 10'
    counts Interrupted 2
    exits 0 ft2csv -x LOCK trace
    counts Complete 3
}

@test "by pid, any other record of the task, or time running backwards, is incomplete" {
    records '10 30' '11 100' '20 31' '30 30' '29 31' '40 30' '39 38' '50 30' '51 38' '50 39' '60 30' '61 38' '62 31'
    exits 0 ft2csv LOCK trace
    counts Incomplete 5
}

@test "a suspension stops the clock, and the scheduler's records within it are passed over" {
    records '10 30' '15 38' '16 100 irq' '17 101' '90 39 cpu=1 irq' '91 100 pid=2 irq' '93 31 cpu=1'
    passes ft2csv -q LOCK trace
    prints '10, 93, 8'
}

@test "after a suspension, interrupts count on the task's new CPU" {
    records '10 30' '15 38' '90 39 cpu=1' '91 100 pid=2 cpu=1 irq' '93 31 cpu=1'
    exits 0 ft2csv LOCK trace
    counts Interrupted 1
}

@test "a real recording keeps the LOCK samples that were suspended" {
    exits 0 ft2csv LOCK "$DATA/locks.bin"
    counts Incomplete 0
    [ "$(awk -F, '$3 < $2 - $1' out | wc -l)" -gt 10 ]
}

@test "below 30 there is no suspension, and the duration must be positive" {
    records '10 10' '11 38' '12 39' '13 11' '20 10' '20 11' '30 30' '30 31'
    exits 0 ft2csv SYSCALL_IN trace
    counts Incomplete 2
    passes ft2csv -q LOCK trace
    prints '30, 30, 0'
}

@test "-s passes over a task's records near the start, and an end counts at any distance" {
    records '10 40' '11 38' '15 39' '16 100 pid=2' '20 41' '30 40' '31 100 pid=2' '32 100 pid=2' '33 100' '40 41' \
        '50 40' '50 41'
    exits 0 ft2csv -s 2 UNLOCK trace
    prints '10, 20, 10'
    counts Incomplete 2
}

@test "with -s one end closes every start of its task" {
    records '10 40' '12 40' '13 100' '20 41'
    passes ft2csv -q -s 5 UNLOCK trace
    prints '10, 20, 10' '12, 20, 8'
}

@test "the counters are those of each layout's own program" {
    records '10 104' '20 105'
    exits 0 ft2csv CXS trace
    printf '%-12s: %10d\n' Total 7 Skipped 4 Avoided 0 Complete 1 Incomplete 0 'Non RT' 0 Interleaved 0 \
        Interrupted 0 | diff - err
    classic '10 104' '20 105'
    exits 0 ft2csv CXS trace
    printf '%-12s: %10d\n' Total 5 Skipped 2 Complete 1 Incomplete 0 Filtered 0 'Non RT' 0 Interleaved 0 | diff - err
    exits 0 ft2csv -a 0 CXS trace
    counts Avoided 1
    exits 0 ft2csv -o 1 CXS trace
    counts Avoided 1
}

@test "an absent event is a warning that lists those that are there" {
    records '10 104' '20 105' '5 208'
    warns 'TICK is not present; the trace has CXS, RELEASE_LATENCY$' ft2csv TICK trace
    records
    warns 'has no start' ft2csv TICK trace
}

@test "an empty file is normal, even under --strict" {
    warns empty ft2csv --strict CXS /dev/null
    counts Total 0
    prints
}

@test "a partial last record is a warning with its place" {
    records '10 104' '20 105'
    printf abc >>trace
    warns 'trace: byte 112: .*partial' ft2csv -q CXS trace
    prints '10, 20, 10'
}

@test "starts with no end anywhere are a warning" {
    records '10 20'
    warns 'no end anywhere.*SYSCALL_OUT' ft2csv SYSCALL_OUT trace
}

@test "a start stamped 0 is printed, with a warning" {
    records '0 10' '500 11' '0 40' '600 41'
    warns 'stamped 0.*rows: 1' ft2csv SYSCALL_IN trace
    prints '0, 500, 500'
    warns 'stamped 0.*rows: 2' ft2csv --all trace
}

@test "-r writes native floats" {
    records '10 104' '13 105'
    passes ft2csv -q -r CXS trace
    [[ $(od -An -tx1 out) =~ ^\ (00\ 00\ 40\ 40|40\ 40\ 00\ 00)$ ]]
}

@test "time stamps are right where their upper digits change" {
    classic '99999999 104' '100000000 105' '199999998 104' '200000001 105' '5 104' '9 105' \
        '18446744073709551610 104' '18446744073709551615 105'
    passes ft2csv -q --layout classic CXS trace
    prints '99999999, 100000000, 1' '199999998, 200000001, 3' '5, 9, 4' \
        '18446744073709551610, 18446744073709551615, 5'
}

@test "durations are right at every length" {
    awk 'BEGIN { for (n = 0; n <= 10001; n++) print n; print 99999999; print 100000000 }' >durations
    awk 'BEGIN { print 1, 105 } { print 5, 104; print 5 + $1, 105 }' durations | ft-records classic >trace
    passes ft2csv -q --layout classic --max 0 CXS trace
    awk '{ print $3 }' out | diff - durations
}

@test "time stamps and durations are as right after thousands of rows, when a table gives their digits" {
    awk 'BEGIN { for (n = 0; n < 22004; n++) {
        start = n * 100010007 % 700000001 + (n % 3 ? 0 : 99999000); if (n % 5) start = last + 9973
        last = start + n % 10002; printf "%d, %d, %d\n", start, last, last - start } }' >wanted
    awk -F', ' 'BEGIN { print 1, 105 } { print $1, 104; print $2, 105 }' wanted | ft-records classic >trace
    ft2csv -q --layout classic CXS trace 2>err | diff - wanted
}

@test "--all writes pairs and singles as one table" {
    records '10 104 cpu=2 pid=7' '25 105 cpu=2' '99 208 pid=8' '1 161' '30 160' '32 161'
    passes ft2csv --all -q trace
    prints file,event,cpu,pid,start_cycles,end_cycles,duration_cycles,duration_nsec \
        trace,CXS,2,7,10,25,15, trace,RELEASE_LATENCY,0,8,,,,99 trace,160,0,0,30,32,2,
}

@test "--all leaves a classic trace's pid empty, and quotes the file's name" {
    classic '10 104' '25 105'
    mv trace 'a,b'
    passes ft2csv --all -q --no-header 'a,b'
    prints '"a,b",CXS,0,,10,25,15,'
    passes ft2csv --all -q --no-header --tsv 'a,b'
    prints $'a,b\tCXS\t0\t\t10\t25\t15\t'
}

@test "--all gives the samples that each event gives alone" {
    for file in "$DATA/locks.bin" "$DATA/classic.bin"; do
        for options in -q -qbx '-qs4'; do
            exits 0 ft2csv --all $options "$file"
            for event in SCHED CXS LOCK UNLOCK; do
                diff <(awk -F, -v event=$event '$2 == event { print $5 ", " $6 ", " $7 }' out | sort) \
                    <(ft2csv $options $event "$file" 2>/dev/null | sort)
            done
            grep -q ,CXS, out
        done
    done
}

@test "--all takes the events that belong to no task as with -b" {
    records '1 191' '10 190 be' '20 191 be' '30 104 be' '40 105 be'
    passes ft2csv --all -q --no-header trace
    columns 2 SEND_RESCHED
}

@test "--mhz gives whole nanoseconds, half up" {
    records '10 104' '13 105' '20 104' '116 105' '99 208' '201 104' "$((1 << 47 | 201)) 105"
    passes ft2csv --all -q --no-header --mhz 2000 trace
    columns 8 2 48 99 70368744177664
    passes ft2csv --all -q --no-header --mhz 19.2 trace
    columns 8 156 5000 99 7330077518506667
}

@test "--mhz reports a duration that would overflow" {
    records '1 104' "$((1 << 47)) 105"
    fails overflow ft2csv --all --no-header --mhz 0.000001 trace
    prints
}

@test "--all sums the counters over the files, and reads on after a bad one" {
    records '10 104' '25 105' '30 104'
    fails 'absent: No such file' ft2csv --all --no-header trace absent trace
    columns 7 15 15
    says '^CXS +: Skipped 8, Avoided 0, Complete 2, Incomplete 2, Filtered 0, Non RT 0, Interleaved 0, Interrupted 0$'
}

@test "pairs of two events may overlap on one CPU" {
    records '10 100' '20 104' '35 101' '60 105'
    passes ft2csv --all -q --no-header trace
    columns 2,7 SCHED,25 CXS,40
}

@test "a hole in the sequence numbers parts a start from the end right after it" {
    records '10 104' '20 105 hole' '30 104' '45 105'
    warns lost ft2csv -q CXS trace
    prints '30, 45, 15'
}

@test "holes are a warning with the count of lost records, wherever they fall" {
    records '10 106' '20 107 hole' '30 106' '40 107 hole' '50 106'
    warns 'trace: byte 96: records were lost \(8 in all; holes: 2\)' ft2csv -q CXS trace
    warns 'records were lost' ft2csv --all -q trace
}

@test "the seam of joined files is no loss, and a classic trace has no holes" {
    records '10 104' '25 105'
    cat trace trace | passes ft2csv -q CXS
    classic '10 104' '25 105 hole'
    passes ft2csv -q CXS trace
}

@test "the records that ftsort has discarded are no samples" {
    records '10 104' '25 105' '99999 255' '7 254'
    passes ft2csv --all -q --no-header trace
    columns 2 CXS 254
}

@test "a marker's name stands for its number" {
    records '5 39' '10 38 pid=3' '25 39 pid=3'
    passes ft2csv -q lock_suspend trace
    prints '10, 25, 15'
    exits 0 ft2csv -q LOCK_RESUME trace
}

@test "under a large -s, an end finds its starts among the many that are open" {
    { lines '1 31' '1 41' && seq 100000 | awk '{ print 3 * $1, 30, "pid=1"; print 3 * $1 + 1, 40, "pid=1"; print 3 * $1 + 2, 41, "pid=1" }' &&
        echo '400000 31 pid=1'; } | ft-records >trace
    passes ft2csv --all -q --no-header -s 99999999 trace
    [ "$(cut -d, -f2 out | uniq -c | xargs)" = '100000 UNLOCK 100000 LOCK' ]
}

@test "--keys adds a column for each key of the file's name" {
    records '10 104' '25 105'
    mkdir 'n=1'
    mv trace 'n=1/o_fn=2_scheduler=P,FP_n=-40_u=0.5.bin'
    passes ft2csv --all -q --keys u,n,scheduler n=1/*
    [ "$(sed 's/.*,15,//; s/.*_nsec//' out | xargs)" = ',u,n,scheduler ,0.5,-40,P,FP' ]
    warns 'no absent=' ft2csv --all -q --tsv --no-header --keys absent,fn n=1/*
    [ "$(cut -f9- out)" = $'\t2' ]
}

@test "a dot before a key does not end its value" {
    records '10 104' '25 105'
    mv trace v1.2_n=40
    passes ft2csv --all -q --no-header --keys n v1.2_n=40
    columns 9 40
}

@test "a key that is a column already is a usage error" {
    for keys in cpu n,N; do misused 'a column already' ft2csv --all --keys $keys; done
    misused 'takes names' ft2csv --all --keys a,,b
    misused 'go with --all' ft2csv --keys n CXS
}

@test "several files are each a trace of their own, and their counters are summed" {
    records '10 104' '25 105' '30 104'
    mv trace one
    records '40 104' '47 105'
    exits 0 ft2csv CXS one trace
    prints '10, 25, 15' '40, 47, 7'
    counts Total 15
    counts Complete 2
    counts Incomplete 1
    [ "$(grep -c Total err)" = 1 ]
}

# numbered WORDS ...: a trace of 40 records in order, and then one with each of these words.
numbered() { { lines '1 105 seq=1' && yes '2 104' | head -n 39 && lines "${@/#/3 106 }"; } | ft-records >trace; }

@test "a jump where one CPU's records give way to another's is a seam" {
    numbered 'cpu=1 seq=9000' cpu=1 'cpu=2 seq=70000' cpu=2
    passes ft2csv -q CXS trace
    numbered 'cpu=1 seq=9000' cpu=1 'cpu=1 seq=9012'
    warns 'lost \(10 in all' ft2csv -q CXS trace
}

@test "a jump ahead to another CPU is a loss if the records before it were of several CPUs" {
    numbered cpu=2 cpu=0 'cpu=1 seq=53'
    warns 'lost \(10 in all' ft2csv -q CXS trace
    numbered cpu=2 'seq=1' '' 'cpu=1 seq=53'
    passes ft2csv -q CXS trace
}

@test "records that come late are out of order, not lost" {
    numbered seq=43 seq=41 '' seq=44 ''
    warns 'byte 640: records are out of order \(2 in all.*ftsort' ft2csv -q CXS trace
    never_says lost
    numbered seq=44 seq=41 seq=45
    warns 'lost \(2 in all; holes: 1' ft2csv -q CXS trace
    says 'out of order \(1 in all'
}

@test "a record may be 16 places late" {
    mapfile -t others < <(seq -f seq=%g 42 57)
    numbered "${others[@]}" seq=41
    warns 'out of order' ft2csv -q CXS trace
    never_says lost
    numbered "${others[@]}" seq=58 seq=41
    warns 'lost \(1 in all' ft2csv -q CXS trace
}

@test "samples over the classic bound are named even under -q, which is no warning" {
    classic '10 104' '2700011 105' '20 104' '9000020 105' '50 104' '40 105' '60 104' '70 105'
    for what in CXS --all; do
        warns 'filtered \(2; the longest: CXS, 9000000 cycles\); --max 0' ft2csv --strict -q $what trace
    done
    passes ft2csv -q --max 5000000 CXS trace
}

@test "samples that -b would keep are named if they outnumber the rows" {
    records '10 104 be' '20 105 be' '30 104 be' '40 105 be' '50 104' '60 105'
    warns '-b would give 3 rows in place of 1' ft2csv --strict CXS trace
    passes ft2csv -q CXS trace
    records '10 104 be' '20 105 be' '50 104' '60 105' '5 208 be'
    exits 0 ft2csv CXS trace
    never_says would
    exits 0 ft2csv RELEASE_LATENCY trace
    never_says would
}

@test "the manual's recipe gives equal counts for each event, in numeric order" {
    cp -r "$DATA"/overheads .
    cd overheads
    head -c 24000 ./*GSN* >scheduler=GSN-EDF_n=100_cpu=0.bin
    mv ./*PSN* scheduler=PSN-EDF_n=20_cpu=1.bin
    mv ./*GSN-EDF_cpu* scheduler=GSN-EDF_n=20_cpu=0.bin
    sed -n "/^\.Ss A paper/,/^\.Ed/p" "$ROOT/bin/ft2csv.1" | displays >recipe.sh
    passes sh -e recipe.sh
    [ "$(head -n 1 overheads.csv)" = event,scheduler,n,count,mean,p99,max ]
    least=$(for file in ./*.bin; do ft2csv -q CXS "$file" | wc -l; done | sort -n | head -n 1)
    [ "$(grep ^CXS overheads.csv | cut -d, -f2-4 | xargs)" = "GSN-EDF,20,$least GSN-EDF,100,$least PSN-EDF,20,$least" ]
}

@test "a hole, or another CPU, is seen at any place in a long run of records" {
    for before in {1..18}; do
        mapfile -t run < <(seq "$before" | sed 's/.*/cpu=1/')
        numbered 'cpu=1 seq=1' "${run[@]}" "cpu=1 seq=$((before + 5))" "${run[@]}"
        warns "byte $((16 * (before + 41))): records were lost \(3 in all" ft2csv -q CXS trace
        numbered 'cpu=1 seq=1' "${run[@]}" cpu=0 "${run[@]}" 'cpu=2 seq=900'
        warns 'records were lost' ft2csv -q CXS trace
    done
}

@test "a start that is stamped earlier than its CPU's record before is Incomplete" {
    records '5000 104' '5030 105' '20 104' '5100 105' '5200 104' '5230 105'
    warns 'byte 112: time ran backwards' ft2csv CXS trace
    prints '5000, 5030, 30' '5200, 5230, 30'
    counts Incomplete 1
}

@test "a stamp that runs backwards is found at any place among many, and no other is taken for one" {
    # stamps PLACE TIME EVENT: 48 rising stamps, but for that record.
    stamps() { seq 0 47 | awk -v place="$1" -v odd="$2 $3" '{ print $1 == place ? odd : 1000 + 10 * $1 " " 105 - $1 % 2 }' | ft-records >trace; }
    for place in $(seq 1 40); do
        stamps "$place" 5 104
        warns "byte $((16 * place)): time ran backwards" ft2csv -q CXS trace
        stamps "$place" 9000 190
        passes ft2csv -q CXS trace
    done
}

@test "another CPU's stamps, and those of events that others make, do not count for that" {
    records '9000 104 cpu=1' '9000 190' '9000 208' '9000 30' '5000 104' '5030 105'
    passes ft2csv -q CXS trace
    prints '5000, 5030, 30'
    lines '20 104' '50 105' | ft-records | cat trace - | passes ft2csv -q CXS
    prints '5000, 5030, 30' '20, 50, 30'
}

@test "--keys takes a key that the base name lacks from the nearest folder that has it" {
    mkdir -p n=1_load=0.5/n=2/tmp
    cp "$GSN_EDF" n=1_load=0.5/n=2/tmp/run=7.bin
    passes ft2csv --all -q --no-header --keys run,n,load n=1_load=0.5/n=2/tmp/run=7.bin
    [ "$(cut -d, -f9- out | uniq)" = 7,2,0.5 ]
}
