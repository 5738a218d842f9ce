#!/usr/bin/env bats
# The trace.dat reader. What needs zstd or trace-cmd is in tools/.

load helpers

rows() { sched-timeline --csv --no-header "$@"; }
small() { lines '1 0 switch i 0 R a 5' '3 0 switch a 5 R+ i 0' '9 0 switch i 0 R a 5' | trace-dat small "$@" >trace.dat; }
offset_of() { grep -abo -- "$1" trace.dat | sed -n "${2:-1}s/:.*//p"; }

@test "real recordings of both byte orders and word sizes show the planted delay" {
    for file in arm.dat s390x.dat; do
        exits 0 sched-summary --proc control --csv --no-header "$DATA/$file"
        awk -F, '$7 > 35e6 && $7 < 36e6 { found++ } END { exit !(found && $1 == "control") }' <(head -n 1 out)
    done
}

@test "every variant of the format gives the result of the text" {
    { schedule seed=3 steps=150 && lines '9000000 1 lost' '9000001 1 stat_runtime long 7 5000000000'; } >events
    dialect tracefs <events >trace
    for words in '' 7 32 big 'big 32 located odd' '7 big 32 odd' 'small odd' '7 large' split '7 split small'; do
        read -ra variant <<<"$words"
        trace-dat "${variant[@]}" <events >trace.dat
        for program in sched-timeline sched-summary; do
            warns 'lost, 7 in all.*9.000001000 s' $program --csv trace.dat
            $program --csv trace 2>/dev/null | diff - out
        done
    done
}

@test "events that two buffers have are taken from the one that has them first" {
    schedule seed=3 steps=150 >events
    for version in 6 7; do
        trace-dat $version twice <events >trace.dat
        passes rows trace.dat
        dialect tracefs <events | rows - | diff - out
    done
}

@test "equal times keep the file's order" {
    lines '5 1 switch i 0 R a 5' '5 0 waking a 5 1' | trace-dat >trace.dat
    passes rows trace.dat
    columns 2,3 0,WOKEN
}

@test "hundreds of CPUs are merged" {
    schedule seed=1 steps=1500 cpus=300 tasks=400 >events
    trace-dat 7 small <events >trace.dat
    exits 0 rows trace.dat
    [ "$(wc -l <out)" -gt 500 ]
    dialect tracefs <events | rows - 2>/dev/null | cmp - out
}

@test "DATE, OFFSET and TSC2NSEC make the time, and the product may pass 64 bits" {
    for version in 6 7; do
        small $version date offset
        passes rows trace.dat
        columns 1,2 1000000000993,2000 1000000002993,6000
        small $version tsc date
        passes rows trace.dat
        columns 1,2 $(((1 << 58) + 1000000001000)),2000 $(((1 << 58) + 1000000003000)),6000
    done
}

@test "a clock that is not a time is refused with the way round" {
    for version in 6 7; do
        small $version counter
        fails 'clock, counter, is not a time; record with -C mono' rows trace.dat
        sed -i 's/counter/x86-tsc/g' trace.dat
        fails 'clock, x86-tsc, is not a time' rows trace.dat
    done
}

@test "a ring that stopped when full is a loss for its CPU at the end" {
    for version in 6 7; do
        lines '1 1 switch a 5 R+ i 0' '2 1 switch i 0 R a 5' '3 0 switch i 0 R b 6' '4 1 switch a 5 R+ i 0' '900 1 switch i 0 R a 5' |
            trace-dat $version dropped >trace.dat
        warns 'lost, 3 in all.*longest, 0.896 ms' rows --state delayed trace.dat
        columns 1,2 1000,1000
    done
}

@test "losses count only in a buffer that supplies events" {
    lines '1 0 switch a 5 R+ i 0' '2 0 waking b 6' '9 0 switch i 0 R a 5' >events
    for version in 6 7; do
        trace-dat $version unused-lost second-dropped <events >trace.dat
        passes rows --state delayed trace.dat
        columns 1,2 1000,8000
        trace-dat $version split second-dropped <events >trace.dat
        warns 'lost, 5 in all' rows trace.dat
    done
}

@test "state 64 ends a task only where the kernel prints it as x" {
    lines '1 0 switch a 5 P i 0' '7 0 waking a 5' >events
    trace-dat <events >trace.dat
    passes rows trace.dat
    columns 2,3 6000,SLEEPING
    trace-dat old-states <events >trace.dat
    passes rows trace.dat
    prints
}

@test "a trace.dat may be standard input, or come through a pipe" {
    small
    passes rows - <trace.dat
    columns 2 2000 6000
    passes rows < <(cat trace.dat)
    columns 2 2000 6000
}

@test "a copy that finds no room is status 1, with the remedy" {
    no_room() { (trap '' XFSZ && ulimit -f 16 && "$@"); }
    fails 'temporary file.*too large; set TMPDIR to a folder with room' no_room rows < <(cat "$DATA/arm.dat")
    prints
}

@test "a page of zeros is a loss before its CPU's next event, or at the end" {
    for last in '20 1 switch i 0 R b 6' '20 0 other b 6 1'; do
        lines '1 1 switch i 0 R i 0' '2 0 switch a 5 R+ i 0' '3 1 lost' '3 1 switch i 0 R a 5' '8 1 switch a 5 R+ i 0' '9 0 switch i 0 R a 5' \
            "$last" >events
        [[ $last = *other* ]] || sed -i '$i20 1 lost' events
        trace-dat small <events >trace.dat
        pages=$([[ $last = *other* ]] && echo 1 || echo 2)
        repeated 256 '\0' | dd of=trace.dat bs=1 seek=$(($(wc -c <trace.dat) - 256 * pages)) conv=notrunc status=none
        warns 'lost.*longest, 0.007 ms' rows --state delayed trace.dat
        prints
    done
}

@test "an absurd size of the clock's text, as old versions wrote it, means the local clock" {
    small counter
    patch_bytes trace.dat $(($(offset_of 'global .counter' 2) - 8)) '\377\377\377\377\377\177'
    passes rows trace.dat
    columns 2 2000 6000
}

@test "only the clocks that count nanoseconds are read" {
    for clock in global mono_raw boot tai perf s390-tod; do
        small counter
        sed -i "s/global \[counter\] mono/$(printf '%-21s' "[$clock]")/g" trace.dat
        if [ $clock = s390-tod ]; then fails 'clock, s390-tod, is not a time' rows trace.dat; else passes rows trace.dat; fi
    done
}

@test "hundreds of CPUs with large pages are read a piece at a time" {
    schedule seed=2 steps=3000 cpus=3 | awk '{ print } NR == 1 { for (cpu = 3; cpu < 500; cpu++) print $1, cpu, "switch i 0 R i 0" }' >events
    dialect tracefs <events | rows - >wanted
    trace-dat 7 huge odd <events >trace.dat
    passes rows trace.dat
    cmp wanted out
    needs_limits
    passes confined sched-summary trace.dat
}

@test "a name that passes its limit is named" {
    lines "1 0 switch $(repeated 49 n) 5 S b 6" | trace-dat located >trace.dat
    fails 'in a page, where .* limit of 48 bytes' rows trace.dat
}

@test "a name ends with its field, whatever size the format gives that" {
    lines '1 0 waking abcdefghijklmn 5' '2 0 switch b 6 S abcdefghijklmn 5' | trace-dat |
        LC_ALL=C sed 's/size:16;/size:12;/' >trace.dat
    passes sched-cut trace.dat
    grep -q 'sched_waking: comm=abcdefghijkl pid=5 ' out
    grep -q 'next_comm=abcdefghijkl next_pid=5 ' out
}

@test "a file without pages has no sched_switch" {
    for version in 6 7; do
        trace-dat $version </dev/null >trace.dat
        fails 'no sched_switch event in this trace.dat' rows trace.dat
    done
}

@test "zlib, another version and a latency tracer's text are refused with the way round" {
    small 7
    patch_bytes trace.dat "$(offset_of none)" zlib
    fails 'compressed with zlib; use trace-cmd convert.*lack zlib; trace-cmd report' rows trace.dat
    patch_bytes trace.dat 10 8
    fails 'neither 6 nor 7; pipe in trace-cmd report' rows trace.dat
    small
    patch_bytes trace.dat "$(offset_of flyrecord)" 'latency  '
    fails "latency tracer's text; pipe in trace-cmd report" rows trace.dat
}

@test "without zstd a compressed file is refused with the way round" {
    without_path() { PATH=/nonexistent "$@"; }
    [ -z "$UNLIMITED" ] || skip 'the emulator is found on the PATH'
    fails 'zstd cannot be run: No such file.*install zstd, or use trace-cmd convert' without_path "$(command -v sched-summary)" "$DATA/x86-zstd.dat"
    fails 'zstd cannot be run.*record without -z' without_path "$(command -v sched-summary)" "$DATA/perf-z.data"
}

@test "a file that is cut is refused with the place" {
    for version in 6 7; do
        small $version
        size=$(wc -c <trace.dat)
        for cut in 5 14 30 300 $((size / 2)) $((size - 300)) $((size - 60)) $((size - 1)); do
            head -c $cut trace.dat >cut.dat
            fails '^sched-timeline: cut.dat: byte [0-9]+: this trace.dat is cut short' rows cut.dat
            prints
        done
    done
}

@test "absurd sizes and counts are refused at once" {
    small
    cp trace.dat sound.dat
    options=$(offset_of 'options  ') table=$(offset_of flyrecord)
    # The page's size, header_page's size, the count of CPUs, an option's size, and a CPU's offset and size.
    for offset in 16 33 $((options - 2)) $((options + 14)) $((table + 14)) $((table + 22)); do
        cp sound.dat trace.dat
        patch_bytes trace.dat $offset '\377\177'
        fails 'byte [0-9]+: .*(damaged|cut short)' rows trace.dat
    done
}

@test "a list of options that loops is refused" {
    small 7
    first=$(($(offset_of none) + 6))
    dd if=trace.dat of=trace.dat bs=1 skip=$first seek=$(($(offset_of section) - 24)) count=8 conv=notrunc status=none
    fails 'damaged in its options' rows trace.dat
}

@test "a damaged page stops every CPU there, and what came before is kept" {
    lines '1 0 switch i 0 R a 5' '3 0 switch a 5 R+ i 0' '2 1 switch i 0 R b 6' '4 1 lost' '4 1 switch b 6 S a 5' '9 0 switch i 0 R a 5' |
        trace-dat small >sound.dat
    page=$(($(wc -c <sound.dat) - 256))
    # The page's length, a record's type, and a record's length.
    for change in $((page + 9)):'\377' $((page + 16)):'\0' $((page + 16)):'\34'; do
        cp sound.dat trace.dat
        patch_bytes trace.dat "${change%:*}" "${change#*:}"
        fails "byte $page: this trace.dat is damaged in a page" rows trace.dat
        if grep PREEMPTED out; then false; fi
    done
}

@test "memory does not grow with the file" {
    needs_limits
    awk 'BEGIN { for (t = 1; t <= 400000; t++) print t, t % 2, "switch job", t + 1, "Z job", t + 3 }' | trace-dat 7 >trace.dat
    passes confined sched-summary --by-name --csv --no-header trace.dat
    prints job,,799998000,400000,0,0,0,0,0,,
}

@test "a run of one CPU stops for an equal time on a CPU before it" {
    lines '1 1 switch i 0 R b 6' '5 1 switch b 6 S a 5' '5 0 waking a 5 1' | trace-dat >trace.dat
    passes rows trace.dat
    columns 2,3 4000,RUNNING 0,WOKEN
}

@test "an absolute time keeps the top bits of the one before" {
    schedule seed=1 steps=50 | awk '{ $1 += NR % 9 ? 0 : -400 } 1' >events
    trace-dat tsc <events >trace.dat
    exits 0 rows trace.dat
    [ "$(wc -l <out)" -gt 20 ]
    if grep -v "^$(((1 << 58) / 10 ** 10))" out; then false; fi
}

@test "a priority that does not follow its pid is read where the format puts it" {
    small
    sed -i '/prev_prio;/s/offset:28/offset:32/' trace.dat
    passes rows trace.dat
    columns 3,6 RUNNING,256 PREEMPTED,120
}

@test "of a pid of 8 bytes, the lower half is read" {
    small big
    sed -i '/prev_pid;/s/offset:24;\tsize:4/offset:20;\tsize:8/' trace.dat
    passes rows trace.dat
    columns 2,5 2000,5 6000,5
}
