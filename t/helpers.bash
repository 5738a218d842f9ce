# Each test runs in an empty folder, with the programs and the generators on its PATH.
# The assertions leave a command's output in ./out and its messages in ./err.

export LC_ALL=C
ROOT=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
DATA=$ROOT/t/data
GSN_EDF=$DATA/overheads/scheduler=GSN-EDF_cpu=0.bin
# All programs, and those that read an input.
ALL_PROGRAMS=$(cd "$ROOT/bin" && echo ./*.1)
ALL_PROGRAMS=${ALL_PROGRAMS//.[\/1]/}
PROGRAMS=${ALL_PROGRAMS/sched-record /}
# Of these, those that read text, and those that read it line by line.
TEXT_PROGRAMS=${PROGRAMS/ft2csv /}
TEXT_PROGRAMS=${TEXT_PROGRAMS/ st2csv/}
LINE_PROGRAMS=${TEXT_PROGRAMS/pika-expand pika-fold pika2csv /}
export ROOT DATA GSN_EDF TEXT_PROGRAMS LINE_PROGRAMS PROGRAMS ALL_PROGRAMS
PATH=${PROGRAM_PATH:-$ROOT/bin:$ROOT/build/native/unit}:$ROOT/build/tools:$PATH

setup() {
    SCRATCH=$(mktemp -d)
    cd "$SCRATCH" || return
}

teardown() {
    cd / && rm -rf "$SCRATCH"
}

# exits STATUS command ...
exits() {
    local wanted=$1 status=0
    shift
    "$@" >out 2>err || status=$?
    [ "$status" = "$wanted" ] && return
    echo "$*: status $status, wanted $wanted"
    cat err
    return 1
}

# says PATTERN: the messages match.
says() {
    grep -aqE -- "$1" err && return
    echo "no message matches: $1"
    cat err
    return 1
}

never_says() {
    if grep -aE -- "$1" err; then return 1; fi
}

# Status 0 and no message; or status 0, 1 or 2 and one that matches the first argument.
passes() { exits 0 "$@" && never_says .; }
warns() { exits 0 "${@:2}" && says "$1"; }
fails() { exits 1 "${@:2}" && says "$1"; }
misused() { exits 2 "${@:2}" && says "$1" && prints_bytes ''; }

# Each argument as a line; nothing if there is none.
lines() { [ $# = 0 ] || printf '%s\n' "$@"; }

# prints LINE ...: the output is exactly these lines.
prints() { diff -au <(lines "$@") out; }

# columns LIST LINE ...: the same for these columns of CSV.
columns() { diff -au <(lines "${@:2}") <(cut -d, -f"$1" out); }

# The output is exactly this, with no newline added.
prints_bytes() { diff -au <(printf '%s' "$1") out; }

# schedule, loops, naps and jobs_of [VARIABLE=VALUE ...] make one up; dialect NAME prints one as a trace.
schedule() { awk "${@/#/-v}" -f "$ROOT/t/gen/schedule.awk"; }
loops() { awk "${@/#/-v}" -f "$ROOT/t/gen/loops.awk" | sort -s -n -k1,1; }
naps() { awk "${@/#/-v}" -f "$ROOT/t/gen/naps.awk"; }
jobs_of() { awk "${@/#/-v}" -f "$ROOT/t/gen/jobs.awk"; }
dialect() { awk -v dialect="$1" -f "$ROOT/t/gen/dialect.awk"; }

# trace EVENT ...: writes the schedule to ./trace, as tracefs prints it.
trace() { lines "$@" | dialect tracefs >trace; }

# The rows of ./trace, with times in microseconds: START DURATION STATE CPU TID.
intervals() {
    set -o pipefail
    sched-timeline --no-header "$@" trace | awk '{ printf "%d %d %s %s %s\n", $1 / 1000, $2 / 1000, $3, $4, $5 }'
}

# no_false_delay WHOLE PART: each row of the second ends with a delay of the first that is no shorter.
no_false_delay() {
    awk '{ end = sprintf("%s %.0f", $5, $1 + $2) } NR == FNR { whole[end] = $2 + 0; next }
        !(end in whole) || $2 > whole[end] { print "false:", $0; exit 1 }' "$@"
}

# agrees_with_log LOG ROWS: of `workload loop` and of sched-cycles. The task sees each period begin a
# little later and end a little sooner than the kernel does, and the hog makes one of them late.
agrees_with_log() {
    paste "$@" | awk 'NF != 14 || $4 < $1 - 1e5 || $4 + $6 > $2 || $4 + $5 < $3 { print "off:", $0; off = 1 }
        NR == 11 { hogged = $2 - $1 > 5e7 && 2 * $6 > $2 - $1 } { near += $5 < $3 - $1 + 1e6 && $5 > $3 - $1 - 1e6 }
        END { exit off || NR != 30 || !hogged || near < 15 }'
}

# repeated COUNT BYTE
repeated() { head -c "$1" /dev/zero | tr '\0' "$2"; }

# patch_bytes FILE OFFSET ESCAPES
patch_bytes() { printf '%b' "$3" | dd of="$1" bs=1 seek="$2" conv=notrunc status=none; }

needs_limits() { [ -z "${UNLIMITED:-}" ] || skip "an emulator or an instrumented build needs more memory"; }

# Runs a command in 16 MiB of memory, 64 KiB of stack, and at most a minute of CPU time.
confined() { (ulimit -v 16384 -s 64 -t 60 && exec "$@"); }

# Sets COMMAND to a command line of the program, and SAMPLE to a file that it reads.
use_program() {
    COMMAND=("$1")
    case $1 in
    ft2csv) COMMAND+=(-q CXS) SAMPLE=$GSN_EDF ;;
    st2csv) SAMPLE=$DATA/schedule.bin ;;
    sched-blame) SAMPLE=moves.txt && sed '/sched_switch/{p; s/sched_switch:.*/sched_migrate_task: comm=a pid=1 prio=1 orig_cpu=0 dest_cpu=0/;}' "$DATA/ftrace.txt" >"$SAMPLE" ;;
    sched-cycles | sched-chain) SAMPLE=loops.txt && loops seed=1 periods=30 cpus=2 | dialect tracefs >"$SAMPLE" ;;
    sched-catch) COMMAND=("$ROOT/t/gen/catch-afresh.sh") SAMPLE=$DATA/ftrace.txt ;;
    sched-lanes) SAMPLE=timeline.csv && sched-timeline --csv "$DATA/ftrace.txt" | sed 's/$/,more/' >"$SAMPLE" ;;
    colplot) COMMAND+=(-x wall_nsec -y cpu_nsec) SAMPLE=$DATA/dtrace.csv ;;
    sched-*) SAMPLE=$DATA/ftrace.txt ;;
    cpuseries) SAMPLE=$DATA/dtrace.csv ;;
    colstats) COMMAND+=(cpu_nsec) SAMPLE=$DATA/dtrace.csv ;;
    colcompare) COMMAND=("$ROOT/t/gen/compare-with-sample.sh") SAMPLE=$DATA/dtrace.csv ;;
    kstats-sort) SAMPLE=calm.log && sed 's/[0-9]* ms out/0 ms out/' "$DATA/kstats/before.log" >"$SAMPLE" ;;
    pika-expand) SAMPLE=$DATA/performance.log ;;
    pika*) SAMPLE=expanded.log && pika-expand "$DATA/performance.log" >"$SAMPLE" ;;
    esac
    export SAMPLE
}

# The commands that a manual page on standard input displays, as it prints them.
displays() { sed -n '/^\.Bd -literal/,/^\.Ed/{ /^\./!p; }' | sed 's/\\e/\\/g'; }

# in_rounds COUNT: orders a schedule as perf does, one CPU after another, for each COUNT events.
in_rounds() {
    awk -v count="$1" '{ print int(NR / count), $0 }' | sort -s -k1,1n -k3,3n |
        awk '$1 != round + 0 { round = $1; print "round" } { sub(/^[0-9]+ /, ""); print }'
}

# is_small FILE: it is below the 1 MiB that the one file may take on x86-64.
is_small() { [ "$(wc -c <"$1")" -lt $((1024 * 1024)) ]; }
