#!/usr/bin/env bats
# The perf.data reader that sched-summary and sched-timeline share.

load helpers

rows() { sched-timeline --csv --no-header "$@"; }
recording() { lines "$@" | perf-data >perf.data; }
small() { lines '1 0 switch i 0 R a 5' '3 0 switch a 5 R i 0' round '9 0 switch i 0 R a 5' | perf-data "$@"; }
# The little-endian number at an offset of ./perf.data.
word_at() { od -An -j "$1" -N 2 -tu1 perf.data | awk '{ print $1 + 256 * $2 }'; }
offset_of() { grep -abo -- "$1" perf.data | sed -n "${2:-1}s/:.*//p"; }

@test "a real recording gives what perf script is known to" {
    passes sched-summary --csv --no-header "$DATA/perf.data"
    [ "$(head -n 1 out)" = 'hog-a,481,99382023,6,5,161319531,74463071,86957697114,59868821,77159129,120' ]
}

@test "every variant of the format gives the result of the text" {
    { schedule seed=3 steps=60 && lines '9000000 1 lost' '9000001 1 stat_runtime long 7 5000000000'; } >events
    dialect perf <events >trace
    for words in '' pipe 32 big 'big 32' located 'big 32 located pipe' callchain 'read id' 'group callchain big' 'id pipe'; do
        read -ra variant <<<"$words"
        perf-data "${variant[@]}" <events >perf.data
        for program in sched-timeline sched-summary; do
            warns 'lost.*9.000000000 s' $program --csv perf.data
            $program --csv trace 2>/dev/null | diff - out
        done
    done
}

@test "pipe mode comes through a pipe, and a file through standard input" {
    small pipe | passes rows
    columns 2 2000 6000
    small >perf.data
    passes rows <perf.data
    columns 2 2000 6000
}

@test "a file that comes through a pipe is copied under TMPDIR, and nothing is left there" {
    mkdir tmp
    TMPDIR=$PWD/tmp passes rows < <(cat "$DATA/perf.data")
    rows "$DATA/perf.data" | cmp - out
    rmdir tmp
    TMPDIR=$PWD/tmp fails 'temporary file.*in .*/tmp: No such file.*set TMPDIR.*or name the file' rows < <(cat "$DATA/perf.data")
}

@test "the CPUs of a round are merged by time" {
    recording '1 0 switch a 5 R i 0' '9 0 switch i 0 R a 5' '3 1 switch i 0 R a 5' '6 1 switch a 5 R i 0' \
        '2 2 switch i 0 R b 6' '7 2 switch b 6 S i 0' '4 3 switch i 0 R c 7' '5 3 switch c 7 S i 0'
    passes rows perf.data
    columns 1,3,5 1000,PREEMPTED,5 4000,RUNNING,7 3000,RUNNING,5 2000,RUNNING,6 6000,PREEMPTED,5
}

@test "equal times keep the file's order" {
    recording '5 0 waking a 5' '7 0 switch i 0 R b 6' '5 1 switch i 0 R a 5'
    passes rows --state delayed perf.data
    columns 2,3 0,WOKEN
}

@test "a record may be a round late, but not two" {
    recording '5 1 switch i 0 R a 5' round '3 1 waking a 5' round
    passes rows perf.data
    columns 2,3 2000,WOKEN
    recording '5 1 switch i 0 R a 5' round '6 1 other a 5 1' round '3 1 waking a 5'
    warns backwards rows perf.data
    prints
}

@test "times that lie seconds apart, and a time of 0, stay exact" {
    recording '0 0 switch i 0 R a 5' '1 0 switch a 5 R i 0' '9000001 0 switch i 0 R a 5'
    passes rows perf.data
    columns 1,2 0,1000 1000,9000000000
}

@test "a loss takes its place by its own time" {
    recording '1 0 switch i 0 R a 5' '2 0 switch a 5 R i 0' '4 0 switch i 0 R a 5' '5 0 switch a 5 S i 0' '3 1 lost'
    warns lost rows perf.data
    columns 1,3 1000,RUNNING 4000,RUNNING
}

@test "only two rounds are held" {
    needs_limits
    awk 'BEGIN { for (t = 1; t <= 400000; t++) { print t, 0, "switch job", t, "Z job", t + 1; if (t % 999 == 0) print "round" } }' |
        perf-data pipe | passes confined sched-timeline --no-header
    [ "$(wc -l <out)" = 399999 ]
}

@test "a hardware trace between the records is passed over" {
    { small pipe && printf '\107\0\0\0\0\0\20\0\0\0\4\0\0\0\0\0' && repeated 262144 x; } >perf.data
    passes rows perf.data
    columns 2 2000 6000
    head -c -1 perf.data | fails 'cut short in a hardware trace' rows
}

@test "a recording in several files is refused with the way round" {
    small >perf.data
    patch_bytes perf.data 75 '\1'
    fails 'without --threads' rows perf.data
}

@test "an unfinished recording is refused with the way round" {
    small >perf.data
    patch_bytes perf.data 48 '\0\0\0\0'
    fails 'unfinished; end perf record with Ctrl-C' rows perf.data
}

@test "a file cut before the end of its formats is refused" {
    small >perf.data
    for size in 12 50 1900 $(($(wc -c <perf.data) - 100)); do
        head -c $size perf.data >cut.data
        fails 'cut.data: .*cut short' rows cut.data
        prints
    done
}

@test "pipe mode that is cut keeps its whole rounds, and drops the last" {
    lines '1 0 switch i 0 R a 5' '3 0 switch a 5 R i 0' round round '9 0 switch i 0 R a 5' | perf-data pipe >stream
    head -c -20 stream | fails 'byte [0-9]+: .*cut short in a record' rows
    columns 2 2000
    head -c -8 stream | warns 'cut short within a round' rows
    columns 2 2000
    lines '1 0 switch i 0 R a 5' '3 0 switch a 5 S i 0' '4 0 waking a 5' | perf-data pipe | head -c -20 | fails 'last delays may be too long' rows
    columns 2 2000
}

@test "samples without a CPU are refused with what to record" {
    small no-cpu >perf.data
    fails 'record with -T --sample-cpu -R' rows perf.data
}

@test "a recording without switches, or without tracepoints, says what to record" {
    recording '1 0 waking a 5'
    fails 'no sched_switch event in this perf.data' rows perf.data
    patch_bytes perf.data 72 '\10'
    fails 'no sched_switch event in this perf.data' rows perf.data
}

@test "no size or offset is trusted" {
    small located callchain >perf.data
    attrs=$(word_at 24) records=$(word_at 40) formats=$(offset_of tracing)
    # The header's sizes and sections; an attr's ids; a sample's size, id, CPU, call chain, raw
    # size, name's place and tid; the formats' magic and first size.
    for offset in 18 26 34 42 50 $((attrs + 130)) $((attrs + 138)) $((records + 6)) $((records + 8)) $((records + 42)) \
        $((records + 56)) $((records + 72)) $((records + 84)) $((records + 90)) "$formats" $((formats + 31)); do
        cp perf.data bad.data
        patch_bytes bad.data "$offset" '\377\377'
        fails 'damaged|cut short' rows bad.data
    done
    patch_bytes perf.data $((records + 6)) '\0\0'
    fails "byte $records: .*damaged in a record" rows perf.data
}

@test "a format that lacks a field, or has one of no sensible size, is damaged" {
    for edit in s/next_pid/next_pie/ '/prev_pid;/s/size:4/size:3/' 's/^ID: 300/IT: 300/' '/prev_pid;/s/offset/upset_/'; do
        small | sed "$edit" >perf.data
        fails 'damaged in its tracepoint formats' rows perf.data
    done
}

@test "in pipe mode an event's description must hold its own size" {
    small pipe >perf.data
    patch_bytes perf.data 28 '\377\377'
    fails "damaged in an event's description" rows perf.data
}

@test "a recording of one event needs no ids, but one of several does" {
    small single no-id >perf.data
    passes rows perf.data
    columns 2 2000 6000
    small no-id >perf.data
    fails 'do not say which event they are of' rows perf.data
}

@test "a loss that has no time counts where it stands in the file" {
    lines '1 0 switch i 0 R a 5' '2 0 switch a 5 R i 0' round round '3 0 lost' '4 0 switch i 0 R a 5' '5 0 switch a 5 S i 0' |
        perf-data no-trailer >perf.data
    warns lost rows perf.data
    columns 1,3 1000,RUNNING 4000,RUNNING
}

@test "a sample that is too short for its parts is damaged" {
    for words in 'read callchain' 'group located'; do
        read -ra variant <<<"$words"
        small "${variant[@]}" >perf.data
        records=$(word_at 40)
        for size in $(seq 8 4 $(($(word_at $((records + 6))) - 4))); do
            patch_bytes perf.data $((records + 6)) "\\x$(printf %x "$size")"
            fails "byte $records: .*damaged in a record" rows perf.data
        done
    done
}

@test "a damaged sample that follows whole ones is named by its own place" {
    small >perf.data
    first=$(word_at 40)
    second=$((first + $(word_at $((first + 6)))))
    patch_bytes perf.data $((second + 6)) '\20'
    fails "byte $second: .*damaged in a record" rows perf.data
}

@test "an error of the analysis in the middle of a run of samples ends the reading" {
    # Samples without a time are handed on at once.
    { lines '0 0 switch i 0 R a 5' '0 0 stat_runtime a 5 18446744073709551615' &&
        yes '0 0 stat_runtime a 5 1' | head -n 3000 && lines '0 0 switch a 5 S b 6'; } | perf-data >perf.data
    fails overflows sched-summary --csv --no-header perf.data
    [ "$(wc -l <err)" = 1 ]
    columns 1,10 a,18446744073709551615
}

@test "a name or a format that passes the end of what holds it is damaged" {
    small located >perf.data
    patch_bytes perf.data $(($(word_at 40) + 68)) '\377'
    fails 'damaged in a record' rows perf.data
    small pipe >perf.data
    formats=$(($(offset_of tracing) - 3))
    for size in $(seq 0 3 255); do
        patch_bytes perf.data $((formats - 8)) "\\x$(printf %x "$size")\\0"
        fails 'damaged in its tracepoint formats' rows perf.data
    done
}

@test "a task whose priority or long name changes within a round is not mistaken for itself" {
    lines '1 0 switch i 0 R seventeen-letters 5' '2 0 switch seventeen-letters 5 R i 0' '3 0 switch i 0 R seventeen-letterz 5' \
        '4 0 switch seventeen-letterz 5 R b 6' '5 0 switch b 6/9 R i 0' '6 0 switch i 0 R b 6/9' '7 0 switch b 6/9 S i 0' >events
    perf-data located <events >perf.data
    exits 0 rows perf.data
    dialect tracefs <events | rows - | diff - out
    grep -q ',9,b$' out
    grep -q letterz out
}

@test "a record at the very time up to which a round is due is not lost" {
    recording '5 0 switch i 0 R a 5' '7 0 switch a 5 R i 0' round '7 1 other b 6 1' round '9 0 switch i 0 R a 5' round '11 0 switch a 5 S i 0'
    passes rows perf.data
    columns 1 5000 7000 9000
}

@test "the loss in a round that is dropped still withdraws the delays before it" {
    lines '1 1 switch x 9 S i 0' '2 0 switch a 5 R i 0' '9 0 switch i 0 R a 5' round round '10 1 lost' '11 1 switch i 0 R b 6' | perf-data pipe |
        head -c -8 | warns lost rows --state delayed
    prints
}

@test "simpleperf's variant, and the folder of --threads, are refused by name" {
    small >perf.data
    patch_bytes perf.data 72 '\10'
    patch_bytes perf.data 88 '\2'
    fails "simpleperf's variant; record with" rows perf.data
    mkdir folder
    touch folder/data folder/data.0
    fails 'folder: .*without --threads' rows folder
}

@test "a run of one CPU stops for an equal time that stands before it in the file" {
    recording '5 0 waking a 5 1' '1 1 switch i 0 R b 6' '5 1 switch b 6 S a 5'
    passes rows perf.data
    columns 2,3 4000,RUNNING 0,WOKEN
}

@test "the events that waited for a round which is dropped go with it" {
    # CPU 1's part of the first round ends early, so the second would show that a ran there.
    lines '1 0 switch b 6 R+ i 0' '2 0 switch i 0 R b 6' round '3 0 switch a 5 R+ i 0' '9 0 switch i 0 R a 5' round \
        '10 0 switch a 5 S i 0' '4 1 switch i 0 R a 5' '8 1 switch a 5 R+ i 0' | perf-data pipe >stream
    head -c -30 stream | fails 'cut short' rows --state delayed
    columns 1,2 1000,1000
}

@test "two recordings in pipe mode, of any byte order, are joined at a seam" {
    lines '1 0 switch a 5 R+ i 0' '9 0 switch i 0 R a 5' '10 0 switch a 5 R+ i 0' round >events
    { perf-data pipe <events && perf-data pipe big <events; } >stream
    warns 'traces were joined' rows --state delayed stream
    columns 1,2 1000,8000 1000,8000
    never_says 'cut|damaged|backwards|standard error'
}

@test "perf's closing lines after a recording in pipe mode are a warning, and no cut" {
    lines round '1 0 switch a 5 R+ i 0' '9 0 switch i 0 R a 5' | perf-data pipe | head -c -8 >one
    for text in '[ perf record: Woken up 2 times to write data ]' 'ok'; do
        { cat one && echo "$text"; } >stream
        warns 'standard error.*once' rows --state delayed stream
        columns 1,2 1000,8000
        never_says cut
    done
    cat stream stream | warns 'standard error.*2 times' rows --state delayed
    columns 1,2 1000,8000 1000,8000
    { cat stream && echo 'more of it' && tail -c 200 one; } | fails 'text among its records' rows
}

@test "a CPU's number or a name that passes its limit is named" {
    lines '1 65536 switch a 5 S b 6' | perf-data >perf.data
    fails "CPU's number is past the limit of 65,535" rows perf.data
    lines '1 0 waking a 5 65536' | perf-data >perf.data
    fails "CPU's number is past the limit" rows perf.data
    lines "1 0 switch $(repeated 49 n) 5 S b 6" | perf-data located >perf.data
    fails 'name is longer than the limit of 48 bytes' rows perf.data
}
