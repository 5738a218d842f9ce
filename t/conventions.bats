#!/usr/bin/env bats
# What every program does.

load helpers

@test "-h and --help print the usage and an example" {
    for program in $ALL_PROGRAMS; do
        passes "$program" -h
        grep -q "^usage: $program " out
        grep -q "^example: .*$program" out
        "$program" --help | diff - out
    done
}

# options_under HEADING PAGE: those that the list there describes, without their first dash.
options_under() { sed -n "/^\.S[hs] $1/,/^\.S[hs] /p" "$2" | grep '^\.It Fl' | sed 's/, Fl/,/g' | grep -oE '(Fl|,) [-a-zA-Z]+' | sed 's/.* //' | sort -u; }

@test "each option of --help is described in the program's page or a shared one, and no other is" {
    { options_under Shared "$ROOT/bin/tracefilters.7" && options_under Filters "$ROOT/bin/sched-trace.7"; } | sort -u >shared
    for program in $ALL_PROGRAMS; do
        passes "$program" --help
        sed -n 's/^  \(-.*\)/\1/; T; s/  .*//; s/, /\n/g; p' out | sed 's/^-//; s/ .*//' | sort -u >in-help
        options_under DESCRIPTION "$ROOT/bin/$program.1" >in-page
        comm -13 in-help in-page | diff /dev/null -
        comm -23 in-help in-page | comm -23 - shared | diff /dev/null -
    done
}

@test "--version prints the program and the Makefile's version" {
    for program in $ALL_PROGRAMS; do
        passes "$program" --version
        prints "$program (tracefilters) $(sed -n 's/^VERSION = //p' "$ROOT/Makefile")"
    done
}

@test "an unknown option, or one without its value, is status 2" {
    for program in $ALL_PROGRAMS; do
        misused "^$program: unknown option --nonsense; see $program --help" "$program" --nonsense
        misused 'unknown option -Z' "$program" -Z
    done
    misused 'needs a value' cpuseries --by
}

@test "a second file is a usage error where it makes no sense" {
    for program in cpuseries pika-expand pika2csv pika-fold; do
        use_program "$program"
        misused 'one file at a time' "${COMMAND[@]}" one two
    done
    misused 'one file at a time' ft2csv -l one two
}

@test "standard input, - and a FIFO give the result of the file" {
    mkfifo fifo
    for program in $PROGRAMS; do
        use_program "$program"
        passes "${COMMAND[@]}" "$SAMPLE"
        [ -s out ]
        grep -av 'from logfile' out >wanted
        "${COMMAND[@]}" <"$SAMPLE" | grep -av 'from logfile' | cmp - wanted
        "${COMMAND[@]}" - < <(cat "$SAMPLE") | grep -av 'from logfile' | cmp - wanted
        cat "$SAMPLE" >fifo 3>&- &
        "${COMMAND[@]}" fifo | grep -av 'from logfile' | cmp - wanted
    done
}

@test "CRLF, a byte-order mark and a missing last newline change nothing" {
    for program in $TEXT_PROGRAMS; do
        use_program "$program"
        { printf '\357\273\277%s' "$(sed '$!s/$/\r/' "$SAMPLE")"; } | passes "${COMMAND[@]}"
        "${COMMAND[@]}" <"$SAMPLE" | cmp - out
    done
}

@test "empty rows and a title change no result" {
    for program in $LINE_PROGRAMS; do
        use_program "$program"
        { echo 'Results of run 3' && sed G "$SAMPLE"; } | exits 0 "${COMMAND[@]}"
        "${COMMAND[@]}" <"$SAMPLE" | cmp - out
    done
}

@test "lines that end in CR alone are refused with the remedy" {
    for program in $LINE_PROGRAMS; do
        use_program "$program"
        tr '\n' '\r' <"$SAMPLE" | fails 'CR alone; pipe it through tr' "${COMMAND[@]}"
    done
}

@test "compressed input is refused with the command that mends it" {
    for program in $PROGRAMS; do
        use_program "$program"
        gzip <"$SAMPLE" >packed
        fails "^$program: packed: .*gzip; pipe it through zcat" "${COMMAND[@]}" packed
    done
}

@test "other foreign input is refused by name" {
    for pair in '\3757zXZ\0=xzcat' '(\265/\375=zstdcat' 'BZh91AY=bzcat' '\4"M\30=lz4cat' 'PK\3\4=unzip' '\377\376a\0=iconv' \
        '\376\377\0a=iconv' '\27\10Dtracing=sched-summary' 'PERFILE2=sched-summary'; do
        printf '%b' "${pair%=*}" | fails "${pair#*=}" cpuseries
    done
}

@test "another program's input is refused, with what it is and what to do" {
    for program in $PROGRAMS; do
        use_program "$program"
        for file in "$GSN_EDF" "$DATA"/{ftrace.txt,perf.data,dtrace.csv,kstats/before.log,performance.log}; do
            case $program:$file in
            sched-lanes:*) ;;
            *:"$SAMPLE" | sched-*:*/perf.data | sched-*:*/ftrace.txt | pika*:*/performance.log | kstats-sort:*/before.log) continue ;;
            esac
            fails "^$program: .*the input is (binary data|a perf.data|a kstats log|a PIKA or GIMP log|a DTrace table|text that begins \".+\"); [a-z]" "${COMMAND[@]}" "$file"
            prints
        done
    done
}

@test "a missing file, a folder and an empty file are each named" {
    mkdir folder
    touch empty
    for program in $PROGRAMS; do
        use_program "$program"
        fails "^$program: absent: No such file" "${COMMAND[@]}" absent
        fails "^$program: folder: Is a directory" "${COMMAND[@]}" folder
        case $program in
        ft2csv) warns 'empty: the input is empty' ft2csv CXS empty ;;
        cpuseries | colstats) warns 'empty: the input is empty' "${COMMAND[@]}" empty ;;
        st2csv) warns 'the input is empty' st2csv empty ;;
        colcompare) fails 'empty: the input is empty' "${COMMAND[@]}" empty ;;
        *) fails 'empty.*: the input is empty; ' "${COMMAND[@]}" empty ;;
        esac
    done
}

@test "a message escapes the control bytes of what it quotes" {
    fails 'a\\x1b\\nb: No such' cpuseries $'a\e\nb'
}

@test "a read error is status 1, with its cause" {
    for program in $PROGRAMS; do
        use_program "$program"
        fails "^$program: stdin: Bad file descriptor" "${COMMAND[@]}" 0>write-only
        [ "$(wc -l <err)" = 1 ]
    done
}

@test "a full disk is status 1" {
    into_full() { "$@" >/dev/full; }
    for program in $PROGRAMS; do
        use_program "$program"
        fails "^$program: standard output: No space left" into_full "${COMMAND[@]}" "$SAMPLE"
    done
}

@test "a closed pipe ends the program silently, even if SIGPIPE was ignored" {
    into_closed() { (trap '' PIPE && exec "$@" >&6); }
    mkfifo fifo
    exec 5<>fifo
    exec 6>fifo 5<&-
    for program in $PROGRAMS; do
        use_program "$program"
        exits 141 into_closed "${COMMAND[@]}" "$SAMPLE"
        never_says .
    done
}

@test "--strict makes a warning status 1, and keeps the result" {
    lines x 1 oops | fails oops colstats --strict --csv --no-header x
    columns 1 1
    for program in $PROGRAMS; do
        use_program "$program"
        passes "${COMMAND[@]}" --strict "$SAMPLE"
    done
}

@test "a line may have 1 MiB; a longer one is refused, and what was read is kept" {
    { lines x,y 7,a && printf 8, && repeated 1048574 x && echo; } | passes colstats --csv --no-header x
    columns 1 2
    { lines x,y 7,a && printf 8, && repeated 1048575 x && echo; } | fails 'stdin:3: .*limit of 1 MiB' colstats --csv --no-header x
    columns 1 1
}

@test "endless input without a newline is refused at once" {
    needs_limits
    for program in ${LINE_PROGRAMS/kstats-sort /}; do
        use_program "$program"
        fails 'limit of 1 MiB' confined "${COMMAND[@]}" /dev/zero
    done
}

@test "ordinary work fits in 16 MiB and a small stack" {
    needs_limits
    for program in $PROGRAMS; do
        use_program "$program"
        passes confined "${COMMAND[@]}" "$SAMPLE"
    done
    passes confined sched-summary "$DATA/perf.data"
}

@test "memory does not follow the size of the input" {
    needs_limits
    for program in ft2csv sched-summary sched-timeline sched-blame sched-cut cpuseries kstats-sort; do
        use_program "$program"
        yes "$SAMPLE" | head -n $((40000000 / $(wc -c <"$SAMPLE"))) | xargs -d '\n' cat | exits 0 confined "${COMMAND[@]}"
    done
}

@test "running out of memory is a message and status 1" {
    needs_limits
    yes 1 | fails '^colstats: out of memory' confined colstats 1
    seq 9999999 | sed 's/.*/&,SCHED,1,&/; 1i wall_nsec,op,cpu_nsec,g' | fails 'out of memory' confined cpuseries --by g
    yes 1 | fails '^colcompare: out of memory' confined colcompare 1 - /dev/null
    awk 'BEGIN { for (;;) print 1, 0, "switch job", ++t, "S job", t + 1 }' | dialect tracefs | fails '^sched-blame: out of memory' confined sched-blame
}

@test "running out of memory is status 1 in every program that keeps something of each task, group or CPU" {
    needs_limits
    sleepers() { awk 'BEGIN { for (;;) print ++t, 0, "switch job", t, "S job", t + 1 }' | dialect tracefs; }
    for line in sched-cycles sched-chain 'sched-catch --over 0'; do
        read -ra words <<<"$line"
        sleepers | fails "^${words[0]}: out of memory" confined "${words[@]}"
    done
    rows() { awk 'BEGIN { print "start_nsec,duration_nsec,state,cpu,tid,task"; for (;;) print ++t ",1,RUNNING," t % 60000 "," t ",a" }'; }
    rows | fails '^colplot: out of memory' confined colplot -x 1 -y 2 --by tid
    rows | fails '^sched-lanes: out of memory' confined sched-lanes
    smaller() { (ulimit -v 6144 && exec "$@"); }
    lines '1 65535 switch a 5 S b 6' | dialect tracefs | fails '^sched-cut: out of memory' smaller sched-cut
}

@test "no program passes a name's control bytes on" {
    loops seed=1 periods=3 cpus=1 | sed 's/ \(loop\|hog\) / a\x1b[2J\x07 /g' | dialect tracefs >trace
    sched-timeline trace >table
    for line in sched-{summary,timeline,blame,cycles,chain,cut}' trace' 'sched-chain --folded trace' 'sched-lanes table' \
        'colplot -x 1 -y 2 --by task table' 'colstats --by task 2 table' 'cpuseries --by task table'; do
        read -ra words <<<"$line"
        exits 0 "${words[@]}"
        grep -qF '[2J' out
        [ "$(cat out err | tr -cd '\033\007')" = '' ]
    done
    sched-catch --over 0 trace | xargs cat | grep -F '[2J' >out
    [ "$(tr -cd '\033\007' <out)" = '' ]
}

@test "every version of the scanner agrees with a plain loop" {
    passes scan-native
    passes scan-words
    grep -qx '[48]' out
}

@test "two inputs that are open at once each keep their own bytes" {
    lines a b >one
    lines 1 2 >other
    passes two-inputs one other
    prints a 1 b 2
}
